from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from arena.solvers.blueprint.betting_tree import BettingTree
from arena.solvers.blueprint.situations.features import TreeSituation
from arena.solvers.blueprint.situations.tables import TrainingTable

class SituationTree(BettingTree):
    situations: list[TreeSituation]
    def __init__(
        self, players: int, tables: Sequence[TrainingTable], abstraction: int, limit: int
    ) -> None: ...
    def situation_shapes(self) -> NDArray[np.int64]: ...
