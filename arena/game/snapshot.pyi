from typing import Any

from arena.game.state import GameState

def decode(
    data: bytes, names: tuple[str, ...] | None = None, tournament: Any = None
) -> GameState: ...
def restore(state_class: type[GameState], taken: tuple[Any, ...]) -> GameState: ...
