"""Abstractions 2 and 3 as `AbstractGame`s."""

from arena._util.archive import Arrays
from arena.solvers.blueprint.abstract_game import AbstractGame, AverageStrategy, Shapes
from arena.solvers.blueprint.regrets import Regrets
from arena.solvers.blueprint.situations.average import average_by_situation
from arena.solvers.blueprint.situations.hand_rows import ROWS_PER_BUCKET
from arena.solvers.blueprint.situations.mccfr import FINER_FLOATS, SituationRegrets
from arena.solvers.blueprint.situations.spots import SpotStrategy
from arena.solvers.blueprint.situations.strategy import SituationStrategy
from arena.solvers.blueprint.situations.tables import TrainingTable, stack_cycle, table_cycle
from arena.solvers.blueprint.situations.tree import SituationTree


class SituationGame(AbstractGame):
    tree: SituationTree
    _finest_rows_per_bucket = ROWS_PER_BUCKET[-1]

    @property
    def betting(self) -> str:
        return f"abstraction {self.settings.abstraction}"

    @property
    def has_flop(self) -> bool:
        return True

    def average(self, regrets: Regrets) -> AverageStrategy:
        return AverageStrategy(*average_by_situation(self.tree, regrets, self.settings))

    def strategy(self, arrays: Arrays) -> SituationStrategy:
        return SituationStrategy(arrays, self.buckets, self.settings.abstraction)

    def _tables(self) -> list[TrainingTable]:
        return stack_cycle(self.settings.stack)

    def _build_tree(self, node_limit: int) -> SituationTree:
        settings = self.settings
        return SituationTree(settings.players, self._tables(), settings.abstraction, node_limit)

    def _read_shapes(self) -> Shapes:
        streets, actions = self.tree.situation_shapes()
        return Shapes(streets, actions)

    def _new_regrets(self) -> SituationRegrets:
        return SituationRegrets(self.tree, self.buckets, self.settings)

    def _training_entries(self) -> int:
        coarse = super()._training_entries()
        room_for_finer = FINER_FLOATS // 2  # an entry is a regret and a summed strategy
        return coarse + min(room_for_finer, coarse * sum(ROWS_PER_BUCKET[1:]))

    def _tree_checksum(self, export: bool) -> int:
        """An export plays without the tree, so it is not tied to one."""
        return 0 if export else super()._tree_checksum(export)


class SpotGame(SituationGame):
    """Abstraction 3."""

    _most_nodes = 12_000_000  # it has a tree for each of its tables

    def strategy(self, arrays: Arrays) -> SituationStrategy:
        return SpotStrategy(arrays, self.buckets, self.settings.abstraction)

    def _tables(self) -> list[TrainingTable]:
        return table_cycle(self.settings.stack, self.settings.players)
