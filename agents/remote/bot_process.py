"""A bot's running program and its connection. Neither is tied to an event loop."""

import socket
import subprocess
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import anyio
import psutil

from arena._util.children import kill_each
from arena.confinement.policy import Policy
from arena.confinement.programs import start_program
from arena.simulation.timeouts import within

HOST = "127.0.0.1"
MAX_LINE_BYTES = 65_536
POLL_SECONDS = 0.02
EXIT_SECONDS = 1.0  # for a bot to leave by itself once the dealer has hung up


class BotError(Exception):
    """The process cannot go on, and must be replaced."""


class ProcessTree:
    """A process and its descendants. They share the worker's group, so must be found one by one."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.process = process
        self._members = {psutil.Process(process.pid)}

    def find_children(self) -> None:
        for member in list(self._members):
            with suppress(psutil.Error):
                self._members.update(member.children(recursive=True))

    def kill(self) -> None:
        self.find_children()
        kill_each(self._members)
        self.process.wait()


def _release(tree: ProcessTree, connections: list[socket.socket]) -> None:
    tree.kill()
    for connection in connections:
        connection.close()


class BotProcess:
    """A program that connects to a port of the dealer's, and exchanges lines with it."""

    FIRST_STEPS = "connect"

    def __init__(self) -> None:
        self._received = b""

    async def start(
        self,
        command_for: Callable[[int], list[str]],
        folder: Path,
        policy: Policy | None,
        seconds: float,
    ) -> None:
        """Run the command and wait for the bot. If that fails, nothing is left running."""
        with socket.create_server((HOST, 0)) as listener:
            port = listener.getsockname()[1]
            policy = policy and policy._replace(port=port)
            words = command_for(port)
            try:
                process = start_program(words, folder, policy, stdin=subprocess.DEVNULL, stdout=2)
            except OSError as error:
                raise BotError(f"cannot run {words[0]}: {error.strerror}") from None
            self._tree, connections = ProcessTree(process), list[socket.socket]()
            # Also runs at exit, for an agent that nobody closes.
            self.kill = weakref.finalize(self, _release, self._tree, connections)
            try:
                await within(seconds, lambda: self._handshake(listener, connections))
            except BaseException as error:
                self.kill()
                if isinstance(error, TimeoutError):
                    raise BotError(f"it did not {self.FIRST_STEPS} within {seconds:g} s") from None
                raise

    async def _accept(self, listener: socket.socket) -> socket.socket:
        listener.setblocking(False)
        while True:
            status = self._tree.process.poll()
            with suppress(BlockingIOError):
                self._socket = listener.accept()[0]
                break
            if status is not None:
                raise BotError(f"it exited with status {status} before it connected")
            with anyio.move_on_after(POLL_SECONDS):
                await anyio.wait_readable(listener)
        self._socket.setblocking(False)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._tree.find_children()  # a launcher that dies later would leave its children unknown
        return self._socket

    async def _handshake(self, listener: socket.socket, connections: list[socket.socket]) -> None:
        connections.append(await self._accept(listener))
        await self._read_greeting()

    async def _read_greeting(self) -> None:
        """For a protocol in which the bot speaks first."""

    async def write(self, text: str) -> None:
        """A bot that has gone is not reported here, but when its answer is due."""
        data = text.encode()
        while data:
            try:
                data = data[self._socket.send(data) :]
            except BlockingIOError:
                await anyio.wait_writable(self._socket)
            except OSError:
                return

    async def read_line(self) -> str:
        """The next line, without the space around it."""
        while b"\n" not in self._received:
            if len(self._received) > MAX_LINE_BYTES:
                raise BotError(f"it sent a line of over {MAX_LINE_BYTES:,} bytes")
            await anyio.wait_readable(self._socket)
            try:
                data = self._socket.recv(4096)
            except BlockingIOError:
                continue
            except OSError:
                data = b""
            if not data:
                raise self._hung_up()
            self._received += data
        line, _, self._received = self._received.partition(b"\n")
        return line.strip().decode(errors="replace")

    def _hung_up(self) -> BotError:
        try:
            return BotError(f"it exited with status {self._tree.process.wait(POLL_SECONDS)}")
        except subprocess.TimeoutExpired:
            return BotError("it closed the connection")

    async def stop(self) -> None:
        """Hang up, give the bot a moment to leave, and kill whatever is still running."""
        try:
            self._tree.find_children()
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_WR)
            with anyio.move_on_after(EXIT_SECONDS):
                while self._tree.process.poll() is None:
                    await anyio.sleep(POLL_SECONDS)
        finally:
            self.kill()
