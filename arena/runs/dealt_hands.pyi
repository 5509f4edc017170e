from collections.abc import Iterable, Iterator

from arena.runs.schedule import Schedule
from arena.workers.job import Hand

TABLES: int
DEALS: int
LINE_UPS: int

def in_groups(schedule: Schedule, fresh: bool, hand_ids: range) -> Iterator[Hand]:
    """Unless `fresh`, the hands of each group share a deal."""

def at_random(schedule: Schedule, games: Iterable[int]) -> Iterator[Hand]:
    """One hand per game, among agents drawn for it."""
