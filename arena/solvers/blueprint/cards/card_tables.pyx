# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Tables with a row for each distinct board and a column for each distinct pair of hole cards.

While they are built, an entry is an outlook: `mean << 8 | spread` of the level that the hand
reaches on the river. A level is equity against a random hand, stretched at the top, where the
big pots are decided. Everything is exact or correctly rounded, so all machines agree.
"""

import numpy as np

from libc.math cimport sqrt
from libc.stdint cimport uint16_t
from libc.stdlib cimport qsort

from arena.cards.evaluator cimport (
    CardSet, checked_card, count_bits, no_cards, strength, with_card
)
from arena.cards.sizes cimport COMBO_COUNT
from arena.cards.suit_order cimport order_suits

cdef enum:
    CARD_PAIRS = 52 * 53 // 2
    RIVER_PAIRS = 26 * 27 // 2
    OPPONENTS = 45 * 44 // 2
    KIND_BITS = 9  # hands are sorted as strength << KIND_BITS | kind
    KIND_MASK = (1 << KIND_BITS) - 1

COLUMNS = {3: CARD_PAIRS, 4: CARD_PAIRS, 5: RIVER_PAIRS}  # by the size of the board
IMPOSSIBLE = 0xFFFF  # the outlook of hole cards that clash with the board


cdef CardSet view_board(const uint8_t* board, int size, View* view) noexcept nogil:
    cdef CardSet cards = no_cards()
    cdef uint64_t ranks[4]
    cdef int index, suit
    for index in range(size):
        cards = with_card(cards, board[index])
    for suit in range(4):
        ranks[suit] = cards.bits >> 16 * suit & 0x1FFF
    if size == 5:
        view.suits, view.key = 2, cards.key >> 33 << 13
        for suit in range(4):
            view.suit[suit] = count_bits(ranks[suit]) >= 3
            view.key |= view.suit[suit] * ranks[suit]
    else:
        view.suits, view.key = 4, 0
        order_suits(ranks, view.suit)
        for suit in range(4):
            view.key |= ranks[suit] << 13 * view.suit[suit]
    return cards


cdef inline Py_ssize_t find_key(const uint64_t* keys, Py_ssize_t rows, uint64_t key) noexcept nogil:
    cdef Py_ssize_t row = 0, half
    while rows > 1:
        half = rows >> 1
        row += half if keys[row + half] <= key else 0
        rows -= half
    return row


cdef const uint8_t* find_row(
    const StreetTable* table, const uint8_t* board, int size, View* view
) noexcept nogil:
    view_board(board, size, view)
    return table.buckets + find_key(table.keys, table.rows, view.key) * table.columns


cdef int read_cards(cards, uint8_t* board, int least, int most) except -1:
    """Copy distinct cards and return how many they are."""
    codes = [checked_card(card) for card in cards]
    if not least <= len(set(codes)) == len(codes) <= most:
        raise ValueError(f"expected {least} to {most} distinct cards")
    for index, code in enumerate(codes):
        board[index] = code
    return len(codes)


cdef int list_unseen(CardSet cards, int* unseen) noexcept nogil:
    cdef int card, count = 0
    for card in range(52):
        if not cards.bits & with_card(no_cards(), card).bits:
            unseen[count] = card
            count += 1
    return count


def next_boards(cards):
    """The keys of the boards that one more card makes, each with such a card."""
    cdef uint8_t board[5]
    cdef View view
    cdef int card, size = read_cards(cards, board, 0, 4)
    found = {}
    for card in range(52):
        if card not in cards:
            board[size] = card
            view_board(board, size + 1, &view)
            found[view.key] = card
    return found


def column_of(hole, cards):
    """Where two hole cards are in a board's row."""
    cdef uint8_t board[5]
    cdef View view
    view_board(board, read_cards(cards, board, 3, 5), &view)
    return column(&view, checked_card(hole[0]), checked_card(hole[1]))


cdef int compare(const void* one, const void* other) noexcept nogil:
    return (<int*>one)[0] - (<int*>other)[0]


