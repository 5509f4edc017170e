cimport cython
from libc.stdint cimport int64_t


@cython.final
cdef class DecisionTimer:
    cdef int64_t[::1] heartbeat
    cdef int64_t limit, began
    cdef object timeout, wait_for

    cpdef void enter(self, int agent) noexcept
    cpdef void leave(self) noexcept
    cpdef void begin(self, int agent) noexcept
    cdef int check_time(self) except -1
    cpdef object finish(self, int agent, decision, pending)
