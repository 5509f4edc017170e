"""Renames suits, so that sets of cards that differ only in their suits can share one result."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from arena.cards.ranges import COMBOS, combo_index

Renaming = tuple[int, ...]
"""The new number of each of the four suits."""


def _ranks_by_suit(groups: Sequence[Iterable[int]]) -> list[list[int]]:
    ranks = [[0] * len(groups) for _ in range(4)]
    for index, cards in enumerate(groups):
        for card in cards:
            ranks[card & 3][index] |= 1 << (card >> 2)
    return ranks


def canonical_suits(*groups: Iterable[int]) -> Renaming:
    """The renaming that gives equivalent groups of cards, such as a flop and a turn, one form.

    Suits are numbered by their rising ranks, as in suit_order.pxd.
    """
    order = sorted(range(4), key=_ranks_by_suit(groups).__getitem__)
    return tuple(map(order.index, range(4)))


def rename(cards: Iterable[int], suits: Renaming) -> tuple[int, ...]:
    return tuple([card & ~3 | suits[card & 3] for card in cards])


@cache
def renamed_combos(suits: Renaming) -> NDArray[np.intp]:
    """For each index of `COMBOS`, the index of that combo after the renaming."""
    indices = np.array([combo_index(*rename(combo, suits)) for combo in COMBOS], np.intp)
    indices.flags.writeable = False
    return indices


def symmetries(*groups: Iterable[int]) -> list[Renaming]:
    """The renamings that leave each group of cards as it is, starting with the identity."""
    ranks = _ranks_by_suit(groups)
    return [suits for suits in permutations(range(4)) if [ranks[new] for new in suits] == ranks]
