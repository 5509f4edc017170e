"""A confidence sequence: an interval that holds at every moment, so a duel may stop at any.

Two gamblers bet on each observation, one that it is high and one that it is low. Each spreads its
money over several sizes of bet. At the true mean the game is fair, so by Ville's inequality either
has a chance of at most ALPHA / 2 ever to multiply its money by 2 / ALPHA. The interval holds the
means at which neither has.

Observations are measured in units of their bound. A bet b then multiplies its money by 1 + b x,
which is at least exp(b x - penalty x²) for a penalty that depends on b and on how low x may be.
Howard, Ramdas, McAuliffe and Sekhon (2021) take the penalty of x = -1 throughout. Here each square
is kept in a bin of similar observations, and pays only that bin's penalty.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.runs.duel.differences import Differences, Margins
from arena.stats.intervals import Array

ALPHA = 0.05
FIRST_LOOK = 100  # games
LOOK_GROWTH = 0.05

_BINS = 32
_BETS = 0.99 * 0.6 ** np.arange(26)
_WEIGHTS = (np.arange(len(_BETS)) + 1.2) ** -2
_LOG_WEIGHTS = np.log(_WEIGHTS / _WEIGHTS.sum())


def _penalties() -> Array:
    """By bet and bin, for the bin's lowest observation."""
    stakes = np.outer(_BETS, np.linspace(-1, 1, _BINS, endpoint=False))
    shares = np.full_like(stakes, 1 / 2)  # the limit at zero
    np.divide(stakes - np.log1p(stakes), stakes**2, out=shares, where=stakes != 0)
    penalties: Array = shares * _BETS[:, None] ** 2
    return penalties


_PENALTIES = _penalties()


def next_look(done: int, first: int) -> int:
    """The first look after `done` observations. Looks are fixed, so the workers do not matter."""
    look = first
    while look <= done:
        look += max(first // 4, int(look * LOOK_GROWTH))
    return look


class ConfidenceSequence(Differences):
    """Covers the true mean at all times with 95% confidence, however skewed the observations are.

    That needs each to lie within `bound` of zero. With `is_guess`, they may be far larger. They are
    then measured from their mean, the largest deviation so far takes the bound's place, and the
    guarantee is asymptotic.
    """

    def __init__(self, bound: float, is_guess: bool = False) -> None:
        super().__init__()
        self._bound, self._is_guess = bound, is_guess
        self._squares = np.zeros(_BINS)

    def add(self, observations: Array) -> None:
        super().add(observations)
        scaled = observations / self._bound
        bins = np.clip((scaled + 1) * (_BINS / 2), 0, _BINS - 1).astype(np.intp)
        np.add.at(self._squares, bins, scaled * scaled)

    def margins_after(self, count: int) -> Margins:
        if self._is_guess:
            bound = max(self._bound, self.largest_deviation)
            betting_high = betting_low = _PENALTIES[:, 0] * self.squared_deviations / bound**2
        else:
            bound = self._bound
            betting_high = (_PENALTIES * self._squares).sum(axis=1)
            betting_low = (_PENALTIES * self._squares[::-1]).sum(axis=1)
        growth = count / self.count
        return Margins(
            below=bound * _boundary(betting_high * growth) / count,
            above=bound * _boundary(betting_low * growth) / count,
        )

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return super().to_arrays() | {"squares": self._squares.copy()}

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        super().restore(arrays)
        self._squares[:] = arrays["squares"]


def _boundary(penalties: Array) -> float:
    """The total at which a gambler who mixes _BETS has multiplied their money by 2 / ALPHA."""
    offsets = _LOG_WEIGHTS - penalties - np.log(2 / ALPHA)
    total = (-offsets / _BETS).min()  # where the best bet alone gets there
    for _ in range(4):  # Newton's method on a convex function, from above
        shares = np.exp(_BETS * total + offsets)
        total -= np.log(shares.sum()) * shares.sum() / (shares @ _BETS)
    return float(total)
