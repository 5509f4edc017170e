"""Abstraction 1 as an `AbstractGame`."""

import numpy as np

from arena._util.archive import Arrays
from arena.solvers.blueprint.abstract_game import AbstractGame, AverageStrategy, Shapes
from arena.solvers.blueprint.betting_tree import BIG_BLIND, MenuTree
from arena.solvers.blueprint.regrets import Regrets
from arena.solvers.blueprint.settings import PUSH_FOLD
from arena.solvers.blueprint.tree.mccfr import TreeRegrets
from arena.solvers.blueprint.tree.strategy import TreeStrategy


class TreeGame(AbstractGame):
    @property
    def betting(self) -> str:
        return f"bets {self.settings.bets}"

    @property
    def has_flop(self) -> bool:
        return bool(self._shapes.streets.any())

    def average(self, regrets: Regrets) -> AverageStrategy:
        assert isinstance(regrets, TreeRegrets)
        shares, infosets = regrets.average_strategy()
        return AverageStrategy({"shares": shares}, infosets)

    def strategy(self, arrays: Arrays) -> TreeStrategy:
        return TreeStrategy(self, arrays["shares"])

    def _build_tree(self, node_limit: int) -> MenuTree:
        settings = self.settings
        stack = round(settings.stack * BIG_BLIND)
        limps = settings.bets != PUSH_FOLD
        return MenuTree(
            settings.players, stack, settings.max_raises, settings.menu, limps, node_limit
        )

    def _read_shapes(self) -> Shapes:
        streets, actions = np.frombuffer(self.tree.shapes(), np.uint8).reshape(-1, 2).T
        return Shapes(streets, actions)

    def _new_regrets(self) -> TreeRegrets:
        return TreeRegrets(self.tree, self.buckets, self.settings)
