"""The parent's side of a worker process: starts it, watches it, and replaces it if it dies."""

import os
import threading
from contextlib import suppress
from typing import Any

from arena._util.children import ONE_THREAD
from arena.agents.import_path import path_without_bots
from arena.errors import RunError
from arena.workers.heartbeat import NOBODY, running_agent
from arena.workers.job import AgentStoppedError, ChunkResult, Job
from arena.workers.job_pickler import pack
from arena.workers.worker_process import WorkerChild, start_worker

ATTEMPTS = 3
POLL_SECONDS = 0.1
SPIN_GRACE_SECONDS = 1.0
LOAD_TIMEOUTS, MIN_LOAD_SECONDS = 20, 30.0  # for an agent's import, constructor and `open`
CLOSE_SECONDS = 10.0
ABORT_SECONDS = 2.0


def _overrun(mark: int, seconds: float, timeout: float) -> str | None:
    """What is wrong with an agent that has held the heartbeat for so long, if anything."""
    if mark >= 0 and seconds > timeout + SPIN_GRACE_SECONDS:
        return (
            f"ran past the time-out of {timeout:g} s without awaiting, so it could not be stopped"
        )
    if mark < NOBODY and seconds > (limit := max(LOAD_TIMEOUTS * timeout, MIN_LOAD_SECONDS)):
        return f"did not load and open within {limit:g} s; a longer --act-timeout allows more"
    return None


class WorkerProcess:
    """Plays a job's chunks, one at a time. `close` may come from any thread."""

    def __init__(self, job: Job[Any], packed: bytes | None = None) -> None:
        self._job, self._packed = job, packed or pack(job)
        self._child: WorkerChild | None = None
        self._busy = threading.Lock()
        self._closing = False

    def play(self, chunk: Any) -> ChunkResult[Any]:
        with self._busy:
            for _ in range(ATTEMPTS):
                if self._closing:
                    raise RunError("the run has stopped")
                fresh = self._child is None
                child = self._child = self._child or start_worker()
                try:
                    if fresh:
                        child.channel.send((path_without_bots(), ONE_THREAD | dict(os.environ)))
                        child.channel.send_bytes(self._packed)
                    child.channel.send(chunk)
                    return self._receive(child)
                except (EOFError, ConnectionError):
                    status = self._end(POLL_SECONDS)
            how = f"signal {-status}" if status < 0 else f"exit status {status}"
            times = f"{ATTEMPTS} times on the same hands ({how})"
            if name := self._running_agent(child):
                raise AgentStoppedError(name, f"killed its worker {times}")
            raise RunError(f"a worker died {times}")

    def _running_agent(self, child: WorkerChild) -> str | None:
        number = running_agent(child.heartbeat)
        return None if number is None else self._job.names[number]

    def _receive(self, child: WorkerChild) -> ChunkResult[Any]:
        timeout = self._job.play_options.act_timeout
        entries, stuck = -1, 0.0
        while not child.channel.poll(POLL_SECONDS):
            if child.process.poll() is not None and not child.channel.poll():
                raise EOFError  # something that it forked still holds the channel
            if self._closing:
                child.process.terminate()
                self._end(ABORT_SECONDS)
                raise RunError("the run has stopped")
            # Counted in polls, not by the clock, so that a suspended machine blames nobody.
            mark, entries_now = child.heartbeat
            if mark != NOBODY and entries_now == entries:
                stuck += POLL_SECONDS
            else:
                entries, stuck = entries_now, 0.0
            if timeout is not None and (problem := _overrun(mark, stuck, timeout)):
                self._end(0)
                raise AgentStoppedError(str(self._running_agent(child)), problem)
        reply: ChunkResult[Any] | Exception = child.channel.recv()
        if isinstance(reply, Exception):
            self._end(ABORT_SECONDS)
            raise reply
        return reply

    def _end(self, wait_seconds: float) -> int:
        child, self._child = self._child, None
        return child.end(wait_seconds) if child else 0

    def close(self) -> None:
        """Let the agents close, then leave no process behind."""
        self._closing = True
        with self._busy:
            if self._child:
                with suppress(ConnectionError):
                    self._child.channel.send(None)
                self._end(CLOSE_SECONDS)
