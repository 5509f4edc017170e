cimport cython
from libc.stdint cimport uint8_t

from arena.solvers.blueprint.cards.card_tables cimport CardTables, View

cdef enum:
    DETAILS = 4
    MEMORIES = 3
    MAX_GROUPS = MEMORIES * 256

cdef struct Hole:
    uint8_t one, other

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
    cdef void prefetch_clusters(self, const BoardRows* board) noexcept nogil
    cdef inline int bucket(self, const BoardRows* board, int street, Hole hole) noexcept nogil
    cdef void fill(
        self, const BoardRows* board, int street, const Hole* holes, int count, int* rows
    ) noexcept nogil
    cdef int group_range(
        self, const uint8_t* cards, int size, int* groups, int* rows
    ) noexcept nogil
    cdef void fill_buckets(self, const BoardRows* board, int street, int* buckets) noexcept nogil
    cdef inline int memory_of(self, int earlier_bucket) noexcept nogil
