"""Every combo's standing on the river, over many ways to complete a board."""

from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from arena.cards.evaluator cimport (
    CATEGORY_SHIFT, CardSet, checked_card, count_bits, joined, lowest_bit, no_cards, strength,
    with_card,
)
from arena.solvers.search.vectors cimport (
    BUCKETS, COMBOS, Vector, data_of, filled, plus, vectors_in,
)

import numpy as np

from arena.cards import ranges

cdef enum:
    STRENGTHS = 9 << CATEGORY_SHIFT
    WORDS = STRENGTHS >> 6
    LEVELS = 256  # more than the distinct strengths on any board; level 0 is for clashes
    HOLDINGS = 1081  # the combos beside five cards

cdef struct Standings:  # on one whole board
    uint8_t levels[COMBOS]
    float percentiles[LEVELS]  # 0 for a level that is not in use

cdef CardSet[COMBOS] HOLES
for place, (high, low) in enumerate(ranges.COMBOS):
    HOLES[place] = with_card(with_card(no_cards(), high), low)


cdef void rank_combos(CardSet board, uint8_t* levels, float* percentiles) noexcept:
    """Number the distinct strengths from 1, and give each the share of combos that it beats."""
    cdef uint64_t[WORDS] seen
    cdef uint8_t[STRENGTHS] level_of
    cdef int[COMBOS] strengths
    cdef int[LEVELS] counts
    cdef int combo, word, level, below = 0, last = 0
    memset(seen, 0, sizeof(seen))
    memset(counts, 0, sizeof(counts))
    for combo in range(COMBOS):
        word = 0 if board.bits & HOLES[combo].bits else strength(joined(board, HOLES[combo]))
        strengths[combo] = word
        if not seen[word >> 6] >> (word & 63) & 1:
            seen[word >> 6] |= 1ULL << (word & 63)
    for word in range(WORDS):
        while seen[word]:
            level_of[64 * word + lowest_bit(seen[word])] = last
            seen[word] &= seen[word] - 1
            last += 1
    for combo in range(COMBOS):
        levels[combo] = level_of[strengths[combo]]
        counts[levels[combo]] += 1
    for level in range(1, last):
        percentiles[level] = (below + 0.5 * counts[level]) / HOLDINGS
        below += counts[level]


cdef class Runouts:
    cdef Standings* boards
    cdef int count

    def __cinit__(self, boards):
        cdef CardSet board
        cdef int index, card, count = len(boards)
        cdef uint8_t* cards = <uint8_t*>data_of(boards, 5 * <Py_ssize_t>count)
        self.boards = <Standings*>PyMem_Calloc(count, sizeof(Standings))
        if not self.boards:
            raise MemoryError
        for index in range(count):
            board = no_cards()
            for card in cards[5 * index:5 * index + 5]:
                board = with_card(board, checked_card(card))
            if count_bits(board.bits) != 5:
                raise ValueError("a run-out is five distinct cards")
            rank_combos(board, self.boards[index].levels, self.boards[index].percentiles)
        self.count = count

    def __dealloc__(self):
        PyMem_Free(self.boards)

    def moments(self):
        """By combo: the boards that it fits, and the sums of its percentiles and their squares."""
        cdef float[COMBOS][4] cells
        cdef float[LEVELS][4] powers
        cdef float share
        cdef Standings* at
        cdef int index, level, combo, power
        memset(cells, 0, sizeof(cells))
        for index in range(self.count):
            at = &self.boards[index]
            for level in range(LEVELS):
                share = at.percentiles[level]
                powers[level][:] = [level > 0, share, share * share, 0]
            for combo in range(COMBOS):
                level = at.levels[combo]
                for power in range(4):
                    cells[combo][power] += powers[level][power]
        return np.frombuffer((<char*>cells)[:sizeof(cells)], np.float32).reshape(-1, 4).T[:3]

    def compare(self, buckets, percentiles):
        """Count showdowns won, as [winner, loser], and arrivals, as [river bucket, bucket].

        `percentiles` are those that part the river's buckets.
        """
        cdef uint8_t* bucket_of = <uint8_t*>data_of(buckets, COMBOS)
        cdef float* edges = <float*>data_of(percentiles, (BUCKETS - 1) * sizeof(float))
        counts = np.zeros((2, BUCKETS, BUCKETS), np.float32)
        cdef Vector* wins = vectors_in(counts, 2 * BUCKETS)
        cdef Vector* arrivals = wins + BUCKETS
        cdef Vector[LEVELS] holders
        cdef Vector beaten
        cdef Standings* at
        cdef int index, combo, level, bucket, on_river
        memset(holders, 0, sizeof(holders))
        for index in range(self.count):
            at = &self.boards[index]
            for combo in range(COMBOS):
                holders[at.levels[combo]].at[bucket_of[combo] % BUCKETS] += 1
            beaten, level, on_river = filled(0), 1, 0
            while at.percentiles[level]:
                while on_river < BUCKETS - 1 and at.percentiles[level] > edges[on_river]:
                    on_river += 1
                arrivals[on_river] = plus(arrivals[on_river], holders[level], 1)
                beaten = plus(beaten, holders[level], 0.5)
                for bucket in range(BUCKETS):
                    if holders[level].at[bucket]:
                        wins[bucket] = plus(wins[bucket], beaten, holders[level].at[bucket])
                beaten = plus(beaten, holders[level], 0.5)
                holders[level] = filled(0)
                level += 1
        return counts
