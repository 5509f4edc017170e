"""Replays hands in batches, on every core if there are many, and counts each hand once.

The results come in the order of the entries, and are the same for any number of workers.
"""

import multiprocessing
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from arena._util.children import exit_when
from arena._util.interrupts import uninterrupted
from arena._util.resources import available_cores
from arena.errors import RunError
from arena.histories.finished_hand import FinishedHand
from arena.histories.reader import Entry
from arena.histories.repeats import SeenKeys
from arena.histories.summary import LeftOut, ReadSummary, replay_entry

BATCH_HANDS = 512
BATCH_BYTES = 2 << 20
_POLL_SECONDS = 0.1
_SECONDS_ALONE = 0.5  # input that takes less is not worth the start of any workers

T = TypeVar("T")
Task: TypeAlias = Callable[[list[FinishedHand]], tuple[T, list[str]]]
"""Makes something of a batch's valid hands, and gives a reason for each hand that it skips.

It must be picklable, and may run twice on a batch.
"""


class Batch(NamedTuple, Generic[T]):
    result: T
    keys: list[int]  # of the valid hands
    left_out: list[LeftOut]
    skipped: list[str]  # the task's reasons
    currencies: set[str]
    without_result: int


def read_batches(
    entries: Iterable[Entry], task: Task[T], summary: ReadSummary, workers: int | None = None
) -> Iterator[Batch[T]]:
    """`summary` is kept up to date. With 0 `workers`, all happens in this process."""
    seen, groups = SeenKeys(), _groups(entries)

    def counted(group: list[Entry], batch: Batch[T] | None = None) -> Batch[T]:
        if batch is None or not _add_if_all_new(batch, seen):
            batch = _work(group, task, seen)
        summary.repeated += len(group) - len(batch.keys) - len(batch.left_out)
        summary.valid += len(batch.keys)
        summary.currencies |= batch.currencies
        summary.without_result += batch.without_result
        summary.skip_valid(batch.skipped)
        for left_out in batch.left_out:
            summary.count(left_out)
        return batch

    count = available_cores() if workers is None else workers
    alone = workers is None or not count
    until = time.monotonic() + _SECONDS_ALONE
    if alone:
        for group in groups:
            yield counted(group)
            if count > 1 and time.monotonic() > until:
                break
    for group, batch in _on_workers(groups, task, count):
        yield counted(group, batch)


def _groups(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    group, size = [], 0
    for entry in entries:
        group.append(entry)
        size += len(entry.piece.text)
        if len(group) == BATCH_HANDS or size > BATCH_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _work(group: list[Entry], task: Task[T], seen: SeenKeys | None = None) -> Batch[T]:
    hands, left_out = [], []
    for outcome in map(replay_entry, group):
        if seen is None or seen.add(outcome.key):
            if isinstance(outcome, LeftOut):
                left_out.append(outcome)
            else:
                hands.append(outcome)
    result, skipped = task(hands)
    currencies = {hand.info.currency for hand in hands}
    without_result = sum(not hand.has_result for hand in hands)
    return Batch(
        result, [hand.key for hand in hands], left_out, skipped, currencies, without_result
    )


def _add_if_all_new(batch: Batch[T], seen: SeenKeys) -> bool:
    """A worker cannot know of repeats, so a batch that holds any has to be done again."""
    keys = [key for key in (*batch.keys, *(each.key for each in batch.left_out)) if key]
    if len(set(keys)) < len(keys) or any(map(seen.__contains__, keys)):
        return False
    for key in keys:
        seen.add(key)
    return True


def _on_workers(
    groups: Iterator[list[Entry]], task: Task[T], count: int
) -> Iterator[tuple[list[Entry], Batch[T]]]:
    pool, waiting = None, deque[tuple[list[Entry], Future[Batch[T]]]]()
    try:
        for group in groups:
            with uninterrupted():
                pool = pool or ProcessPoolExecutor(
                    count, multiprocessing.get_context("spawn"), _end_with_parent
                )
                # Workers start in `submit`. They inherit this mask, and so leave Ctrl-C to us.
                before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
                try:
                    waiting.append((group, pool.submit(_work, group, task)))
                finally:
                    signal.pthread_sigmask(signal.SIG_SETMASK, before)
            if len(waiting) > 2 * count:
                group, future = waiting.popleft()
                yield group, _result(future)
        for group, future in waiting:
            yield group, _result(future)
    except BrokenProcessPool:
        raise RunError("a worker process was killed; --workers 0 reads without any") from None
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


def _result(future: Future[T]) -> T:
    """Ctrl-C must not land while the future's lock is held, or the pool cannot shut down."""
    while True:
        with uninterrupted(), suppress(TimeoutError):
            return future.result(_POLL_SECONDS)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        exit_when(parent.join, lambda: os._exit(1))
