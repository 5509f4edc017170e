"""From a caller's numbers to whole chips at a checked table."""

from libc.stdint cimport INT32_MAX

from arena.game.actions cimport as_number
from arena.game.rules cimport MAX_SEATS, NO_CAP, set_up

from fractions import Fraction
from operator import index

from arena.errors import InputError

cdef double MAX_CHIPS = 1e14  # sixteen such stacks still count exactly in a double
cdef dict units = {}


cdef Chips to_chips(Unit unit, double amount) noexcept nogil:
    """The nearest whole chips; -1 if negative or NaN, and beyond any stack if too large."""
    if not amount >= 0:
        return -1
    return <Chips>min(amount * unit.denominator / unit.numerator + 0.5, 32 * MAX_CHIPS)


cdef Unit read_unit(object chip) except *:
    cdef double value = as_number(chip)
    if value == 0.01:
        return Unit(1, 100)
    if not 1e-12 <= value <= 1e12:
        raise InputError(f"chip must be a number from 1e-12 to 1e12, not {chip!r}")
    if value not in units:
        if len(units) > 100:
            units.clear()
        units[value] = Fraction(repr(value)).as_integer_ratio()
    return Unit(units[value][0], units[value][1])


cdef Chips checked_chips(Unit unit, object amount, str what, int seat=-1) except -1:
    cdef double value = as_number(amount)
    cdef Chips chips = to_chips(unit, value)
    if 0 < chips <= MAX_CHIPS or value == 0:
        return chips
    if value != value:
        cause = "is not a number"
    elif value < 0:
        cause = "is negative"
    elif chips:
        cause = f"is too large: the limit is {MAX_CHIPS:g} chips of {to_amount(unit, 1):g}"
    else:
        cause = f"is less than one chip of {to_amount(unit, 1):g}"
    raise InputError(f"{what.format(seat)} ({amount!r}) {cause}")


cdef int whole_below(object value, int limit) except -2:
    """`value` if it is a whole number from 0 to under `limit`, else -1."""
    try:
        value = value if type(value) is int else index(value)
    except TypeError:
        return -1
    return value if 0 <= value < limit else -1


cdef int set_table(
    Hand* hand, Unit unit, stacks, small_blind, big_blind, ante, dealer, max_raises
) except -1:
    """Fill a zeroed hand, or refuse the table with its cause."""
    cdef Chips[MAX_SEATS] chips
    cdef tuple amounts = tuple(stacks)
    cdef Py_ssize_t seat, seats = len(amounts), with_chips = 0
    if not 2 <= seats <= MAX_SEATS:
        raise InputError(f"a table has 2 to {MAX_SEATS} seats, not {seats}")
    for seat in range(seats):
        chips[seat] = checked_chips(unit, amounts[seat], "the stack of seat {}", seat)
        with_chips += chips[seat] > 0
    if with_chips < 2:
        raise InputError("at least two seats must have chips in their stacks")
    hand.small_blind = checked_chips(unit, small_blind, "the small blind")
    hand.big_blind = checked_chips(unit, big_blind, "the big blind")
    hand.ante = checked_chips(unit, ante, "the ante")
    if not hand.big_blind:
        raise InputError("the big blind must be more than 0")
    if hand.small_blind > hand.big_blind:
        raise InputError(f"the small blind ({small_blind}) is above the big blind ({big_blind})")
    hand.dealer = whole_below(dealer, seats)
    if hand.dealer < 0:
        raise InputError(f"dealer must be a seat from 0 to {seats - 1}, not {dealer!r}")
    hand.max_raises = NO_CAP if max_raises is None else whole_below(max_raises, INT32_MAX)
    if hand.max_raises < 0 and max_raises is not None:
        raise InputError(f"max_raises must be None or a whole number from 0, not {max_raises!r}")
    hand.seats = seats
    set_up(hand, chips)
    return 0
