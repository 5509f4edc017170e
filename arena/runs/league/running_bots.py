"""Keeps the processes of a worker's bots between matches, as far as memory allows."""

import resource
from functools import cached_property

from arena._util.resources import available_cores, available_memory
from arena.isolation.connection import Connection

ALWAYS_KEPT = 24  # processes in one worker, whatever their size
_MEMORY_SHARE = 0.5  # of what is free, for the bots of all workers together
_DESCRIPTORS_EACH = 8  # a process takes five, and the worker needs others
_MEASURE_EVERY = 50  # matches of a bot, as it may grow


class RunningBots:
    """To start a process takes longer than a short match does."""

    def __init__(self, workers: int | None) -> None:
        self._workers = workers
        self._matches: dict[Connection, int] = {}  # the one that played last comes last
        self._bytes: dict[Connection, int] = {}
        self._unmeasured: list[Connection] = []

    @cached_property
    def _most_bytes(self) -> float:
        """Worked out in the worker, which may be on another machine."""
        workers = available_cores() if self._workers is None else max(self._workers, 1)
        return _MEMORY_SHARE * available_memory() / workers

    async def make_room_for(self, playing: list[Connection]) -> None:
        """End the processes that have waited longest, if there are too many."""
        self._bytes |= {bot: bot.own_memory() for bot in self._unmeasured}
        self._unmeasured = []
        for bot in playing:
            played = self._matches.pop(bot, 0)
            self._matches[bot] = played + 1
            if played % _MEASURE_EVERY == 0:
                self._unmeasured.append(bot)
        while len(self._matches) > ALWAYS_KEPT and self._is_too_full():
            oldest = next(iter(self._matches))
            del self._matches[oldest]
            self._bytes.pop(oldest, None)
            await oldest.close()

    def _is_too_full(self) -> bool:
        descriptors, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 < descriptors < len(self._matches) * _DESCRIPTORS_EACH:
            return True
        return sum(self._bytes.values()) > self._most_bytes
