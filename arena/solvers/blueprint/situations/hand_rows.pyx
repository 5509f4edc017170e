# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Which row of a strategy a hand plays after the flop, at four levels of detail.

Detail 0 is the hand's bucket, as in abstraction 1. Detail 1 adds the kind of board, detail 2 its
high card or what its last card changed, and detail 3 what the hand was on the street before. The
rows of each detail are those of the one before, repeated, so a strategy is refined by tiling it.
"""

cimport cython

from arena.cards.evaluator cimport count_bits
from arena.cards.sizes cimport COMBO_COUNT
from arena.solvers.blueprint.cards.card_tables cimport column, find_row, label, pair
from arena.solvers.blueprint.prefetch cimport prefetch

cdef enum:
    KINDS = 6
    TEXTURES = 4 * KINDS
    TEN = 8
    JACK = 9
    KING = 11
    ACE = 12
    CACHE_LINE = 64  # bytes

cdef enum:  # the last two kinds of flop; the first four are by straight draws and flush draws
    PAIRED_FLOP = 4, ONE_SUIT_FLOP

cdef enum:  # what the turn or the river changed
    LOW_BOARD, HIGH_BOARD, NEW_TOP_CARD, NEW_DANGER

cdef enum:
    OTHER_CARDS, HIGH_CARDS, POCKET_PAIR

ROWS_PER_BUCKET = (1, KINDS, TEXTURES, TEXTURES * MEMORIES)

cdef struct Shape:
    int suited  # the most cards of one suit
    int connected  # the most ranks within one straight
    int repeats  # cards whose rank was already there
    int top


cdef Shape shape_of(const uint8_t* cards, int size) noexcept nogil:
    cdef Shape shape = Shape(0, 0, 0, 0)
    cdef int[4] suits = [0, 0, 0, 0]
    cdef int index, card, low, ranks = 0
    for index in range(size):
        card = cards[index]
        suits[card & 3] += 1
        ranks |= 2 << (card >> 2)
        shape.suited = max(shape.suited, suits[card & 3])
        shape.top = max(shape.top, card >> 2)
    shape.repeats = size - count_bits(ranks)
    if shape.top == ACE:
        ranks |= 1  # it also plays below the deuce
    for low in range(10):
        shape.connected = max(shape.connected, count_bits(ranks >> low & 0b11111))
    return shape


cdef inline int flop_kind(Shape flop) noexcept nogil:
    if flop.suited == 3:
        return ONE_SUIT_FLOP
    if flop.repeats:
        return PAIRED_FLOP
    return 2 * (flop.connected == 3) + (flop.suited == 2)


cdef inline int danger(Shape shape) noexcept nogil:
    """2 if one hole card can make a straight or a flush, 1 if two can make a flush."""
    if max(shape.suited, shape.connected) >= 4:
        return 2
    return 1 if shape.suited == 3 else 0


cdef inline int last_card(Shape before, Shape now) noexcept nogil:
    if danger(now) > danger(before) or now.repeats > before.repeats:
        return NEW_DANGER
    if now.top > before.top:
        return NEW_TOP_CARD
    return HIGH_BOARD if now.top >= KING else LOW_BOARD


cdef inline int preflop_memory(int one, int other) noexcept nogil:
    """A pair, an ace or two high cards, or anything else."""
    cdef int high = max(one, other) >> 2, low = min(one, other) >> 2
    if high == low:
        return POCKET_PAIR
    return HIGH_CARDS if high == ACE or low >= TEN else OTHER_CARDS


@cython.final
cdef class HandRows:
    def __cinit__(self, buckets):
        self.tables, self.buckets = <CardTables?>buckets.tables, buckets.count
        self.of_cluster = buckets.of_cluster.tolist()
        if self.tables is None or not buckets.of_cluster.max() < self.buckets <= 256:
            raise ValueError("these buckets have no tables, or too many values")

    cdef void read_board(self, const uint8_t* cards, int size, BoardRows* board) noexcept nogil:
        cdef Shape before, now = shape_of(cards, 3)
        cdef int index, variant = (now.top >= JACK) + (now.top >= KING) + (now.top == ACE)
        board.kinds[0] = flop_kind(now)
        for index in range(size - 2):
            if index:
                before, now = now, shape_of(cards, index + 3)
                board.kinds[index] = 2 * danger(now) + (now.repeats > 0)
                variant = last_card(before, now)
            board.textures[index] = board.kinds[index] + KINDS * variant
            board.clusters[index] = find_row(
                &self.tables.street[index], cards, index + 3, &board.views[index]
            )

    cdef void prefetch_clusters(self, const BoardRows* board) noexcept nogil:
        """Ask for all that `fill` may read, ahead of a call with many hands."""
        cdef int index, line
        for index in range(3):
            for line in range(self.tables.street[index].columns // CACHE_LINE + 1):
                prefetch(board.clusters[index] + CACHE_LINE * line)

    cdef inline int bucket(self, const BoardRows* board, int street, Hole hole) noexcept nogil:
        cdef int place = column(&board.views[street - 1], hole.one, hole.other)
        return self.of_cluster[street - 1][board.clusters[street - 1][place]]

    cdef void fill(
        self, const BoardRows* board, int street, const Hole* holes, int count, int* rows
    ) noexcept nogil:
        """For each hand in turn its row at each detail, on a street from 1 (the flop) to 3."""
        cdef int index, memory
        for index in range(count):  # a short loop, so that the reads from memory overlap
            rows[DETAILS * index] = self.bucket(board, street, holes[index])
        for index in range(count):
            if street > 1:
                memory = self.memory_of(self.bucket(board, street - 1, holes[index]))
            else:
                memory = preflop_memory(holes[index].one, holes[index].other)
            rows[1] = rows[0] + self.buckets * board.kinds[street - 1]
            rows[2] = rows[0] + self.buckets * board.textures[street - 1]
            rows[3] = rows[2] + self.buckets * TEXTURES * memory
            rows += DETAILS

    cdef int group_range(
        self, const uint8_t* cards, int size, int* groups, int* rows
    ) noexcept nogil:
        """Sort `COMBOS` into groups that share their finest row, and return how many there are.

        `groups` gets each combo's group, and `rows` each group's row. The group of a combo that
        clashes with the board is arbitrary.
        """
        cdef int[COMBO_COUNT] earlier
        cdef int[256] memory_of
        cdef BoardRows board
        cdef int high, low, bucket, memory, combo = 0, street = size - 2
        self.read_board(cards, size, &board)
        self.fill_buckets(&board, street, groups)
        if street > 1:
            self.fill_buckets(&board, street - 1, earlier)
            for bucket in range(self.buckets):
                memory_of[bucket] = self.memory_of(bucket)
        for high in range(52):
            for low in range(high):
                memory = memory_of[earlier[combo]] if street > 1 else preflop_memory(high, low)
                groups[combo] += self.buckets * memory
                combo += 1
        for memory in range(MEMORIES):
            for bucket in range(self.buckets):
                rows[bucket + self.buckets * memory] = bucket + self.buckets * (
                    board.textures[street - 1] + TEXTURES * memory
                )
        return MEMORIES * self.buckets

    cdef void fill_buckets(self, const BoardRows* board, int street, int* buckets) noexcept nogil:
        """`bucket` for each of `COMBOS`."""
        cdef const uint8_t* clusters = board.clusters[street - 1]
        cdef const uint8_t* of_cluster = self.of_cluster[street - 1]
        cdef int[52] labels
        cdef int high, low, combo = 0
        for high in range(52):
            labels[high] = label(&board.views[street - 1], high)
            for low in range(high):
                buckets[combo] = of_cluster[clusters[pair(labels[high], labels[low])]]
                combo += 1

    cdef inline int memory_of(self, int earlier_bucket) noexcept nogil:
        return MEMORIES * earlier_bucket // self.buckets
