"""Ctrl-C may come at any call or return, also while the main thread holds a lock."""

import signal
import sys
import threading
import time
from contextlib import closing
from itertools import count

import pytest

from arena.workers import backends
from arena.workers.chunks import in_order
from arena.workers.job import ChunkResult, Job


class Echo:
    """Stands in for a worker process."""

    def __init__(self, job, packed):
        pass

    def play(self, chunk):
        time.sleep(0.001)
        return ChunkResult(chunk, None, faults=[], cpu_seconds=0, seconds=0, overlapped=False)

    def close(self):
        pass


def run_interrupted_at(point):
    """Whether a run passed that many of the points at which Python handles a signal."""
    points = count()

    def trace(frame, event, argument):
        is_skipped = frame.f_globals["__name__"] in ("enum", "signal")  # many, and all alike
        if event in ("call", "c_return") and not is_skipped and next(points) == point:
            signal.raise_signal(signal.SIGINT)

    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    signal.signal(signal.SIGINT, signal.default_int_handler)
    pool = backends.Pool(Job([]), 2)
    try:
        with closing(pool):
            sys.setprofile(trace)
            assert [played.chunk for played in in_order(pool, [1, 2])] == [1, 2]
    except KeyboardInterrupt:
        pool.close()
    finally:
        sys.setprofile(None)
        for number, handler in handlers.items():
            signal.signal(number, handler)
    return next(points) > point


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # in a finalizer
@pytest.mark.slow
def test_an_interrupt_at_any_point_leaves_no_thread_blocked(monkeypatch):
    monkeypatch.setattr(backends, "WorkerProcess", Echo)
    monkeypatch.setattr(backends, "pack", lambda job: b"")
    before, point = set(threading.enumerate()), 0
    while run_interrupted_at(point):
        point += 1
    assert point > 100
    for thread in set(threading.enumerate()) - before:
        thread.join()
