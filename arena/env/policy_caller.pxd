cimport cython
from libc.stdint cimport uint64_t

from arena.env.encoder cimport Encoder
from arena.env.observation cimport Context
from arena.simulation.decision_timer cimport DecisionTimer
from arena.game.rules cimport Chips, Hand

cdef enum:
    LOOKAHEAD = 6  # how many hands early one is prefetched

cdef struct Decision:
    const Hand* hand
    const Context* context
    uint64_t stream  # the state of the seat's random stream, which a draw moves on
    int slot  # for whoever asks
    # The answer: SAY_NOTHING if the policy failed.
    int said
    Chips total  # of a SAY_BET, and otherwise 0


@cython.final
cdef class PolicyCaller:
    cdef object agent
    cdef Encoder encoder
    cdef DecisionTimer timer
    cdef int number
    cdef double time_limit
    cdef Py_ssize_t batch_size, max_batch

    cdef dict decide(self, Decision* decisions, Py_ssize_t count)
    cdef int decide_batch(self, Decision* decisions, Py_ssize_t count, dict errors) except -1
    cdef void answer(self, Decision* decision, int action, const Chips* offers) noexcept
    cdef object try_alone(self, Decision* decision)
    cdef int decide_alone(self, Decision* decision) except -1
    cdef object weights_for(self, const Decision* decisions, Py_ssize_t count, Chips* offers)
    cdef object call(self, observations, masks)
    cdef void resize_batches(self, Py_ssize_t rows, double seconds) noexcept
