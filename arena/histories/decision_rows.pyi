from typing import Any, NamedTuple

from numpy.typing import NDArray

from arena.game.state import GameState
from arena.histories.finished_hand import FinishedHand

MAX_DECISIONS: int

class Rows(NamedTuple):
    """Each array has the fields of one struct in the .pyx file, and indexes into the others."""

    hands: NDArray[Any]
    seats: NDArray[Any]
    moves: NDArray[Any]
    decisions: NDArray[Any]
    views: NDArray[Any]
    names: list[str]  # by row of `seats`
    numbers: list[str]  # by row of `hands`

def check_size(state: GameState) -> None:
    """Raises UnsupportedHand for a hand whose rows would be too large."""

def rows_of(finished: list[FinishedHand]) -> Rows: ...
