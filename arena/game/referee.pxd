cimport cython
from libc.stdint cimport int64_t

cdef object SUSPENDED


@cython.final
cdef class Referee:
    cdef int64_t[::1] heartbeat
    cdef int64_t limit, began
    cdef object timeout, wait_for
    cdef object decision, pending  # a suspended `act`, and what it is waiting on

    cpdef enter(self, int agent)
    cpdef leave(self)
    cdef object ask(self, int agent, act, hand_id, view)
