"""The arena's source of random numbers, and the seed of a run that was given none."""

import secrets

from arena.cards.stream import Rng

__all__ = ["Rng", "fresh_seed"]


def fresh_seed() -> int:
    """Short enough to type again."""
    return secrets.randbelow(10**9)
