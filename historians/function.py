"""A historian made of one function."""

from collections.abc import Callable
from inspect import isawaitable

from arena.game.state import GameState
from arena.simulation.events import Event
from arena.simulation.historian import Historian


class FunctionHistorian(Historian):
    """Calls `function(hand_id, state, event)`, which may be plain or async."""

    def __init__(self, function: Callable[[int, GameState, Event], object]) -> None:
        self.function = function

    async def record_action(self, hand_id: int, state: GameState, event: Event) -> None:
        result = self.function(hand_id, state, event)
        if isawaitable(result):
            await result
