"""Time-outs that do not blame a waiting agent for the time that other tables hold the loop.

A time-out is waited out in slices, one after another. However long the loop is held, that uses up
one slice, so an answer that takes several turns of the loop to read still gets them.
"""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import anyio

Result = TypeVar("Result")
_MOST_SLICES = 100
_SHORTEST_SLICE = 0.01


class Countdown:
    """What is left of one time-out. Wait for `slice` seconds before each `tick`."""

    def __init__(self, seconds: float) -> None:
        self._left = seconds
        self.slice = min(seconds, max(seconds / _MOST_SLICES, _SHORTEST_SLICE))

    def tick(self, own_seconds: float = 0) -> bool:
        """Use up a slice, or the longer time that the agent's own code ran. Is any time left?"""
        self._left -= max(self.slice, own_seconds)
        return self._left > 0


async def within(seconds: float, work: Callable[[], Awaitable[Result]]) -> Result:
    """The result of `work`, or TimeoutError."""
    countdown = Countdown(seconds)
    failure: Exception = TimeoutError()

    async def count_down() -> None:
        await anyio.sleep(countdown.slice)
        while countdown.tick():
            await anyio.sleep(countdown.slice)
        group.cancel_scope.cancel()

    async with anyio.create_task_group() as group:
        group.start_soon(count_down)
        try:
            return await work()
        except Exception as error:  # raised below, or the group would wrap it
            failure = error
        finally:
            group.cancel_scope.cancel()
    raise failure
