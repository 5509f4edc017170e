import numpy as np
from numpy.typing import NDArray

from arena.solvers.postflop.runouts import Runouts
from arena.solvers.postflop.tree import BettingTree

def zeros(floats: int) -> NDArray[np.float32]: ...

class Traversal:
    def __init__(self, tree: BettingTree, runouts: Runouts, threads: int = 1) -> None: ...
    @property
    def average(self) -> NDArray[np.float32]:
        """The tables of the average strategy, as sums that are not yet scaled to 1."""
    @property
    def table_floats(self) -> int:
        """The length of `average`, and of the regrets."""
    @property
    def threads(self) -> int:
        """How many of the threads asked for can be given work."""
    @property
    def iterations(self) -> int: ...
    @property
    def working_memory(self) -> int:
        """The bytes needed besides the tables."""
    def allocate(self) -> None:
        """Take the memory. The methods below need it."""
    def assist(self, thread: int) -> None:
        """Help with passes until `dismiss`. Threads count from 1; 0 is the one that starts them."""
    def dismiss(self) -> None: ...
    def offer_exit(self, values: NDArray[np.floating], committed: NDArray[np.floating]) -> None:
        """Make the root's first action, an ending, worth `values` to the player who chooses it.

        The second action is also taken by a further `committed` times each hand's weight.
        """
    def iterate(self, regrets: NDArray[np.float32], count: int) -> None:
        """Run iterations on regrets that began as `zeros(table_floats)`."""
    def values(self, player: int, best: bool = False) -> NDArray[np.float32]:
        """Counterfactual values of the average strategy or of a best response to it.

        There is a row for each node of the first street.
        """
    def child_values(self, player: int, node: int, board: int) -> NDArray[np.float32]:
        """A row of counterfactual values for each action of a decision."""
    def strategy(self, depth: int, node: int, board: int) -> NDArray[np.float64]:
        """The average strategy at a decision: a row per hand, a column per action."""
