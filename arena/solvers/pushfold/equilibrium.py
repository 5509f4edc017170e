"""Solves push/fold by predictive CFR+ (Farina, Kroer and Sandholm, 2021)."""

import numpy as np

from arena.cards.ranges import CLASSES
from arena.solvers.pushfold.game import PushFold, PushFoldStrategy
from arena.solvers.pushfold.table import Floats

TARGET = 1e-6  # big blinds per hand; it grows in step with a stack deeper than 20
ROUND = 50
MAX_ROUNDS = 1000


class _Regrets:
    """One yes-or-no decision for each class."""

    def __init__(self) -> None:
        self.yes, self.no, self._sum = np.zeros((3, len(CLASSES)))
        self.frequencies = np.full(len(CLASSES), 0.5)
        self._weight = 0.0

    def update(self, gains: Floats, weight: float) -> None:
        missed_no = -self.frequencies * gains
        missed_yes = gains + missed_no
        self.yes, self.no = np.maximum(self.yes + missed_yes, 0), np.maximum(self.no + missed_no, 0)
        # Predict that the next iteration will bring the same regret again.
        yes = np.maximum(self.yes + missed_yes, 0)
        total = yes + np.maximum(self.no + missed_no, 0)
        np.divide(yes, total, out=self.frequencies, where=total > 0)
        self._sum += weight * self.frequencies
        self._weight += weight

    def average(self) -> Floats:
        return np.round(self._sum / self._weight, 4)


def solve_pushfold(game: PushFold) -> PushFoldStrategy:
    """The equilibrium, with frequencies to four decimals."""
    pusher, caller = _Regrets(), _Regrets()
    for done in range(0, MAX_ROUNDS * ROUND, ROUND):
        for iteration in range(done + 1, done + ROUND + 1):
            weight = float(iteration) ** 4
            pusher.update(game.push_gains(caller.frequencies), weight)
            caller.update(game.call_gains(pusher.frequencies), weight)
        strategy = PushFoldStrategy(pusher.average(), caller.average())
        if game.exploitability(strategy) <= TARGET * max(1, game.stack / 20):
            break
    return strategy
