"""One hand's equity against each hand that an opponent may hold."""

import numpy as np

from libc.stdint cimport uint8_t, uint64_t

from arena.cards.evaluator cimport CardSet, checked_card, no_cards, strength, with_card
from arena.cards.stream cimport draw_card, seed_bits

from arena.cards.card import parse_cards


def equity_by_combo(hole, board, const uint8_t[::1] wanted not None, int runouts, seed):
    """An equity for each of `COMBOS` that is `wanted`: exact from the turn, else sampled."""
    cdef CardSet known = no_cards(), full
    cdef uint64_t seen = 0, dealt, random = seed_bits(seed)
    cdef int[1326] points = [0] * 1326, counts = [0] * 1326
    cdef int high, low, combo, ours, theirs, runout, missing = 5 - len(board)
    if len(hole) != 2 or missing < 0 or len(wanted) != 1326:
        raise ValueError("expected two hole cards, a board and a flag for each combo")
    cdef int one = checked_card(hole[0]), other = checked_card(hole[1])
    for low in parse_cards([*hole, *board]):
        seen |= 1ULL << low
        if low != one and low != other:
            known = with_card(known, low)
    for runout in range(1 if missing == 0 else 52 if missing == 1 else runouts):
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
    return np.asarray(<int[:1326]>&points[0]) / np.maximum(<int[:1326]>&counts[0], 1)
