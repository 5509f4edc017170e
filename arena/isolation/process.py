"""The arena's side of a bot's process: its pipes, its limits, and the time that it takes."""

import fcntl
import os
import pickle
import select
import signal
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from subprocess import PIPE
from typing import Any

import psutil
from pydantic import ValidationError

from arena._util.child_cleanup import kill_group_on_close
from arena._util.resources import format_size
from arena.errors import RunError
from arena.isolation.launch import Launch
from arena.isolation.protocol import MAX_REPLY_BYTES, REPLY_HEADER, REQUEST_HEADER, Reply
from arena.workers.supervisor import ONE_THREAD

POLL_SECONDS = 0.05
_MEMORY_CHECK_SECONDS = 2.0
_PIPE_BYTES = 1 << 20
_KEPT_OUTPUT_BYTES = 1000
# A sandbox that dies with its parent dies with the thread that started it, so one thread stays.
_starter = ThreadPoolExecutor(1)


class ProcessError(Exception):
    """The process cannot go on. The message completes a sentence that starts with its name."""


class BotProcess:
    """`send` a message, then `poll` until the reply comes. Nothing here blocks for long."""

    def __init__(self, launch: Launch, max_memory: int, log: Callable[[bytes], None]) -> None:
        self._launch, self._max_memory, self._log = launch, max_memory, log
        child_end, self._parent_end = os.pipe()
        environment = {"PYTHONHASHSEED": "0"} | ONE_THREAD | launch.environment
        options: dict[str, Any] = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, "bufsize": 0}
        options |= {"env": environment, "pass_fds": [child_end], "start_new_session": True}
        try:
            self._child = _starter.submit(
                lambda: subprocess.Popen(launch.command, **options)
            ).result()
            kill_group_on_close(child_end, self._child.pid)
        except OSError as error:
            os.close(self._parent_end)
            raise RunError(f"cannot start a bot's process: {error.strerror}") from None
        finally:
            os.close(child_end)
        self._pipes: list[Any] = [self._child.stdin, self._child.stdout, self._child.stderr]
        self._requests, self._replies, self._output = (pipe.fileno() for pipe in self._pipes)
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
        if not ready and self._child.poll() is not None:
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
        with suppress(psutil.Error):
            first = psutil.Process(self._child.pid)
            return [first, *first.children(recursive=True)]
        return []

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
        if not self._pipes[0].closed:
            family, deadline = self.family(), time.monotonic() + wait_seconds
            self._pipes[0].close()
            self._poller.unregister(self._replies)
            while self._child.poll() is None and time.monotonic() < deadline:
                if self._poller.poll(5):
                    self._read_output()
            for process in family:
                with suppress(psutil.Error):
                    process.kill()
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
            for _ in range(_PIPE_BYTES >> 16):
                if not (self._poller.poll(0) and self._read_output()):
                    break
            os.close(self._parent_end)
            for pipe in self._pipes:
                pipe.close()
        status = self._child.wait()
        self._launch.clean_up()
        return status
