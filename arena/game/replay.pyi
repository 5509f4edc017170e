from collections.abc import Sequence

from arena.game.records import Move
from arena.game.state import GameState

def decisions(state: GameState) -> list[tuple[GameState, Move]]:
    """Each decision so far, with the state in which it was made, without hole cards."""

def deal_public(state: GameState, board: Sequence[int]) -> GameState:
    """The state after the cards that are due: hole cards unknown, and one street of `board`."""
