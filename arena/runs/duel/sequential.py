"""A confidence sequence: an interval that holds at every moment, so a duel may stop at any."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.stats.intervals import Array
from arena.stats.standing import Interval

ALPHA = 0.05
FIRST_LOOK = 100  # games
LOOK_GROWTH = 0.05

# The bets that are mixed, as shares of the largest safe one, and their weights.
_BETS = 0.8 * 0.7 ** np.arange(48)
_WEIGHTS = (np.arange(len(_BETS)) + 2.0) ** -1.7
_LOG_WEIGHTS = np.log(_WEIGHTS / _WEIGHTS.sum())
_PENALTIES = -np.log1p(-_BETS) - _BETS


def next_look(done: int, first: int) -> int:
    """The first look after `done` observations. Looks are fixed, so the workers do not matter."""
    look = first
    while look <= done:
        look += max(first // 4, int(look * LOOK_GROWTH))
    return look


class ConfidenceSequence:
    """The empirical-Bernstein sequence of Howard, Ramdas, McAuliffe and Sekhon (2021).

    If no observation is further than `bound` from zero, it covers the true mean at all times with
    95% confidence, however few observations there are and however skewed.

    With `is_guess`, observations may be far larger than `bound`. They are then measured from their
    mean, the largest deviation so far takes the bound's place, and the guarantee is asymptotic.
    """

    def __init__(self, bound: float, is_guess: bool = False) -> None:
        self._bound, self._is_guess = bound, is_guess
        self.count = 0
        self._sums = np.zeros(2)
        self._least, self._most = np.inf, -np.inf

    def add(self, observations: Array) -> None:
        terms = np.stack([observations, observations * observations], axis=1)
        terms[0] += self._sums
        self._sums = np.cumsum(terms, axis=0)[-1]  # in order, however they were batched
        self.count += len(observations)
        self._least = min(self._least, observations.min())
        self._most = max(self._most, observations.max())

    @property
    def mean(self) -> float:
        return float(self._sums[0] / self.count)

    @property
    def interval(self) -> Interval:
        margin = self._margin_after(self.count)
        return self.mean - margin, self.mean + margin

    def count_needed(self, margin: float, most: int) -> int | None:
        """About how many observations like these narrow it to ±`margin`, if `most` are enough."""
        count = self.count
        while self._margin_after(count) >= margin:
            count += max(count // 20, 1)
            if count > most:
                return None
        return count

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {"sums": self._sums.copy(), "rest": np.array([self.count, self._least, self._most])}

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._sums[:] = arrays["sums"]
        count, self._least, self._most = arrays["rest"].tolist()
        self.count = int(count)

    def _margin_after(self, count: int) -> float:
        bound, squares, mean = self._bound, self._sums[1], self.mean
        if self._is_guess:
            bound = max(bound, self._most - mean, mean - self._least)
            squares = max(squares - self.count * mean**2, 0)
        squares *= count / self.count
        return bound * _boundary(squares / bound**2) / count


def _boundary(squares: float) -> float:
    """The total at which a gambler who mixes _BETS has multiplied their money by 2 / ALPHA."""
    offsets = _LOG_WEIGHTS - _PENALTIES * squares - np.log(2 / ALPHA)
    total = (-offsets / _BETS).min()  # where the best bet alone gets there
    for _ in range(8):  # Newton's method on a convex function, from above
        shares = np.exp(_BETS * total + offsets)
        total -= np.log(shares.sum()) * shares.sum() / (shares @ _BETS)
    return float(total)
