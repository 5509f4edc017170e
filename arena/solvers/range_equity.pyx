"""One hand's equity against each hand that an opponent may hold."""

import numpy as np

cimport cython
from libc.stdint cimport uint8_t, uint64_t

from arena.cards.evaluator cimport CardSet, checked_card, no_cards, strength, with_card
from arena.cards.sizes cimport COMBO_COUNT
from arena.cards.stream cimport draw_card, seed_bits

from arena.cards.card import parse_cards


@cython.boundscheck(False)
@cython.wraparound(False)
def equity_by_combo(hole, board, const uint8_t[::1] wanted not None, int runouts, seed):
    """An equity for each of `COMBOS` that is `wanted`: exact from the turn, else sampled."""
    cdef CardSet known = no_cards(), full
    cdef uint64_t seen = 0, dealt, random = seed_bits(seed)
    cdef int[::1] points = np.zeros(COMBO_COUNT, np.intc), counts = np.zeros(COMBO_COUNT, np.intc)
    cdef int high, low, combo, ours, theirs, runout, missing = 5 - len(board)
    if len(hole) != 2 or missing < 0 or len(wanted) != COMBO_COUNT:
        raise ValueError("expected two hole cards, a board and a flag for each combo")
    cdef int one = checked_card(hole[0]), other = checked_card(hole[1])
    for low in parse_cards([*hole, *board]):
        seen |= 1ULL << low
        if low != one and low != other:
            known = with_card(known, low)
    if missing == 0:
        runouts = 1
    elif missing == 1:
        runouts = 52  # each card in turn is the river
    for runout in range(runouts):
        full, dealt = known, seen
        if missing == 1:
            if seen >> runout & 1:
                continue
            full, dealt = with_card(full, runout), seen | 1ULL << runout
        else:
            for _ in range(missing):
                full = with_card(full, draw_card(&random, &dealt))
        ours = strength(with_card(with_card(full, one), other))
        for high in range(52):
            for low in range(0 if dealt >> high & 1 else high):
                combo = high * (high - 1) // 2 + low
                if wanted[combo] and not dealt >> low & 1:
                    theirs = strength(with_card(with_card(full, high), low))
                    points[combo] += (ours > theirs) + (ours >= theirs)
                    counts[combo] += 2
    return np.asarray(points) / np.maximum(counts, 1)
