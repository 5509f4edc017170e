cimport cython
from libc.stdint cimport int64_t, uint64_t

from arena.game.rules cimport Chips, Hand, Move
from arena.stats.luck cimport Luck

cdef struct Finished:
    const Hand* hand
    const Move* moves
    int count
    const int* agents  # by seat; each must be one of the tally's
    int64_t hand_id  # of one of the tally's games
    uint64_t seed
    bint unseen  # no agent looked at any card
    const Chips* withheld  # by seat, what a site kept beyond the rules; or NULL


@cython.final
cdef class Tally:
    cdef double[:, ::1] count_view
    cdef double[:, :, ::1] result_view, group_view, correction_view
    cdef const long long[::1] first_group_rows
    cdef readonly object counts, results, group_results, corrections
    cdef readonly Luck luck
    cdef const double* given_luck  # during `add`, by seat; or NULL
    cdef bint by_deal
    cdef long long first_game, seatings, group_size, lanes

    cdef void count(self, const Finished* finished) noexcept nogil
    cdef bint measure_luck(self, const Finished* finished, double* luck) noexcept nogil
    cdef void count_corrections(self, const Finished* finished) noexcept nogil
