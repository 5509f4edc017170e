"""The Independent Chip Model (Malmuth-Harville): what tournament stacks are worth in prizes."""

from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

from arena._util.keywords import errors_name_keywords
from arena._util.numbers import real_number
from arena.errors import InputError, InputTypeError
from arena.game.payouts import read_payouts
from arena.game.stakes import MAX_SEATS


@errors_name_keywords
def icm(stacks: Iterable[float], payouts: str | Iterable[float]) -> tuple[float, ...]:
    """Each stack's expected prize, if each place goes to a player in proportion to its chips.

    Stacks of 0 are out already, and share the last places.
    """
    if isinstance(stacks, str | bytes | Mapping) or not isinstance(stacks, Iterable):
        raise InputTypeError(f"stacks must list each player's chips, not {stacks!r:.60}")
    chips = np.array([real_number("a stack", stack) for stack in stacks], float)
    if not 1 <= len(chips) <= MAX_SEATS:
        raise InputError(f"ICM takes 1 to {MAX_SEATS} stacks, not {len(chips)}")
    if not ((chips >= 0) & (chips < 1e18)).all() or not chips.any():
        raise InputError("stacks must be amounts from 0, of which at least one is above 0")
    prizes, left = read_payouts(payouts, len(chips)), int(np.count_nonzero(chips))
    equities = np.full(len(chips), sum(prizes[left:]) / max(len(chips) - left, 1))
    equities[chips > 0] = _equities(chips[chips > 0], prizes[:left])
    return tuple(equities.tolist())


def _equities(chips: NDArray[np.float64], prizes: tuple[float, ...]) -> NDArray[np.float64]:
    """Goes through the sets of players who took the better places, whose order does not matter."""
    players = len(chips)
    equities, chance = np.zeros(players), np.zeros(1 << players)
    chance[0] = 1
    for place, prize in enumerate(prizes):
        placed, unplaced, with_next = _sets(players, place)
        left = unplaced * chips
        next_up = left * (chance[placed] / left.sum(axis=1))[:, None]
        equities += prize * next_up.sum(axis=0)
        chance += np.bincount(with_next, next_up.ravel(), len(chance))
    return equities


@cache
def _sets(players: int, size: int) -> tuple[NDArray[np.intp], NDArray[np.bool_], NDArray[np.intp]]:
    """Each set of `size` players as bits, who is outside it, and that set with each player."""
    sets, bits = np.arange(1 << players), 1 << np.arange(players)
    sizes = sum(sets >> player & 1 for player in range(players))
    placed = sets[sizes == size]
    return placed, placed[:, None] & bits == 0, (placed[:, None] | bits).ravel()
