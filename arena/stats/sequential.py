"""A confidence sequence: an interval that holds at every moment, so a duel may stop at any."""

import math

import numpy as np
from numpy.typing import NDArray

ALPHA = 0.05
FIRST_LOOK = 100  # games; before this the variance is too rough a guess
LOOK_GROWTH = 1.1


def next_look(games: int) -> int:
    """The first look after `games`. Looks are fixed, so that any workers stop at the same one."""
    look = FIRST_LOOK
    while look <= games:
        look += max(FIRST_LOOK, int(look * (LOOK_GROWTH - 1)))
    return look


class ConfidenceSequence:
    """Robbins' normal-mixture boundary, with the observed variance in place of the true one.

    `scale` is the size of a rare large observation. The boundary never falls below about 2.4 of
    them, so a lead built of small pots must be larger than a few unseen big ones could undo.
    """

    def __init__(self, scale: float) -> None:
        self._prior = scale * scale
        self.count = 0
        self._sums = np.zeros(2)

    def add(self, observations: NDArray[np.float64]) -> None:
        terms = np.stack([observations, observations * observations], axis=1)
        terms[0] += self._sums
        self._sums = np.cumsum(terms, axis=0)[-1]  # in order, however they were batched
        self.count += len(observations)

    @property
    def mean(self) -> float:
        return float(self._sums[0] / self.count)

    @property
    def interval(self) -> tuple[float, float]:
        spread = max(self._sums[1] - self.count * self.mean**2, 0) + self._prior
        margin = math.sqrt(spread * math.log(spread / (self._prior * ALPHA**2))) / self.count
        return self.mean - margin, self.mean + margin
