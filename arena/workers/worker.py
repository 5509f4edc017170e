"""A worker process: takes a job, then plays each chunk that it is sent."""

import asyncio
import contextvars
import gc
import mmap
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Coroutine
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from arena._util.child_cleanup import ChildCleanup
from arena._util.children import exit_when
from arena.errors import InputError, RunError


class LoopRunner:
    """Goes on when a task that a bot started calls `sys.exit`, which stops asyncio's whole loop.

    The decision that awaits that task then fails like any other.
    """

    def __init__(self) -> None:
        self._runner, self._context = asyncio.Runner(), contextvars.copy_context()

    def run(self, work: Coroutine[Any, Any, Any]) -> Any:
        task = self._runner.get_loop().create_task(work, context=self._context)

        async def join() -> None:
            with suppress(Exception):  # `result` raises it
                await task

        while not task.done():
            with suppress(SystemExit):
                self._runner.run(join())
        return task.result()


def _serve(parent: Connection, heartbeat: memoryview, runner: LoopRunner) -> None:
    gc.disable()  # imports make little garbage, and looking for it is a fifth of their time
    from arena.workers.table_runner import TableRunner

    sys.path[:], environment = parent.recv()
    os.environ.update(environment)  # a spare worker was started before the run was set up
    job = pickle.loads(parent.recv_bytes())
    gc.freeze()
    gc.enable()
    tables = TableRunner(job, heartbeat)
    try:
        runner.run(tables.open())
        while (chunk := parent.recv()) is not None:
            parent.send(runner.run(tables.play_chunk(job, chunk)))
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            runner.run(tables.close())
        except RunError as error:
            print(f"warning: {error}", file=sys.stderr)


def main(channel: int, parent_pipe: int, heartbeat_file: int) -> None:
    for descriptor in (channel, parent_pipe, heartbeat_file):
        os.set_inheritable(descriptor, False)
    # Only on Linux does the kernel end this group when the parent's end of the pipe closes.
    exit_when(lambda: os.read(parent_pipe, 1), lambda: os.killpg(0, signal.SIGKILL))
    cleanup = ChildCleanup()
    # The parent ends a chunk early with SIGTERM; asyncio cancels its tasks on SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    sys.stdout = sys.stderr
    parent = Connection(channel)
    heartbeat = memoryview(mmap.mmap(heartbeat_file, 0)).cast("q")
    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        try:
            _serve(parent, heartbeat, LoopRunner())
        except (InputError, RunError) as error:
            parent.send(error)
        except Exception:
            parent.send(RunError(f"a worker failed:\n{traceback.format_exc()}"))
    cleanup.exit_soon(0)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
