"""Time-outs that do not blame a waiting agent for the time that other tables hold the loop.

A time-out is waited out in slices, one after another. However long the loop is held, that uses up
one slice, so an answer that takes several turns of the loop to read still gets them.
"""

import math
from collections.abc import Awaitable, Callable
from typing import TypeVar

import anyio

Result = TypeVar("Result")
_MOST_SLICES = 100
_SHORTEST_SLICE = 0.01


def slice_of(seconds: float) -> float:
    return max(seconds / _MOST_SLICES, _SHORTEST_SLICE)


async def within(seconds: float, work: Callable[[], Awaitable[Result]]) -> Result:
    """The result of `work`, or TimeoutError."""
    slices = math.ceil(seconds / slice_of(seconds))
    failure: Exception = TimeoutError()

    async def count_down() -> None:
        for _ in range(slices):
            await anyio.sleep(seconds / slices)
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
