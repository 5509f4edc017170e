"""A historian that keeps everything in a list."""

from typing import NamedTuple

from arena.game.state import GameState
from arena.simulation.events import Event
from arena.simulation.historian import Historian


class Record(NamedTuple):
    hand_id: int
    state: GameState
    event: Event


class MemoryHistorian(Historian):
    """Keeps everything that it is told.

    Attributes:
        records: Each event so far, as its `hand_id`, the `state` just after it, and the `event`.
    """

    def __init__(self) -> None:
        self.records: list[Record] = []

    @property
    def events(self) -> list[Event]:
        """The events of `records` alone."""
        return [record.event for record in self.records]

    async def record_action(self, hand_id: int, state: GameState, event: Event) -> None:
        self.records.append(Record(hand_id, state, event))
