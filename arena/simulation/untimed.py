"""A wait that is imposed on an agent, and so does not count towards its time-out."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import anyio

IS_UNTIMED: ContextVar[bool] = ContextVar("is_untimed", default=False)


@contextmanager
def untimed() -> Iterator[None]:
    """A block in `act` whose waits are not timed. The time-out starts again afterwards."""
    token = IS_UNTIMED.set(True)
    try:
        yield
    finally:
        IS_UNTIMED.reset(token)


async def untimed_sleep(seconds: float) -> None:
    with untimed():
        await anyio.sleep(seconds)
