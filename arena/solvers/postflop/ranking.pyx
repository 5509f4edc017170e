# cython: boundscheck=False, wraparound=False
"""The order of a player's hands at the showdown, on each board."""

from libc.stdint cimport UINT32_MAX, uint8_t, uint32_t

from arena.cards.evaluator cimport CardSet, checked_card, joined, no_cards, strength, with_card
from arena.solvers.postflop.kernels cimport INDEX_BITS, NO_CARD

import numpy as np


def rank_hands(const uint8_t[:, ::1] hands, boards):
    """A row per five-card board: the hands from the weakest up, then an end marker.

    A hand that the board blocks, or that only pads the row, has strength 0.
    """
    cdef CardSet board, held
    cdef Py_ssize_t row, hand, count = hands.shape[0]
    rankings = np.empty((len(boards), count + 1), np.uint32)
    cdef uint32_t[:, ::1] entries = rankings
    for row, cards in enumerate(boards):
        board = no_cards()
        for card in cards:
            board = with_card(board, checked_card(card))
        for hand in range(count):
            entries[row, hand] = hand
            if hands[hand, 0] != NO_CARD:
                held = with_card(with_card(no_cards(), hands[hand, 0]), hands[hand, 1])
                if not held.bits & board.bits:
                    entries[row, hand] |= <uint32_t>strength(joined(board, held)) << INDEX_BITS
        entries[row, count] = UINT32_MAX
    rankings.sort()
    return rankings
