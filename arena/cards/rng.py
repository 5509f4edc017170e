"""A random source with the methods of `random.Random` that is cheap enough to seed every hand."""

import secrets
from random import Random
from typing import TYPE_CHECKING, Any

from arena.cards.stream import Stream


def fresh_seed() -> int:
    """A seed for a run that was given none, short enough to type again."""
    return secrets.randbelow(10**9)


if TYPE_CHECKING:

    class Rng(Random):
        def __init__(self, seed: int = 0) -> None: ...

        def _pick(self, items: list[int], count: int) -> tuple[int, ...]:
            """Like `sample`, at a fraction of its cost."""

else:

    class Rng(Stream):
        __slots__ = ()

        def __init__(self, seed: int = 0) -> None:
            self.seed(seed)

        def __reduce__(self) -> tuple[Any, ...]:
            return Rng, (), self.getstate()

        __setstate__ = Stream.setstate
        gauss = Random.normalvariate  # Random.gauss would carry a draw over to the next hand

    # Random's distributions are plain functions over the methods that Stream has.
    for _name, _method in vars(Random).items():
        if callable(_method) and not _name.startswith("_") and not hasattr(Rng, _name):
            setattr(Rng, _name, _method)
