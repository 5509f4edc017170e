"""An event loop for synchronous code, also where another loop is running, as in a notebook."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from arena._util.interrupts import uninterrupted

Result = TypeVar("Result")


class BlockingLoop:
    """Runs only during `run`. Tasks and connections live on from one call to the next."""

    def __init__(self) -> None:
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)

    def run(self, work: Coroutine[Any, Any, Result]) -> Result:
        return _outside_any_loop(lambda: self._runner.run(work))

    def run_briefly(self, work: Coroutine[Any, Any, Result]) -> Result:
        """`run` without its costly signal handler: Ctrl-C raises wherever the work is."""
        return _outside_any_loop(lambda: self._runner.get_loop().run_until_complete(work))

    def close(self) -> None:
        _outside_any_loop(self._runner.close)


def _outside_any_loop(function: Callable[[], Result]) -> Result:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as thread:
            with uninterrupted():
                future = thread.submit(function)
            thread.shutdown()  # after Ctrl-C here, the block's end still waits for the thread
        return future.result()
    return function()
