"""A wait that is imposed on an agent, and so does not count towards its time-out."""

from contextvars import ContextVar

import anyio

IS_UNTIMED: ContextVar[bool] = ContextVar("is_untimed", default=False)


async def untimed_sleep(seconds: float) -> None:
    """Sleep inside `act`. The decision's time-out starts again afterwards."""
    token = IS_UNTIMED.set(True)
    try:
        await anyio.sleep(seconds)
    finally:
        IS_UNTIMED.reset(token)
