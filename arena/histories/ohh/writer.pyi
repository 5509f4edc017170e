from collections.abc import Callable, Sequence
from typing import final

from arena.game.state import GameState
from arena.histories.finished_hand import FinishedHand

def encode(finished: FinishedHand) -> bytes:
    """One line of ASCII, and a blank line."""

@final
class RunRecorder:
    """Appends (number, text) to `encoded`, or passes a hand that is unusual to `otherwise`."""

    def __init__(
        self,
        names: Sequence[str],
        run: int,
        encoded: list[tuple[int, bytes]],
        otherwise: Callable[[GameState, tuple[int, ...], int, int], object],
    ) -> None: ...
    def record(
        self, state: GameState, seating: tuple[int, ...], hand_id: int, seed: int
    ) -> None: ...
