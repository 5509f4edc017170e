"""Checks a caller's rules, stacks and forced bets, and turns them into whole chips."""

from libc.math cimport isnan, rint
from libc.stdint cimport INT32_MAX
from libc.string cimport memset

from arena.game.actions cimport as_number
from arena.game.rules cimport (
    MAX_POSTS, MAX_SEATS, MILLION, NO_CAP, NOBODY, Posts, is_forced, open_hand, use_posts,
)

from collections.abc import Iterable, Mapping
from fractions import Fraction

from arena.errors import InputError, InputTypeError
from arena.game import records
from arena.game.table_rules import TableRules

cdef double MAX_CHIPS = 1e14  # sixteen such stacks still count exactly in a double
cdef object OFF = 0  # the default of the options, which most tables then need not read
cdef dict units = {}
cdef tuple KINDS = records.KINDS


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
    if isnan(value):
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
    cdef double number = as_number(value)
    return <int>number if 0 <= number < limit and number == <int>number else -1


cdef int read_rules(
    Rules* rules, small_blind, big_blind, ante, max_raises, chip, big_blind_ante, straddle,
    rake_percent, rake_cap, dead_small_blind,
) except -1:
    """Fill `rules` from the fields of TableRules, or refuse them with the cause."""
    memset(rules, 0, sizeof(Rules))
    rules.unit = read_unit(chip)
    rules.small_blind = checked_chips(rules.unit, small_blind, "the small blind")
    rules.big_blind = checked_chips(rules.unit, big_blind, "the big blind")
    rules.ante = checked_chips(rules.unit, ante, "the ante")
    if not rules.big_blind:
        raise InputError("the big blind must be more than 0")
    if rules.small_blind > rules.big_blind:
        raise InputError(f"the small blind ({small_blind}) is above the big blind ({big_blind})")
    rules.max_raises = NO_CAP if max_raises is None else whole_below(max_raises, INT32_MAX)
    if rules.max_raises < 0 and max_raises is not None:
        raise InputError(f"max_raises must be None or a whole number from 0, not {max_raises!r}")
    rules.dead_small_blind = bool(dead_small_blind)
    if rules.dead_small_blind and rules.small_blind:
        raise InputError("a dead small blind is not posted: set small_blind=0")
    if big_blind_ante is straddle is rake_percent is OFF and rake_cap is None:
        return 0
    rules.big_blind_ante = checked_chips(rules.unit, big_blind_ante, "the big-blind ante")
    rules.straddle = checked_chips(rules.unit, straddle, "the straddle")
    if 0 < rules.straddle <= rules.big_blind:
        raise InputError(
            f"the straddle ({straddle}) must be an amount above the big blind ({big_blind})"
        )
    return read_rake(rules, rake_percent, rake_cap)


cdef int read_rake(Rules* rules, rake_percent, rake_cap) except -1:
    cdef double percent = as_number(rake_percent)
    if percent != 0:
        if not 1e-4 <= percent <= 100:
            raise InputError(
                f"the rake must be 0 or a percentage from 0.0001 to 100, not {rake_percent!r}"
            )
        rules.rake_per_million = <Chips>rint(percent * MILLION / 100)
    if rake_cap is not None:
        rules.rake_cap = checked_chips(rules.unit, rake_cap, "the rake cap")
        if not rules.rake_cap:
            raise InputError("the rake cap must be more than 0; leave it out for no cap")
        if not rules.rake_per_million:
            raise InputError(f"the rake cap ({rake_cap}) needs a rake percentage above 0")
    return 0


cdef int read_table_rules(Rules* rules, given) except -1:
    if not isinstance(given, TableRules):
        raise InputTypeError(f"{given!r:.200} is not a TableRules")
    return read_rules(
        rules, given.small_blind, given.big_blind, given.ante, given.max_raises, given.chip,
        given.big_blind_ante, given.straddle, given.rake_percent, given.rake_cap,
        given.dead_small_blind,
    )


cdef object table_rules_of(const Rules* rules):
    return TableRules(
        small_blind=to_amount(rules.unit, rules.small_blind),
        big_blind=to_amount(rules.unit, rules.big_blind),
        ante=to_amount(rules.unit, rules.ante),
        max_raises=None if rules.max_raises == NO_CAP else rules.max_raises,
        chip=to_amount(rules.unit, 1),
        big_blind_ante=to_amount(rules.unit, rules.big_blind_ante),
        straddle=to_amount(rules.unit, rules.straddle),
        rake_percent=rules.rake_per_million * 100.0 / MILLION,
        rake_cap=to_amount(rules.unit, rules.rake_cap) if rules.rake_cap else None,
        dead_small_blind=rules.dead_small_blind != 0,
    )


cdef int read_seats(Hand* hand, const Rules* rules, stacks, dealer) except -1:
    """Open a hand with these stacks and this button, or refuse them with the cause."""
    cdef Chips[MAX_SEATS] chips
    if type(stacks) is not list and type(stacks) is not tuple:
        if not isinstance(stacks, Iterable) or isinstance(stacks, (str, bytes, Mapping)):
            raise InputTypeError(
                f"stacks must list each seat's chips, as in [100, 100], not {stacks!r:.200}"
            )
    cdef tuple amounts = tuple(stacks)
    cdef Py_ssize_t seat, seats = len(amounts), with_chips = 0
    if not 2 <= seats <= MAX_SEATS:
        raise InputError(f"a table has 2 to {MAX_SEATS} seats, not {seats}")
    for seat in range(seats):
        chips[seat] = checked_chips(rules.unit, amounts[seat], "the stack of seat {}", seat)
        with_chips += chips[seat] > 0
    if with_chips < 2:
        raise InputError("at least two seats must have chips in their stacks")
    cdef int button = whole_below(dealer, seats)
    if button < 0:
        raise InputError(f"dealer must be a seat from 0 to {seats - 1}, not {dealer!r}")
    open_hand(hand, rules, seats, button, chips)
    return 0


cdef int seat_with_chips(const Hand* hand, object given) except -1:
    cdef int seat = whole_below(given, hand.seats)
    if seat < 0 or not hand.dealt_in >> seat & 1:
        raise InputError(f"{given!r} is not a seat with chips")
    return seat


cdef int read_posts(Hand* hand, given, house, first) except -1:
    """Give a new hand these (seat, kind, amount) as its forced bets."""
    cdef Posts posts
    memset(&posts, 0, sizeof(posts))
    for post in given:
        if not isinstance(post, (tuple, list)) or len(post) != 3:
            raise InputTypeError(f"a post is (seat, kind, amount), not {post!r:.200}")
        seat, kind, amount = post
        if posts.count == MAX_POSTS:
            raise InputError(f"a hand has at most {MAX_POSTS} forced bets")
        if kind not in KINDS or not is_forced(KINDS.index(kind)):
            raise InputError(f"{kind!r} is not a kind of forced bet")
        posts.seat[posts.count] = seat_with_chips(hand, seat)
        posts.kind[posts.count] = KINDS.index(kind)
        posts.chips[posts.count] = checked_chips(hand.rules.unit, amount, "seat {}'s post", seat)
        posts.count += 1
    posts.house = checked_chips(hand.rules.unit, house, "what the house adds")
    posts.first = NOBODY if first is None else seat_with_chips(hand, first)
    use_posts(hand, &posts)
    return 0
