"""Makes the calls for a confined program that seccomp cannot judge: `connect` and `chmod`.

Their arguments are in the program's memory, which it can change after a check. So its call never
goes on: this process does the work, on what it has checked.
"""

import ctypes
import errno
import os
import re
import select
import socket
import struct
from contextlib import suppress
from pathlib import Path

from seccompy import syscall_name
from seccompy.notify import AddFdFlag, Listener, Notification

from arena.confinement.policy import Policy

HOST = "127.0.0.1"
_CONNECT_SECONDS = 5.0
_MAX_PATH_BYTES = 4096
_AT_FDCWD = -100


def supervise(listener_number: int, policy: Policy) -> None:
    """Answer calls until the program and all that it has started have ended."""
    os.set_inheritable(listener_number, False)
    port = policy.port
    with Listener(listener_number) as listener:
        poller = select.poll()
        poller.register(listener, select.POLLIN)
        while any(event & select.POLLIN for _, event in poller.poll()):
            with suppress(OSError):  # the caller has gone
                call = listener.recv()
                try:
                    if syscall_name(call.nr) == "connect":
                        _connect(listener, call, port)
                        port = None  # once the dealer has stopped listening, it may be another's
                    else:
                        _change_mode(call, policy.writable)
                except OSError as error:
                    listener.respond(call.id, error=error.errno or errno.EPERM)
                else:
                    listener.respond(call.id)


def _forbidden() -> OSError:
    return OSError(errno.EPERM, os.strerror(errno.EPERM))


def _int(argument: int) -> int:
    return ctypes.c_int(argument).value


def _read_memory(call: Notification, address: int, size: int) -> bytes:
    if address >= 2**63:
        raise _forbidden()
    with Path(f"/proc/{call.pid}/mem").open("rb", buffering=0) as memory:
        return os.pread(memory.fileno(), size, address)


def _connect(listener: Listener, call: Notification, port: int | None) -> None:
    """Put a socket that is connected to the port in the place of the program's."""
    if port is None:
        raise _forbidden()
    number, address = _int(call.args[0]), call.args[1]
    allowed = struct.pack("=H", socket.AF_INET) + struct.pack("!H", port) + socket.inet_aton(HOST)
    if _read_memory(call, address, len(allowed)) != allowed:
        raise _forbidden()
    status = Path(f"/proc/{call.pid}/fdinfo/{number}").read_text()
    flags = int(re.findall(r"flags:\s*(\d+)", status)[0], 8)
    with socket.create_connection((HOST, port), _CONNECT_SECONDS) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.setblocking(not flags & os.O_NONBLOCK)
        listener.addfd(
            call.id,
            connection.fileno(),
            flags=AddFdFlag.SETFD,
            newfd=number,
            newfd_flags=flags & os.O_CLOEXEC,
        )


def _change_mode(call: Notification, writable: list[str]) -> None:
    """Allowed where the program may write, since a linker makes its output executable."""
    name = syscall_name(call.nr)
    if name == "fchmod":
        number, mode = call.args[:2]
        path = _open_file(call, number)
    elif name == "chmod":
        address, mode = call.args[:2]
        path = _open_file(call, _AT_FDCWD) / _read_path(call, address)
    else:
        number, address, mode = call.args[:3]
        path = _open_file(call, number) / _read_path(call, address)
    held = os.open(path, os.O_PATH)
    try:
        file = Path(f"/proc/self/fd/{held}")  # which no rename or link can now redirect
        if not any(file.readlink().is_relative_to(Path(at).resolve()) for at in writable):
            raise _forbidden()
        file.chmod(mode & 0o777)
    finally:
        os.close(held)


def _open_file(call: Notification, number: int) -> Path:
    if _int(number) == _AT_FDCWD:
        return Path(f"/proc/{call.pid}/cwd")
    return Path(f"/proc/{call.pid}/fd/{_int(number)}")


def _read_path(call: Notification, address: int) -> str:
    return os.fsdecode(_read_memory(call, address, _MAX_PATH_BYTES).partition(b"\0")[0])
