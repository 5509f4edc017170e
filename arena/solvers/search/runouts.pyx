"""Every hand's standing on the river, over many ways to complete a board.

Combos that differ only in suits that cannot make a flush are of one kind, and are ranked once.
"""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport int16_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from arena.cards.cpu_dispatch cimport void_for_each_cpu
from arena.cards.evaluator cimport (
    CATEGORY_SHIFT, CardSet, checked_card, count_bits, joined, lowest_bit, no_cards, strength,
    with_card,
)
from arena.cards.sizes cimport COMBO_COUNT
from arena.solvers.search.vectors cimport (
    BUCKETS, Vector, data_of, filled, plus, vectors_in,
)

import numpy as np

cdef enum:
    CATEGORIES = 9
    STRENGTHS = CATEGORIES << CATEGORY_SHIFT
    LEVELS = 256  # more than the distinct strengths on any board
    HOLDINGS = 1081  # the combos beside five cards
    FACES = 65  # a card, or a rank whose suit does not matter

cdef struct Standing:  # of one kind on one whole board
    uint8_t level  # the distinct strengths are numbered upwards
    uint8_t size  # the combos that do not clash with the board


@cython.final
cdef class Runouts:
    cdef Standing* standings  # by board and kind
    cdef float* percentiles  # by board and level
    cdef int boards, kinds
    cdef int16_t kind_of[COMBO_COUNT]
    cdef CardSet examples[COMBO_COUNT]
    cdef uint8_t sizes[COMBO_COUNT]
    cdef uint8_t holding[52][COMBO_COUNT]  # by card and kind: the combos that have it
    cdef uint64_t seen[STRENGTHS >> 6]  # a bit for each strength on a board; `rank` clears it again

    def __cinit__(self, boards, int shown):
        cdef int index, card, count = len(boards)
        cdef uint8_t* cards = <uint8_t*>data_of(boards, 5 * <Py_ssize_t>count)
        cdef CardSet board
        for index in range(count):
            board = no_cards()
            for card in cards[5 * index:5 * index + 5]:
                board = with_card(board, checked_card(card))
            if count_bits(board.bits) != 5 or shown not in (0, 3, 4, 5):
                raise ValueError("a run-out is five distinct cards")
            if cards[5 * index:5 * index + shown] != cards[:shown]:
                raise ValueError("the run-outs must start with the same cards")
        if count:
            self.sort_into_kinds(cards, shown)
        self.standings = <Standing*>PyMem_Malloc(sizeof(Standing) * count * self.kinds)
        self.percentiles = <float*>PyMem_Malloc(sizeof(float) * count * LEVELS)
        if not self.standings or not self.percentiles:
            raise MemoryError
        for index in range(count):
            rank(self, index, &cards[5 * index], shown)
        self.boards = count

    def __dealloc__(self):
        PyMem_Free(self.standings)
        PyMem_Free(self.percentiles)

    cdef void sort_into_kinds(self, const uint8_t* board, int shown) noexcept:
        cdef int16_t[FACES][FACES] known
        cdef int[4] suited = [5 - shown, 5 - shown, 5 - shown, 5 - shown]  # at most, by the river
        cdef uint64_t dead = 0
        cdef int high, low, one, other, needed, kind, combo = -1
        memset(known, -1, sizeof(known))
        for high in board[:shown]:
            suited[high & 3] += 1
            dead |= 1ULL << high
        for high in range(52):
            for low in range(high):
                combo += 1
                self.kind_of[combo] = -1
                if (dead >> high | dead >> low) & 1:
                    continue
                needed = 3 if high & 3 == low & 3 else 4
                one = high if suited[high & 3] >= needed else 52 + (high >> 2)
                other = low if suited[low & 3] >= needed else 52 + (low >> 2)
                kind = known[one][other]
                if kind < 0:
                    kind = known[one][other] = known[other][one] = self.kinds
                    self.examples[kind] = with_card(with_card(no_cards(), high), low)
                    self.kinds += 1
                self.kind_of[combo] = kind
                self.sizes[kind] += 1
                self.holding[high][kind] += 1
                self.holding[low][kind] += 1

    def kinds_by_combo(self):
        return np.frombuffer((<char*>self.kind_of)[:sizeof(self.kind_of)], np.int16)

    def moments(self):
        sums = np.zeros((3, self.kinds))
        cdef double* cells = <double*>data_of(sums, 3 * self.kinds * sizeof(double))
        add_moments(self, cells, &cells[self.kinds], &cells[2 * self.kinds])
        return sums

    def compare(self, buckets, percentiles):
        cdef uint8_t* bucket_of = <uint8_t*>data_of(buckets, self.kinds)
        cdef float* edges = <float*>data_of(percentiles, (BUCKETS - 1) * sizeof(float))
        counts = np.zeros((2, BUCKETS, BUCKETS), np.float32)
        count_wins(self, bucket_of, edges, vectors_in(counts, 2 * BUCKETS))
        return counts


