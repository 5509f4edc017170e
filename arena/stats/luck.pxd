cimport cython
from libc.stdint cimport uint8_t, uint64_t

from arena.game.rules cimport MAX_SEATS, Hand, Move, Seats

# Up to 64 ways for one street's board to run out, one bit each.
cdef struct Runouts:
    int count  # 0 until they are drawn
    uint8_t board[5]
    uint64_t holds[MAX_SEATS][MAX_SEATS]  # where the first seat is not beaten by the second

cdef void measure_unseen(const Hand* hand, double* luck) noexcept nogil


@cython.final
cdef class Luck:
    cdef uint64_t seed
    cdef int seats
    cdef uint8_t hole[MAX_SEATS][2]
    cdef Runouts runouts[4]
    # Of the last hand measured: the chips that the hole cards, flop, turn and river gave each seat.
    cdef double by_deal[4][MAX_SEATS]

    cdef bint measure(
        self, const Hand* hand, const Move* moves, int count, uint64_t seed
    ) noexcept nogil
    cdef Runouts* runouts_of(self, const Hand* hand, int street) noexcept nogil
    cdef void add_shares(
        self, const Hand* hand, int street, double weight, double* chips
    ) noexcept nogil
