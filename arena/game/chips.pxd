from arena.game.rules cimport Chips, Hand, Rules, Unit


cdef Unit read_unit(object chip) except *
cdef Chips to_chips(Unit unit, double amount) noexcept nogil
cdef int whole_below(object value, int limit) except -2
cdef int read_rules(
    Rules* rules, small_blind, big_blind, ante, max_raises, chip, big_blind_ante, straddle,
    rake_percent, rake_cap, dead_small_blind,
) except -1
cdef int read_table_rules(Rules* rules, table_rules) except -1
cdef object table_rules_of(const Rules* rules)
cdef int read_seats(Hand* hand, const Rules* rules, stacks, dealer) except -1
cdef int read_posts(Hand* hand, posts, house, first) except -1


cdef inline double to_amount(Unit unit, Chips chips) noexcept nogil:
    return chips * unit.numerator / unit.denominator


cdef inline Chips signed_chips(Unit unit, double amount) noexcept nogil:
    """For what a site withheld, which is negative where it paid more than the rules award."""
    return -to_chips(unit, -amount) if amount < 0 else to_chips(unit, amount)
