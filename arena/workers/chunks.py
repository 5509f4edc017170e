"""Cuts a run into chunks, keeps a backend busy with them, and returns them in order."""

import math
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any

from arena._util.interrupts import uninterrupted
from arena.workers.backends import Backend
from arena.workers.job import DEFAULT_CONCURRENCY, ChunkResult, Job

ISOLATED_CHUNK_CPU_SECONDS = 1.0  # a chunk starts and ends with messages that are nearly empty
CHUNKS_PER_SECOND = 100  # on many cores, chunks grow so that a Dask scheduler keeps up
CHUNK_SECONDS = 5.0  # for agents that wait rather than compute
ROUNDS_OF_TABLES = 4  # in a chunk whose agents wait, so that its slowest hand idles few tables
BATCH_HANDS = 2048  # in a chunk of PolicyAgents, which may cost more per call than per hand
MOST_GROWTH = 4  # the next chunk is at most so many times all that has been played
GROUPS_IN_CHUNK = 4  # whole groups are kept together if a chunk has time for so many
BACKLOG = 8  # finished chunks per slot that may wait for an earlier one


def in_order(backend: Backend, chunks: Iterable[Any]) -> Generator[ChunkResult[Any], None, None]:
    """Work in flight is bounded, and the next chunk is taken only when it is needed.

    Ctrl-C inside a running Future's method would leave its lock held, and its worker blocked. So
    this waits on a SimpleQueue, and asks only finished futures for their result.
    """
    waiting = iter(chunks)
    queue: deque[Future[ChunkResult[Any]]] = deque()
    running: set[Future[ChunkResult[Any]]] = set()
    finished: SimpleQueue[Future[ChunkResult[Any]]] = SimpleQueue()
    while True:
        while not finished.empty():
            running.remove(finished.get())
        # Half as many again as can run, so that no worker waits for its next chunk.
        most_running = backend.slots + backend.slots // 2 + 1
        most_queued = BACKLOG * backend.slots + 1
        for _ in range(min(most_running - len(running), most_queued - len(queue))):
            if (chunk := next(waiting, None)) is not None:
                queue.append(future := backend.submit(chunk))
                running.add(future)
                with uninterrupted():
                    future.add_done_callback(finished.put)
        if not queue:
            return
        if queue[0] in running:
            for future in queue:  # a failure need not wait for the slow chunks before it
                if future not in running:
                    future.result()
            running.remove(finished.get())
        if queue[0] not in running:
            yield queue.popleft().result()


class ChunkSizer:
    """Sizes chunks by what earlier ones cost. Results never depend on where the cuts fall.

    Each `group` of units meets the same cards. Where time allows it goes to one worker, whose
    agents then work out each board only once.
    """

    def __init__(self, job: Job[Any], slots: int, most: int, group: int = 1) -> None:
        asked = job.play_options.concurrency
        tables = asked or min(DEFAULT_CONCURRENCY, job.play_options.tables)
        self._tables = min(
            min(config.max_tables(asked) or tables, tables) for config in job.configs
        )
        is_isolated = any(config.isolation for config in job.configs)
        self._cpu_target = ISOLATED_CHUNK_CPU_SECONDS if is_isolated else job.chunk_cpu_seconds
        self._slots, self._most = max(slots, 1), most
        self._group, self._step = group, 1
        self._size = ROUNDS_OF_TABLES * self._tables if asked else 1
        self._units = self._cpu_seconds = self._seconds = 0.0

    def observe(self, played: ChunkResult[Any]) -> None:
        self._units += len(played.chunk)
        self._cpu_seconds += played.cpu_seconds
        self._seconds += played.seconds
        target = max(self._cpu_target, self._slots / CHUNKS_PER_SECOND)
        by_cpu = target / max(self._cpu_seconds, 1e-6)
        by_clock = CHUNK_SECONDS / max(self._seconds, 1e-6)
        self._size = int(self._units * min(by_cpu, by_clock, MOST_GROWTH))
        has_time_for_groups = GROUPS_IN_CHUNK * self._group <= self._units * by_clock
        self._step = self._group if has_time_for_groups else 1
        if played.overlapped:
            self._size = max(self._size, ROUNDS_OF_TABLES * self._tables)
        if played.batched:
            self._most = max(self._most, BATCH_HANDS)
            self._size = max(self._size, min(BATCH_HANDS, int(self._units * by_clock)))

    def cut(
        self, start: int, stop: int | None, end_of: Callable[[int, int], int] = lambda _, end: end
    ) -> Generator[range, None, None]:
        """Ranges of units from `start` on. `end_of(start, target_end)` may end one sooner."""
        share = math.inf if stop is None else math.ceil((stop - start) / self._slots)
        while stop is None or start < stop:
            size = max(1, self._size)
            size += -(start + size) % self._step  # up to the end of a group
            end = start + int(max(1, min(size, self._most, share)))
            chunk = range(start, end_of(start, end if stop is None else min(end, stop)))
            yield chunk
            start = chunk.stop
