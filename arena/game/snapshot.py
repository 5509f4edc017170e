"""Opens the pickles of release 1.0, which name this function."""

from typing import Any

from arena.game.state import GameState


def restore(state_class: type[GameState], taken: tuple[Any, ...]) -> GameState:
    table, dead_small_blind, hands, board, said, progress = taken
    round_, moves, blinds_posted, due, board_size, settled, standings = progress
    reached = round_, moves, blinds_posted + 1, due, board_size, settled
    start = state_class(**table, dead_small_blind=dead_small_blind)
    return start._replayed(hands, [board], [(action, 0) for action in said], reached, standings)
