# cython: boundscheck=False, wraparound=False
"""Counts which starting hands beat which on one board, for all pairs of hands at once."""

from libc.stdint cimport int16_t, int64_t, uint8_t
from libc.stdlib cimport qsort
from libc.string cimport memset

from arena.cards.evaluator cimport CardSet, count_bits, joined, strength, tables
from arena.cards.shuffles cimport card_set
from arena.cards.sizes cimport CLASS_COUNT, COMBO_COUNT

from arena.cards.ranges import COMBO_CLASSES, COMBOS
from arena.errors import InputError

cdef enum:
    PADDED = 176  # a whole number of vectors
    COMBO_BITS = 11  # hands are sorted as strength << COMBO_BITS | combo
    COMBO_MASK = (1 << COMBO_BITS) - 1

cdef uint8_t[COMBO_COUNT] HIGH = [high for high, _ in COMBOS]
cdef uint8_t[COMBO_COUNT] LOW = [low for _, low in COMBOS]
cdef uint8_t[COMBO_COUNT] CLASS = list(COMBO_CLASSES)


cdef int rising(const void* one, const void* other) noexcept nogil:
    return (<int*>one)[0] - (<int*>other)[0]


def add_wins(board, int64_t weight, int64_t[:, ::1] wins not None):
    """Add `weight` to wins[a, b] for each way that a hand of class a beats one of class b."""
    cdef CardSet shared = card_set(board), hand
    if count_bits(shared.bits) != 5 or not wins.shape[0] == wins.shape[1] == CLASS_COUNT:
        raise InputError("this needs five board cards and a table of 169 x 169")
    cdef int[COMBO_COUNT] ranked
    cdef int combo, place, cell, row, count = 0, passed = 0
    for combo in range(COMBO_COUNT):
        hand = joined(tables.card[HIGH[combo]], tables.card[LOW[combo]])
        if not hand.bits & shared.bits:
            ranked[count] = strength(joined(hand, shared)) << COMBO_BITS | combo
            count += 1
    qsort(ranked, count, sizeof(int), rising)
    # Walk from weak to strong, counting the weaker hands by class, and by card to remove clashes.
    cdef int16_t weaker[PADDED]
    cdef int16_t weaker_with[52][PADDED]
    cdef int16_t beaten[CLASS_COUNT][PADDED]
    memset(weaker, 0, sizeof(weaker))
    memset(weaker_with, 0, sizeof(weaker_with))
    memset(beaten, 0, sizeof(beaten))
    cdef int high, low
    for place in range(count):
        while ranked[passed] >> COMBO_BITS < ranked[place] >> COMBO_BITS:
            combo = ranked[passed] & COMBO_MASK
            weaker[CLASS[combo]] += 1
            weaker_with[HIGH[combo]][CLASS[combo]] += 1
            weaker_with[LOW[combo]][CLASS[combo]] += 1
            passed += 1
        combo = ranked[place] & COMBO_MASK
        row, high, low = CLASS[combo], HIGH[combo], LOW[combo]
        for cell in range(PADDED):
            beaten[row][cell] += weaker[cell] - weaker_with[high][cell] - weaker_with[low][cell]
    for row in range(CLASS_COUNT):
        for cell in range(CLASS_COUNT):
            wins[row, cell] += weight * beaten[row][cell]
