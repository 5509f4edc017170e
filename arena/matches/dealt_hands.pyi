from collections.abc import Iterable, Iterator

from arena.matches.schedule import Schedule
from arena.workers.table_runner import Hand

TABLES: int
DEALS: int
LINE_UPS: int

def in_groups(schedule: Schedule, fresh: bool, hand_id: int, stop: int) -> Iterator[Hand]:
    """The hands from `hand_id` up to `stop`. Unless `fresh`, each group shares a deal."""

def at_random(schedule: Schedule, games: Iterable[int]) -> Iterator[Hand]:
    """One hand per game, among agents drawn for it."""
