from collections.abc import Iterable

from arena.game.state import GameState

def encode_hand(state: GameState, names: Iterable[str], game_number: int, date: str = ...) -> bytes:
    """One line of ASCII and a blank line. Seats of one name are told apart: "Bot", "Bot (2)"."""

def count_hands(encoded: bytes) -> int:
    """How many results of `encode_hand` were joined. `bytes.count` takes as long as encoding."""
