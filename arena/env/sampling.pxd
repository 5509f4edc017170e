from libc.math cimport INFINITY, fabs
from libc.stdint cimport uint64_t

from arena.cards.stream cimport next_below
from arena.env.encoder cimport MAX_ACTIONS
from arena.game.rules cimport Chips

cdef enum:  # what can be wrong with a row of weights
    NOT_FINITE = -1, NEGATIVE = -2, NO_WEIGHT = -3

cdef enum:
    TOO_CLOSE = -1

cdef object as_weights(output, Py_ssize_t rows, int actions)
cdef str describe_fault(int fault, row)


cdef inline double legal_weight(
    const double* weights, const Chips* offers, int actions
) noexcept nogil:
    """The sum of the legal actions' weights, or what is wrong with the row, which is negative."""
    cdef double total = 0, legal = 0, least = 0
    cdef int action
    for action in range(actions):
        total += fabs(weights[action])
        least = min(least, weights[action])
        legal += weights[action] * (offers[action] != 0)
    if not total < INFINITY:
        return NOT_FINITE
    if least < 0:
        return NEGATIVE
    return legal if legal > 0 else <double>NO_WEIGHT


cdef inline int pick(
    const double* weights, const Chips* offers, int actions, double point
) noexcept nogil:
    """The legal action whose weight covers `point`, when the weights are laid end to end."""
    cdef int action, chosen = 0
    cdef double weight, start = 0
    for action in range(actions):
        weight = weights[action] * (offers[action] != 0)
        chosen = action if (weight > 0) & (start <= point) else chosen
        start += weight
    return chosen


cdef inline int pick_clearly(
    const double* weights, const Chips* offers, int actions, double point, double margin
) noexcept nogil:
    """What `pick` gives, or TOO_CLOSE if `point` is within `margin` of the end of a weight."""
    cdef int action, passed = 0, nearly_passed = 0
    cdef double end = 0
    for action in range(actions):
        end += weights[action] * (offers[action] != 0)
        passed += end <= point - margin
        nearly_passed += end <= point + margin
    return passed if passed == nearly_passed else <int>TOO_CLOSE


cdef inline int pick_evenly(const Chips* offers, int actions, uint64_t* stream) noexcept nogil:
    cdef int[MAX_ACTIONS] legal
    cdef int action, count = 0
    for action in range(actions):
        legal[count] = action
        count += offers[action] != 0
    return legal[next_below(stream, count)]
