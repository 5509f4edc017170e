"""Starts the process of a worker: a new interpreter, or a copy of the command from its start."""

import mmap
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import Pipe
from typing import NoReturn

from arena._util.children import ONE_THREAD, Child, start_in_session
from arena.errors import RunError
from arena.workers.heartbeat import HEARTBEAT_BYTES, NOBODY

_WAIT_STEP_SECONDS = 0.002

Descriptors = tuple[int, int, int]
"""What `worker.main` takes: the channel, the parent's pipe and the heartbeat's file."""


class _Fork:
    """As much of `subprocess.Popen` as is needed, for a process that was forked."""

    def __init__(self, descriptors: Descriptors) -> None:
        self._status: int | None = None
        self.pid = os.fork()
        if not self.pid:
            _become_worker(descriptors)

    def poll(self) -> int | None:
        if self._status is None:
            ended, status = os.waitpid(self.pid, os.WNOHANG)
            self._status = os.waitstatus_to_exitcode(status) if ended else None
        return self._status

    def wait(self, timeout: float = float("inf")) -> int:
        deadline = time.monotonic() + timeout
        while (status := self.poll()) is None:
            if time.monotonic() >= deadline:
                raise subprocess.TimeoutExpired("a worker", timeout)
            time.sleep(_WAIT_STEP_SECONDS)
        return status

    def terminate(self) -> None:
        if self.poll() is None:
            os.kill(self.pid, signal.SIGTERM)


class _BecomeWorker(BaseException):
    """Takes a forked process back out of the code that was setting up its parent's side."""


def _become_worker(descriptors: Descriptors) -> NoReturn:
    os.setsid()
    raise _BecomeWorker(*map(os.dup, descriptors))


def _spawn(descriptors: Descriptors) -> subprocess.Popen[bytes]:
    return start_in_session(
        [sys.executable, "-P", "-m", "arena.workers.worker", *map(str, descriptors)],
        stdin=subprocess.DEVNULL,
        stdout=2,
        pass_fds=descriptors,
        env=ONE_THREAD | dict(os.environ),
    )


class WorkerChild:
    def __init__(self, launch: Callable[[Descriptors], subprocess.Popen[bytes] | _Fork]) -> None:
        self.channel, theirs = Pipe()
        with tempfile.TemporaryFile() as file, theirs:
            file.truncate(HEARTBEAT_BYTES)
            self.heartbeat = memoryview(mmap.mmap(file.fileno(), HEARTBEAT_BYTES)).cast("q")
            self.heartbeat[0] = NOBODY

            def start(parent_pipe: int) -> subprocess.Popen[bytes] | _Fork:
                self.process = launch((theirs.fileno(), parent_pipe, file.fileno()))
                return self.process

            self._group = Child(start)

    def end(self, wait_seconds: float) -> int:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(wait_seconds)
        status = self._group.kill()
        self.channel.close()
        return status

    def send_stderr(self) -> None:
        """To a spare. A run's live display replaces it, so that it can make way for prints."""
        with socket.socket(fileno=os.dup(self.channel.fileno())) as channel, suppress(OSError):
            socket.send_fds(channel, [b"2"], [2])  # if the spare has died, its first use says so

    def disown(self) -> None:
        """In a forked process, close the parent's ends."""
        self.channel.close()
        self._group.disown()


_spares: list[WorkerChild] = []


def start_worker() -> WorkerChild:
    with suppress(IndexError):
        spare = _spares.pop()
        spare.send_stderr()
        return spare
    try:
        return WorkerChild(_spawn)
    except OSError as error:  # out of files, processes or memory
        raise RunError(f"cannot start a worker ({error.strerror}); try fewer --workers") from None


def fork_spare_workers(count: int) -> None:
    """Give `start_worker` copies of this process, which need not import everything again.

    Call it from the top of a program, before it has threads or has loaded any bot. It returns
    in that program only. Spares that stay unused end with it.
    """
    from arena.workers import worker

    try:
        with suppress(OSError):  # `start_worker` says so, if they are needed
            for _ in range(count):
                _spares.append(WorkerChild(_Fork))
        return
    except _BecomeWorker as forked:
        descriptors = forked.args
    while _spares:
        _spares.pop().disown()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    del sys.argv[1:]
    if _receive_stderr(descriptors[0]):
        worker.main(*descriptors)
    sys.exit()


def _receive_stderr(channel: int) -> bool:
    """Wait until this spare is needed. False if the parent has ended instead."""
    with socket.socket(fileno=os.dup(channel)) as parent:
        _, received, _, _ = socket.recv_fds(parent, 1, 1)
    for descriptor in received:
        os.dup2(descriptor, 1)
        os.dup2(descriptor, 2)
        os.close(descriptor)
    return bool(received)
