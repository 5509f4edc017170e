from arena.game.rules cimport Chips, Hand

# A chip's value as a fraction, so that 7 chips of 0.01 read as 0.07 and not 0.07000000000000001.
cdef struct Unit:
    double numerator, denominator

cdef Chips to_chips(Unit unit, double amount) noexcept nogil
cdef Unit read_unit(object chip) except *
cdef int set_table(
    Hand* hand, Unit unit, stacks, small_blind, big_blind, ante, dealer, max_raises
) except -1


cdef inline double to_amount(Unit unit, Chips chips) noexcept nogil:
    return chips * unit.numerator / unit.denominator


cdef inline Chips signed_chips(Unit unit, double amount) noexcept nogil:
    """For rake, which is negative for a seat that the site gave another's odd chip."""
    return -to_chips(unit, -amount) if amount < 0 else to_chips(unit, amount)
