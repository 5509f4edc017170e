"""Starts confined bots quickly, as copies of a process that has already imported the arena.

A copy takes a small part of a new Python's time and memory. The server itself never gets a
bot's code, a seed or the organiser's environment, so a copy has nothing of a rival's in it.
"""

import gc
import json
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from typing import Any

from arena._util.children import start_in_session

_PRELOADED = ("isolation.host", "isolation.unlisted_imports", "confinement.barriers")
_OWN_VARIABLES = ("HOME", "TMPDIR")  # each copy has a scratch folder of its own
_MESSAGE_BYTES, _MAX_DESCRIPTORS = 1 << 16, 8
_WAIT_SECONDS = 0.001
_STANDARD_STREAMS = 3

# One thread talks to the server, so that neither other threads nor Ctrl-C can split an exchange.
_talker = ThreadPoolExecutor(1)


class _Server:
    def __init__(self, environment: dict[str, str]) -> None:
        self.environment = environment
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.process = start_in_session(
                [sys.executable, "-P", "-m", __name__],
                env=environment,
                stdin=theirs,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )

    def ask(self, request: dict[str, Any], descriptors: list[int]) -> Any:
        """Call it only in the talker's thread."""
        socket.send_fds(self._socket, [json.dumps(request).encode()], descriptors)
        if not (reply := self._socket.recv(_MESSAGE_BYTES)):
            raise ConnectionResetError(0, "the process that starts them has ended")
        answer = json.loads(reply)
        if "error" in answer:
            raise OSError(0, answer["error"])
        return answer["result"]

    def __del__(self) -> None:
        with suppress(AttributeError):  # it did not start
            self._socket.close()
            self.process.kill()
            self.process.wait()


_server: _Server | None = None


def release_server() -> None:
    """The server ends once none of its copies is in use. A later start makes another."""
    global _server
    _server = None


class ForkedHost:
    """A process that runs `host.main`, with as much of `subprocess.Popen` as `Child` needs."""

    def __init__(self, environment: dict[str, str], descriptors: list[int]) -> None:
        """The first three `descriptors` become its standard streams. It keeps the others open."""
        self._status: int | None = None
        self._server: _Server | None = None
        self.pid: int = _talker.submit(self._start, environment, descriptors).result()

    def _start(self, environment: dict[str, str], descriptors: list[int]) -> Any:
        global _server
        shared = {name: environment[name] for name in environment if name not in _OWN_VARIABLES}
        if not _server or _server.environment != shared or _server.process.poll() is not None:
            _server = _Server(shared)
        self._server = _server
        request = {"environment": environment, "directory": os.getcwd()}  # noqa: PTH109
        return self._server.ask(request, descriptors)

    def poll(self) -> int | None:
        if self._server:
            try:
                self._status = _talker.submit(self._server.ask, {"poll": self.pid}, []).result()
            except OSError:  # the server was killed, and the caller now ends this process too
                self._status = -signal.SIGKILL
            if self._status is not None:
                self._server = None
        return self._status

    def wait(self) -> int:
        while (status := self.poll()) is None:
            time.sleep(_WAIT_SECONDS)
        return status


def _serve(arena: socket.socket) -> bool:
    """Returns True in each copy, and False in the server once the arena has gone."""
    while True:
        message, descriptors, _, _ = socket.recv_fds(arena, _MESSAGE_BYTES, _MAX_DESCRIPTORS)
        if not message:
            return False
        request = json.loads(message)
        answer: dict[str, object]
        try:
            if "poll" in request:
                ended, status = os.waitpid(request["poll"], os.WNOHANG)
                answer = {"result": os.waitstatus_to_exitcode(status) if ended else None}
            elif pid := _fork_into_session():
                answer = {"result": pid}
            else:
                arena.detach()  # it is the standard input, which is replaced next
                _take_over(request, descriptors)
                return True
        except OSError as error:
            answer = {"error": error.strerror}
        for descriptor in descriptors:
            os.close(descriptor)
        arena.send(json.dumps(answer).encode())


def _fork_into_session() -> int:
    """As `os.fork`, but the server goes on only once the copy leads a group that can be killed."""
    ready, signal_ready = os.pipe()
    with open(ready, "rb") as waiting:  # noqa: PTH123
        with open(signal_ready, "wb"):  # noqa: PTH123
            if not (pid := os.fork()):
                os.setsid()
        if pid:
            waiting.read()
    return pid


def _take_over(request: dict[str, Any], descriptors: list[int]) -> None:
    for stream, descriptor in enumerate(descriptors[:_STANDARD_STREAMS]):
        os.dup2(descriptor, stream)
        os.close(descriptor)
    os.environ.update(request["environment"])
    with suppress(OSError):
        os.chdir(request["directory"])


def main() -> None:
    host, *_ = [import_module(f"arena.{name}") for name in _PRELOADED]
    gc.freeze()  # or each copy's first collection would write to all shared pages
    if _serve(socket.socket(fileno=sys.stdin.fileno())):
        host.main()


if __name__ == "__main__":
    main()
