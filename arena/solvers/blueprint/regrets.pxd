from libc.stdint cimport int64_t, uint8_t, uint64_t

from arena.solvers.blueprint.betting_tree cimport BettingTree

cdef enum:
    BATCH = 64  # iterations that a thread takes at a time


cdef class Regrets:
    cdef BettingTree tree
    cdef uint64_t seed
    cdef bint linear, prune, floor
    cdef uint8_t classes[52][52]  # of two hole cards
    cdef object pool
    cdef int64_t used  # floats of the pool
    cdef int64_t taken, stopped  # shared by the threads

    cdef int64_t read_pool(self, archive) except -1
    cdef int64_t take_batch(self, int64_t until) noexcept nogil
    cdef void run_batch(self, int64_t first, int64_t end) noexcept nogil
