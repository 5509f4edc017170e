from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from arena.game.state import GameState
from arena.stats.example_hands import Source
from arena.stats.luck import Luck

SPOT: int
START: int
RIVAL: int
FAULT: int
EXTREME: int
GROUPS: int
KEY: int
COUNT: int
CHANCES: int
CALLED: int
RAISED: int
UPSIDE: int
SUMS: int
RANKS: int
HANDS: int
WIDTH: int
CELL_UNITS_PER_BB: int
MAX_MOVES: int
UNKNOWN_START: int

class CellCollector:
    def __init__(self, agents: int) -> None: ...
    @property
    def agents(self) -> int:
        """The agents numbered below this get cells."""
    @property
    def also_followed(self) -> set[int]:
        """Further agents that get cells. Add one before its first hand."""
    @property
    def cells(self) -> NDArray[np.int64]:
        """A view of the rows in use, good until a row is added."""
    @property
    def hands(self) -> dict[int, bytes]:
        """The results of `pack_example`, by the keys that cells hold."""
    def absorb(self, cells: NDArray[np.int64], hands: Mapping[int, bytes]) -> None:
        """Add the `cells` and `hands` of another collector."""
    def drop_spare_hands(self, now: bool) -> None:
        """Forget the hands that no cell holds any longer: `now`, or if there are many."""
    def add(
        self,
        state: GameState,
        agents: tuple[int, ...],
        hand_id: int,
        luck: Luck | None,
        rake: Sequence[float] | None = None,
        source: Source | None = None,
        unit: int = -1,
        notes: Mapping[int, str] | None = None,
    ) -> None:
        """Count a finished hand, given each seat's agent and the `luck` that just measured it.

        `rake` is what a history paid each seat less than `state` awards. Hands with the same
        `unit` may depend on each other; by default it is the deal.
        """
