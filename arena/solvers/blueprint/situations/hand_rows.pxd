cimport cython
from libc.stdint cimport uint8_t

from arena.solvers.blueprint.cards.card_tables cimport CardTables, View

cdef enum:
    DETAILS = 4
    MEMORIES = 3
    MAX_GROUPS = MEMORIES * 256

# What the hands on one board share, on the flop, turn and river.
cdef struct BoardRows:
    const uint8_t* clusters[3]
    View views[3]
    int kinds[3]
    int textures[3]


@cython.final
cdef class HandRows:
    cdef CardTables tables
    cdef uint8_t of_cluster[3][256]
    cdef readonly int buckets

    cdef void read_board(self, const uint8_t* cards, int size, BoardRows* board) noexcept nogil
    cdef int bucket(self, const BoardRows* board, int street, int one, int other) noexcept nogil
    cdef void fill(
        self, const BoardRows* board, int street, int one, int other, int* rows
    ) noexcept nogil
    cdef int group_range(
        self, const uint8_t* cards, int size, int* groups, int* rows
    ) noexcept nogil
    cdef void fill_buckets(self, const BoardRows* board, int street, int* buckets) noexcept nogil
    cdef int memory_of(self, int earlier_bucket) noexcept nogil
