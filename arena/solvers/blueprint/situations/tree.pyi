from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from arena.solvers.blueprint.betting_tree import BettingTree
from arena.solvers.blueprint.situations.features import TreeSituation

class SituationTree(BettingTree):
    situations: list[TreeSituation]
    def __init__(self, players: int, stacks: Sequence[int], limit: int) -> None: ...
    def situation_shapes(self) -> NDArray[np.int64]: ...
