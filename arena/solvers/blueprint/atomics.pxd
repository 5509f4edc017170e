# What the threads of a training run share without locks.

from libc.stdint cimport int64_t

cdef extern from *:
    int64_t fetch_add "__sync_fetch_and_add"(int64_t*, int64_t) noexcept nogil
    bint swap_if "__sync_bool_compare_and_swap"(int64_t*, int64_t, int64_t) noexcept nogil
    int64_t load "__atomic_load_n"(int64_t*, int) noexcept nogil
    const int RELAXED "__ATOMIC_RELAXED"

cdef enum:  # in place of a block's start in the pool
    UNVISITED = -1
    CLAIMED = -2

cdef enum:
    BATCH = 64  # iterations that a thread takes at a time

cdef struct Counter:
    int64_t taken, stopped


cdef inline int64_t take_batch(Counter* counter, int64_t until) noexcept nogil:
    """The first of the next `BATCH` iterations, or -1 if the run is over. `until` may cut them."""
    cdef int64_t first = load(&counter.taken, RELAXED)
    while first < until and not load(&counter.stopped, RELAXED):
        if swap_if(&counter.taken, first, min(first + BATCH, until)):
            return first
        first = load(&counter.taken, RELAXED)
    return -1
