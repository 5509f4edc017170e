cimport cython

from arena.game.rules cimport Chips, Hand

cdef enum:
    MAX_SIZES = 72

cdef struct MenuSize:
    double number
    int basis  # a value of bet_sizes.Basis
    int offered  # bit 2 * street when nothing is owed, and the next bit when facing a bet

cdef struct Menu:
    int count
    MenuSize sizes[MAX_SIZES]


@cython.final
cdef class BetMenu:
    cdef Menu menu
    cdef dict streets
    cdef readonly tuple sizes


# These take a hand that awaits an action. A total is the actor's whole bet on this street.
cdef Chips size_total(const Hand* hand, int basis, double number) noexcept nogil
cdef int indexed_totals(const Menu* menu, const Hand* hand, Chips* totals) noexcept nogil
cdef int rising_totals(
    const Menu* menu, const Hand* hand, bint lift_small, Chips* totals
) noexcept nogil
