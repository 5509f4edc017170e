"""A historian for when one is required and nothing is wanted."""

from arena.game.events import Event
from arena.game.historian import Historian
from arena.game.state import GameState


class NullHistorian(Historian):
    listens_to = ()

    async def record_action(self, hand_id: int, state: GameState, event: Event) -> None:
        """Forget the event."""
