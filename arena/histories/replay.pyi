from collections.abc import Iterable

from arena.game.state import GameState
from arena.histories.finished_hand import FinishedHand
from arena.histories.parsed_hand import ParsedHand

def replay(hand: ParsedHand) -> FinishedHand:
    """Raises InvalidHand or UnsupportedHand."""

def showing(state: GameState, seats: Iterable[int]) -> GameState:
    """The state with the hole cards of these seats only."""
