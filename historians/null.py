"""A historian for when one is required and nothing is wanted."""

from arena.game.state import GameState
from arena.simulation.events import Event
from arena.simulation.historian import Historian


class NullHistorian(Historian):
    """Listens to nothing, for when a historian is required and nothing is wanted."""

    listens_to = ()

    async def record_action(self, hand_id: int, state: GameState, event: Event) -> None:
        """Forget the event."""
