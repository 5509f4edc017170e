from collections.abc import Iterable

from arena.game.state import GameState
from arena.histories.finished_hand import FinishedHand

def encode(finished: FinishedHand) -> bytes:
    """One line of ASCII, and a blank line."""

def encode_hand(state: GameState, names: Iterable[str], game_number: int) -> bytes:
    """`encode` for a hand that the arena played."""