cdef void_for_each_cpu rank(
    Runouts runouts, size_t number, const uint8_t* cards, int shown
) noexcept:
    cdef CardSet board = no_cards()
    cdef uint8_t[COMBO_COUNT] sizes
    cdef int[COMBO_COUNT] strengths
    cdef uint64_t* seen = runouts.seen
    cdef uint64_t[CATEGORIES] words  # a bit for each word of `seen` that is in use
    cdef uint8_t[STRENGTHS] level_of
    cdef int[LEVELS] counts
    cdef float* percentiles = &runouts.percentiles[number * LEVELS]
    cdef Standing* standings = &runouts.standings[number * runouts.kinds]
    cdef int index, other, kind, high, low, word, level, kinds = runouts.kinds, levels = 0
    memcpy(sizes, runouts.sizes, kinds)
    for index in range(5):
        board = with_card(board, cards[index])
    for index in range(shown, 5):
        for kind in range(kinds):
            sizes[kind] -= runouts.holding[cards[index]][kind]
        for other in range(shown, index):  # a combo of two new cards was taken off twice
            high, low = max(cards[index], cards[other]), min(cards[index], cards[other])
            sizes[runouts.kind_of[high * (high - 1) // 2 + low]] += 1
    memset(words, 0, sizeof(words))
    for kind in range(kinds):  # in a loop of their own, cache misses overlap
        # The example itself may clash, but then only in a suit that does not matter.
        strengths[kind] = strength(joined(board, runouts.examples[kind])) if sizes[kind] else 0
    for word in strengths[:kinds]:
        seen[word >> 6] |= 1ULL << (word & 63)
        words[word >> CATEGORY_SHIFT] |= 1ULL << (word >> 6 & 63)
    for index in range(CATEGORIES):
        while words[index]:
            word = 64 * index + lowest_bit(words[index])
            words[index] &= words[index] - 1
            while seen[word]:
                level_of[64 * word + lowest_bit(seen[word])] = levels
                seen[word] &= seen[word] - 1
                counts[levels] = 0
                levels += 1
    for kind in range(kinds):
        standings[kind] = Standing(level_of[strengths[kind]], sizes[kind])
        counts[standings[kind].level] += sizes[kind]
    cdef int below = 0
    for level in range(levels):
        percentiles[level] = (2 * below + counts[level]) * <float>(0.5 / HOLDINGS)
        below += counts[level]


cdef void_for_each_cpu add_moments(
    Runouts runouts, double* sizes, double* sums, double* squares
) noexcept:
    cdef const Standing* at = runouts.standings
    cdef const float* percentile_of = runouts.percentiles
    cdef float[COMBO_COUNT] percentiles
    cdef float size
    cdef int kind, kinds = runouts.kinds
    for _ in range(runouts.boards):
        for kind in range(kinds):  # apart, so that the sums can use vector instructions
            percentiles[kind] = percentile_of[at[kind].level]
        for kind in range(kinds):
            size = at[kind].size
            sizes[kind] += size
            sums[kind] += size * percentiles[kind]
            squares[kind] += size * percentiles[kind] * percentiles[kind]
        at += kinds
        percentile_of += LEVELS


cdef void_for_each_cpu count_wins(
    Runouts runouts, const uint8_t* bucket_of, const float* edges, Vector* wins
) noexcept:
    cdef Vector* arrivals = wins + BUCKETS
    cdef Vector[LEVELS] holders
    cdef uint32_t[LEVELS] present  # by level: a bit for each bucket that has it
    cdef const float* percentile_of = runouts.percentiles
    cdef Vector below, beaten
    cdef Standing* at = runouts.standings
    cdef float size
    cdef int kind, level, top, bucket, final
    memset(holders, 0, sizeof(holders))
    memset(present, 0, sizeof(present))
    for _ in range(runouts.boards):
        top, final, below = 0, 0, filled(0)
        for kind in range(runouts.kinds):
            level, bucket = at[kind].level, bucket_of[kind] % BUCKETS
            holders[level].at[bucket] += at[kind].size
            present[level] |= <uint32_t>1 << bucket
            top = max(top, level)
        for level in range(top + 1):
            while final < BUCKETS - 1 and percentile_of[level] > edges[final]:
                final += 1
            beaten = plus(below, holders[level], 0.5)
            below = plus(below, holders[level], 1)
            while present[level]:
                bucket = lowest_bit(present[level])
                present[level] &= present[level] - 1
                size, holders[level].at[bucket] = holders[level].at[bucket], 0
                arrivals[final].at[bucket] += size
                wins[bucket] = plus(wins[bucket], beaten, size)
        at += runouts.kinds
        percentile_of += LEVELS
