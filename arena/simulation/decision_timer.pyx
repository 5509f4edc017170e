"""Times an agent's decisions, at almost no cost to one that never suspends."""

cimport cython

cdef extern from *:
    """
    #include <time.h>
    #ifndef CLOCK_MONOTONIC_COARSE
    #define CLOCK_MONOTONIC_COARSE CLOCK_MONOTONIC
    #endif
    static int64_t coarse_nanoseconds(void) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
        return now.tv_sec * 1000000000LL + now.tv_nsec;
    }
    """
    int64_t coarse_nanoseconds()

cdef int64_t CLOCK_SLACK = 10_000_000  # the coarse clock's longest tick


@cython.final
cdef class DecisionTimer:
    """Times the agents of one table.

    `heartbeat` is two words that another process may watch: the agent whose code is running (-1
    for none), and a count of entries. `wait_for(timer, agent, decision, pending, seconds)`
    finishes a decision that has suspended.
    """

    def __cinit__(self, int64_t[::1] heartbeat not None, timeout, wait_for):
        if heartbeat.shape[0] < 2:
            raise ValueError("a heartbeat has two words")
        self.heartbeat, self.timeout, self.wait_for = heartbeat, timeout, wait_for
        self.limit = 0 if timeout is None else min(timeout, 1e9) * 1e9

    @cython.boundscheck(False)
    cpdef void enter(self, int agent) noexcept:
        self.heartbeat[0] = agent
        self.heartbeat[1] += 1

    @cython.boundscheck(False)
    cpdef void leave(self) noexcept:
        self.heartbeat[0] = -1

    cpdef void begin(self, int agent) noexcept:
        self.began = coarse_nanoseconds()
        self.enter(agent)

    cdef int check_time(self) except -1:
        """For an agent that held the event loop, and so could not be cancelled."""
        if self.limit and coarse_nanoseconds() - self.began > self.limit + CLOCK_SLACK:
            raise TimeoutError(f"no decision within the time-out of {self.timeout:g} s")
        return 0

    cpdef object finish(self, int agent, decision, pending):
        left = (self.limit - coarse_nanoseconds() + self.began) / 1e9 if self.limit else None
        return self.wait_for(self, agent, decision, pending, left)
