cimport cython

from arena.game.rules cimport Chips, Hand

cdef enum:
    MAX_MULTIPLIERS = 12
    MAX_SIZES = 2 * MAX_MULTIPLIERS + 1


@cython.final
cdef class Menu:
    cdef double raise_mult[MAX_MULTIPLIERS]
    cdef double pot_mult[MAX_MULTIPLIERS]
    cdef int raise_count, pot_count
    cdef bint call_enabled, setup_shove, all_in

    cdef int sizes(self, const Hand* hand, int width, Chips* totals) noexcept
