"""Which generation of the shipped data plays: the blueprints of @pro, and AIVAT's values.

It is the latest, unless a run goes on that began with an earlier one. The choice belongs to the
context and not to a config, so that it also reaches a `ProAgent` inside a user's bot.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from arena.errors import InputError

FIRST, LATEST = 1, 2
SAVED_AS = "pro_generation"  # among a run's settings; a run without it has the first

in_use: ContextVar[int] = ContextVar("pro_generation", default=LATEST)


def data_folder(generation: int) -> Path:
    return Path(__file__).with_name("data") / f"pro-v{generation}"


@contextmanager
def using(generation: int) -> Iterator[None]:
    if generation not in range(FIRST, LATEST + 1):
        raise InputError(
            f"the run began with generation {generation} of @pro, and this release has "
            f"{FIRST} to {LATEST}"
        )
    token = in_use.set(generation)
    try:
        yield
    finally:
        in_use.reset(token)
