from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport abs

from arena.game.rules cimport Chips, Hand
from arena.game.state cimport GameState
from arena.solvers.blueprint.situations.hand_rows cimport HandRows
from arena.solvers.blueprint.situations.reading cimport FEATURES, RAISES, Situation

cdef enum:
    SIZES = 4  # raises of one situation, all-in included
    COLUMNS = 2 + 2 * SIZES
    FAR = 1 << 20

cdef enum:  # how a part of a mix uses its situation's strategy
    AS_TRAINED, NEVER_FOLD, BEST_ONLY

cdef struct Part:
    int situation, use
    double weight
    int columns[2 + SIZES]  # for each of the situation's actions

# One decision. Column 0 folds if something is owed; then come the call and the raises to `totals`.
cdef struct Mix:
    int parts, call, columns
    Part part[2]
    Chips totals[COLUMNS]


cdef inline int distance(const uint8_t* one, const uint8_t* other) noexcept nogil:
    """Between two points of the same street and `owes`, which are the first two features."""
    cdef int index, total = 0
    for index in range(<int>RAISES, FEATURES):
        total += abs(<int>one[index] - <int>other[index])
    return total


cdef class SituationStrategy:
    cdef int abstraction
    cdef HandRows hand_rows
    cdef uint8_t weights[2][FEATURES]  # before and after the flop
    cdef int first[9]  # of each street and `owes`
    cdef const uint8_t[:, ::1] features
    cdef uint8_t[:, ::1] points  # the features times their weights
    cdef const uint8_t[::1] shares, calls
    cdef const int32_t[::1] rows, actions, doubts
    cdef const int64_t[::1] starts, visits
    cdef const float[::1] prices
    cdef const float[:, ::1] sizes

    cdef void weigh(self, const uint8_t* features, uint8_t* point) noexcept nogil
    cdef int choose_parts(self, const Situation* at, Mix* mix) except -1
    cdef bint is_same_price(self, int situation, double price) noexcept nogil
    cdef void mix_between(self, int nearest, int other, double price, Mix* mix) noexcept nogil
    cdef void mix_beyond(self, int nearest, const Situation* at, Mix* mix) noexcept nogil
    cdef void place_actions(
        self, const Hand* hand, const Situation* at, Mix* mix, Part* part
    ) noexcept nogil
    cdef list plan(self, GameState state, Mix* mix)
    cdef const uint8_t* shares_of(self, int situation, int row) noexcept nogil
    cdef void add_part(
        self, const Mix* mix, const Part* part, int row, double* out
    ) noexcept nogil
    cdef void add_chances(self, const Mix* mix, int row, bint best, double* out) noexcept nogil
    cdef bint is_best(self, const Hand* hand, int row) noexcept nogil
