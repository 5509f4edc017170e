"""The arena's side of a bot's process: its pipes, its limits, and the time that it takes."""

import fcntl
import os
import pickle
import select
import signal
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import psutil
from pydantic import ValidationError

from arena._util.children import ONE_THREAD, Child, Process, family_of, kill_each, start_in_session
from arena._util.resources import format_size
from arena.errors import RunError
from arena.isolation.fork_server import ForkedHost
from arena.isolation.launch import Launch
from arena.isolation.protocol import MAX_REPLY_BYTES, REPLY_HEADER, REQUEST_HEADER, Reply

POLL_SECONDS = 0.05
_MEMORY_CHECK_SECONDS = 2.0
_PIPE_BYTES = 1 << 20
_KEPT_OUTPUT_BYTES = 1000
# A sandbox that dies with its parent dies with the thread that started it, so one thread stays.
_starter = ThreadPoolExecutor(1)


class ProcessError(Exception):
    """The process cannot go on. The message completes a sentence that starts with its name."""


def _start(launch: Launch, streams: list[int], parent_pipe: int) -> Process:
    environment = {"PYTHONHASHSEED": "0"} | ONE_THREAD | launch.environment
    if launch.policy:
        return ForkedHost(environment, [*streams, parent_pipe])
    options: dict[str, Any] = dict(zip(("stdin", "stdout", "stderr"), streams, strict=True))
    options |= {"env": environment, "pass_fds": [parent_pipe]}
    return _starter.submit(start_in_session, launch.command, **options).result()


def _close(descriptors: list[int]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)


class BotProcess:
    """`send` a message, then `poll` until the reply comes. Nothing here blocks for long."""

    def __init__(self, launch: Launch, max_memory: int, log: Callable[[bytes], None]) -> None:
        self._launch, self._max_memory, self._log = launch, max_memory, log
        self._is_running = True
        its_requests, self._requests = os.pipe()
        self._replies, its_replies = os.pipe()
        self._output, its_output = os.pipe()
        self._pipes = [self._replies, self._output]
        streams = [its_requests, its_replies, its_output]
        try:
            self._child = Child(lambda parent_pipe: _start(launch, streams, parent_pipe))
        except OSError as error:
            _close([self._requests, *self._pipes])
            raise RunError(f"cannot start a bot's process: {error.strerror}") from None
        finally:
            _close(streams)
        os.set_blocking(self._requests, False)
        with suppress(OSError, AttributeError):  # so that a whole message goes in one write
            fcntl.fcntl(self._requests, fcntl.F_SETPIPE_SZ, _PIPE_BYTES // 4)
        self._poller = select.poll()
        self._poller.register(self._replies, select.POLLIN)
        self._poller.register(self._output, select.POLLIN)
        self._unsent, self._received, self._last_output = b"", bytearray(), b""
        self._memory_check = time.monotonic() + _MEMORY_CHECK_SECONDS
        self.waited = 0.0
        """The seconds spent in `poll` so far."""

    def send(self, message: object) -> None:
        data = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        self._unsent = REQUEST_HEADER.pack(len(data)) + data

    def poll(self) -> tuple[bytes, Reply | None] | None:
        """The packed answers and the JSON of the reply, or None if it has not come yet."""
        began = now = time.monotonic()
        try:
            while (reply := self._whole_reply()) is None and now < began + POLL_SECONDS:
                self._transfer()
                now = time.monotonic()
        finally:
            self.waited += min(now - began, 4 * POLL_SECONDS)  # more means that we were suspended
        if now > self._memory_check:
            self._memory_check = now + _MEMORY_CHECK_SECONDS
            self._check_memory()
        return reply

    def _transfer(self) -> None:
        if self._unsent:
            with suppress(BlockingIOError, BrokenPipeError):  # reading tells of an exit
                self._unsent = self._unsent[os.write(self._requests, self._unsent) :]
        ready = self._poller.poll(1 if self._unsent else 1000 * POLL_SECONDS)
        for pipe, _ in ready:
            if pipe == self._output:
                self._read_output()
            elif data := os.read(pipe, 1 << 16):
                self._received += data
            else:
                raise self._ended()
        if not ready and self._child.process.poll() is not None:
            raise self._ended()  # something that it forked still holds the pipe

    def _read_output(self) -> bool:
        if data := os.read(self._output, 1 << 16):
            self._last_output = (self._last_output + data)[-_KEPT_OUTPUT_BYTES:]
            self._log(data)
        else:
            self._poller.unregister(self._output)
            self._output = -1
        return bool(data)

    def _whole_reply(self) -> tuple[bytes, Reply | None] | None:
        received, start = self._received, REPLY_HEADER.size
        if len(received) < start:
            return None
        answers, text = REPLY_HEADER.unpack_from(received)
        if answers + text <= MAX_REPLY_BYTES and len(received) < start + answers + text:
            return None
        self._received = bytearray()
        with suppress(ValidationError):
            if len(received) == start + answers + text:
                reply = Reply.model_validate_json(received[start + answers :]) if text else None
                return bytes(received[start : start + answers]), reply
        raise ProcessError("wrote something other than a reply to the arena's pipe")

    def _ended(self) -> ProcessError:
        status = self.stop(1.0)
        if status < 0:
            return ProcessError(f"died of signal {-status} ({signal.strsignal(-status)})")
        return ProcessError(f"ended its process with exit status {status}")

    @property
    def last_output(self) -> str:
        return self._last_output.decode(errors="replace").strip()

    def family(self) -> list[Any]:
        """The process and its descendants, as psutil's objects."""
        return family_of(self._child.process.pid)

    def own_memory(self) -> int:
        """The bytes that ending the process would free."""
        with suppress(psutil.Error):
            return int(psutil.Process(self._child.process.pid).memory_full_info().uss)
        return 0

    def _check_memory(self) -> None:
        """Its own limit does not cover shared memory or the processes that it starts."""
        used = 0
        for process in self.family():
            with suppress(psutil.Error):
                used += process.memory_info().rss
        if used > self._max_memory:
            raise ProcessError(f"used more than {format_size(self._max_memory)} (--max-memory)")

    def stop(self, wait_seconds: float = 0) -> int:
        """Give it so long to close and exit, then kill it and all that it has started."""
        if self._is_running:
            self._is_running = False
            family, deadline = self.family(), time.monotonic() + wait_seconds
            os.close(self._requests)
            self._poller.unregister(self._replies)
            while self._child.process.poll() is None and time.monotonic() < deadline:
                if self._poller.poll(5):
                    self._read_output()
            kill_each(family)
            self._child.kill()
            for _ in range(_PIPE_BYTES >> 16):
                if not (self._poller.poll(0) and self._read_output()):
                    break
            _close(self._pipes)
        status = self._child.process.wait()
        self._launch.clean_up()
        return status
