import numpy as np
from numpy.typing import NDArray

from arena.solvers.search.tree import Tree

class Solver:
    def __init__(self, tree: Tree) -> None: ...
    @property
    def iterations(self) -> int: ...
    @property
    def exact(self) -> bool:
        """Whether no opponent is free, so that one iteration finds the best response."""
    def iterate(self, depths: int) -> None: ...
    def strategy(self, trace: float) -> NDArray[np.float32]:
        """The root's average strategy, as [action, bucket].

        An action with less than `trace` of the likeliest one's chance is left out.
        """
    def regret(self, depths: int) -> float: ...
