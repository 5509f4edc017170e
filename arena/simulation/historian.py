"""The base class of everything that watches hands."""

from arena.game.state import GameState
from arena.simulation.events import Event


class Historian:
    """Is told every event of a hand, in order. Subclasses write `record_action`.

    Attributes:
        listens_to: The event types to be told, or None for all. Events that nobody wants are never
            built.
        sees_showdown: Whether an agent's own historian sees the hands shown down.
    """

    listens_to: tuple[type[Event], ...] | None = None
    sees_showdown: bool = False

    def take_seat(self, seat: int) -> None:
        """Tells an agent's own historian where that agent sits, before a hand's first event."""

    async def record_action(self, hand_id: int, state: GameState, event: Event) -> None:
        """Take note of `event`, which has just led to `state`."""
        raise NotImplementedError(f"{type(self).__name__} must define `async def record_action`")
