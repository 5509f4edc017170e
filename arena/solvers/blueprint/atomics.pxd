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