def river_outlooks(cards):
    """The row of a five-card board: each hand against the 990 that do not share its cards."""
    cdef uint8_t board[5]
    cdef View view
    cdef int unseen[52]
    cdef int[26] copies = [0] * 26, passed_with = [0] * 26
    cdef int[RIVER_PAIRS] combos, order, ones, others, points
    cdef int first, second, one, other, kind, start = 0, end, count = 0, passed = 0
    cdef CardSet shared = view_board(board, read_cards(cards, board, 5, 5), &view)
    cdef uint16_t[::1] row = np.full(RIVER_PAIRS, IMPOSSIBLE, np.uint16)
    for kind in range(RIVER_PAIRS):
        combos[kind] = 0
    for first in range(list_unseen(shared, unseen)):
        one = label(&view, unseen[first])
        copies[one] += 1
        for second in range(first):
            other = label(&view, unseen[second])
            kind = pair(one, other)
            if not combos[kind]:
                ones[kind], others[kind] = one, other
                order[count] = kind | strength(
                    with_card(with_card(shared, unseen[first]), unseen[second])
                ) << KIND_BITS
                count += 1
            combos[kind] += 1
    qsort(order, count, sizeof(int), compare)
    # Sweep upwards. A win counts both before and after a hand's tied group, a tie only after.
    while start < count:
        end = start
        while end < count and order[end] >> KIND_BITS == order[start] >> KIND_BITS:
            kind = order[end] & KIND_MASK
            points[kind] = passed - passed_with[ones[kind]] - passed_with[others[kind]]
            end += 1
        for first in range(start, end):
            kind = order[first] & KIND_MASK
            one, other = ones[kind], others[kind]
            passed += combos[kind]
            passed_with[one] += copies[other] - (one == other)
            if one != other:
                passed_with[other] += copies[one]
        for first in range(start, end):
            kind = order[first] & KIND_MASK
            points[kind] += passed - passed_with[ones[kind]] - passed_with[others[kind]] + 1
            row[kind] = <int>(255.5 - 255 * sqrt(1 - points[kind] / (2.0 * OPPONENTS))) << 8
        start = end
    return row


def average_outlooks(cards, const uint64_t[::1] next_keys, const uint16_t[:, ::1] next_table):
    """The row of a flop or turn, from the next street's table."""
    cdef uint8_t board[5]
    cdef View view, next_view
    cdef int[52] unseen, labels
    cdef int[COMBO_COUNT] sums, squares
    cdef int size = read_cards(cards, board, 3, 4), first, second, dealt, combo, level, spread
    cdef int count = list_unseen(view_board(board, size, &view), unseen)
    cdef double mean
    cdef const uint16_t* outlooks
    cdef uint16_t[::1] row = np.full(CARD_PAIRS, IMPOSSIBLE, np.uint16)
    if not 0 < len(next_keys) == len(next_table) or next_table.shape[1] != COLUMNS[size + 1]:
        raise ValueError("not the next street's table")
    for combo in range(COMBO_COUNT):
        sums[combo] = squares[combo] = 0
    for dealt in range(count):
        board[size] = unseen[dealt]
        view_board(board, size + 1, &next_view)
        outlooks = &next_table[find_key(&next_keys[0], len(next_keys), next_view.key), 0]
        combo = 0
        for first in range(count):
            labels[first] = label(&next_view, unseen[first])
            for second in range(first):
                if first != dealt and second != dealt:
                    level = outlooks[pair(labels[first], labels[second])]
                    level, spread = level >> 8, level & 255
                    sums[combo] += level
                    squares[combo] += level * level + spread * spread
                combo += 1
    combo = 0
    for first in range(count):
        for second in range(first):
            mean = sums[combo] / (count - 2.0)
            spread = <int>(sqrt(max(0.0, squares[combo] / (count - 2.0) - mean * mean)) + 0.5)
            row[column(&view, unseen[first], unseen[second])] = <int>(mean + 0.5) << 8 | spread
            combo += 1
    return row


cdef class CardTables:
    """Looks hands up in the finished tables: a (keys, table) for the flop, turn and river."""

    def __cinit__(self, streets):
        cdef const uint64_t[::1] keys
        cdef const uint8_t[:, ::1] table
        self.arrays = []
        for street in range(3):
            keys, table = streets[street]
            if not 0 < len(keys) == len(table) or table.shape[1] != COLUMNS[street + 3]:
                raise ValueError("a card table has the wrong shape")
            self.arrays += [keys, table]
            self.street[street] = StreetTable(&keys[0], &table[0, 0], len(keys), table.shape[1])

    def of_hand(self, hole, cards):
        cdef uint8_t board[5]
        cdef View view
        cdef int size = read_cards(cards, board, 3, 5)
        cdef const uint8_t* row = find_row(&self.street[size - 3], board, size, &view)
        return row[column(&view, checked_card(hole[0]), checked_card(hole[1]))]

    def of_range(self, cards):
        cdef uint8_t board[5]
        cdef View view
        cdef int high, low, size = read_cards(cards, board, 3, 5)
        cdef const uint8_t* row = find_row(&self.street[size - 3], board, size, &view)
        found = np.empty(COMBO_COUNT, np.uint8)
        cdef uint8_t[::1] entries = found
        for high in range(52):
            for low in range(high):
                entries[high * (high - 1) // 2 + low] = row[column(&view, high, low)]
        return found
