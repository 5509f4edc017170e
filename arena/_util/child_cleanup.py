"""Keeps the threads and processes that bots start from outliving a command or a worker."""

import atexit
import os
import threading
from contextlib import suppress
from typing import Any

THREAD_WAIT_SECONDS = 1.0


def _descendants() -> set[Any]:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return set()  # the usual case, which avoids an import
    import psutil

    return set(psutil.Process().children(recursive=True))


def _threads_to_wait_for() -> bool:
    return any(not each.daemon for each in set(threading.enumerate()) - {threading.main_thread()})


class ChildCleanup:
    """Make one at the start: the children of that moment, such as a shell's `>(gzip)`, stay."""

    def __init__(self) -> None:
        self._inherited = _descendants()
        atexit.register(self._end_processes)  # it runs after the bots' own

    def _end_processes(self) -> None:
        for process in _descendants() - self._inherited:
            with suppress(Exception):  # it has just gone
                if self._inherited.isdisjoint(process.parents()):
                    process.kill()

    def exit_now(self, status: int) -> None:
        self._end_processes()
        os._exit(status)

    def exit_soon(self, status: int) -> None:
        """Python waits for every thread before it exits. Let it wait only briefly."""

        def stop_waiting() -> None:
            if _threads_to_wait_for():  # or else the bots' exit handlers are running
                self.exit_now(status)

        if _threads_to_wait_for():
            timer = threading.Timer(THREAD_WAIT_SECONDS, stop_waiting)
            timer.daemon = True
            timer.start()
