"""Starts and ends child processes, so that none outlives the process that started it."""

import fcntl
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

# One process has one core; numerical libraries would each start a thread for every core.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Process(Protocol):
    """As much of `subprocess.Popen` as is needed here."""

    pid: int

    def poll(self) -> int | None: ...

    def wait(self) -> int: ...


class Child:
    """A process that leads a group of its own, which Ctrl-C in the terminal does not reach.

    It holds the reading end of a pipe that closes when its parent ends, however that happens.
    On Linux the kernel then kills the group, even in code that never lets go of the GIL.
    """

    def __init__(self, start: Callable[[int], Process]) -> None:
        """`start` gets that end of the pipe, and must pass it to a process in a new session."""
        child_end, self._parent_end = os.pipe()
        try:
            self.process = start(child_end)
            if sys.platform == "linux":
                fcntl.fcntl(child_end, fcntl.F_SETOWN, -self.process.pid)
                fcntl.fcntl(child_end, fcntl.F_SETSIG, signal.SIGKILL)
                fcntl.fcntl(child_end, fcntl.F_SETFL, os.O_ASYNC)
        except BaseException:
            os.close(self._parent_end)
            raise
        finally:
            os.close(child_end)

    def kill(self) -> int:
        """End the whole group, and return the child's status. Call it once."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        os.close(self._parent_end)
        return self.process.wait()

    def disown(self) -> None:
        """In a fork of the parent, which must not keep the child alive."""
        os.close(self._parent_end)


def start_in_session(command: list[str], **options: Any) -> subprocess.Popen[bytes]:
    return subprocess.Popen(command, start_new_session=True, **options)


def family_of(pid: int) -> list[Any]:
    """A process and its descendants, also those that have left its group, as psutil's objects."""
    import psutil

    with suppress(psutil.Error):
        first = psutil.Process(pid)
        return [first] if _is_childless(pid) else [first, *first.children(recursive=True)]
    return []


def _is_childless(pid: int) -> bool:
    """Linux can tell at once, where psutil reads every process of the machine."""
    with suppress(OSError):
        threads = Path(f"/proc/{pid}/task").iterdir()
        return not any((thread / "children").read_bytes() for thread in threads)
    return False


def kill_each(processes: Iterable[Any]) -> None:
    """Kill those of psutil's processes that still run."""
    import psutil

    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def exit_when(parent_has_ended: Callable[[], object], leave: Callable[[], object]) -> None:
    """In a child: call `leave` once the first function returns, whatever the child is doing."""

    def watch() -> None:
        parent_has_ended()
        leave()

    threading.Thread(target=watch, daemon=True).start()
