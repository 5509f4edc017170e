"""What the sizes of a bet menu come to in a hand. Fold, call and all-in are not listed in it."""

cimport cython

from arena.game.chips cimport to_amount
from arena.game.rules cimport PREFLOP, awaits_action, may_raise, most_total, to_call
from arena.game.state cimport GameState

from arena.errors import InputError
from arena.game.bet_sizes import STREET_NAMES, Basis, format_sizes, parse_sizes

cdef int POT = Basis.POT, BET = Basis.BET, RAISE_MULT = Basis.RAISE_MULT, POT_MULT = Basis.POT_MULT
cdef double BEYOND_ANY_STACK = 1e18, WHOLE_FROM = 2.0**52


cdef inline Chips round_half_up(double chips) noexcept nogil:
    return <Chips>(min(chips, BEYOND_ANY_STACK) + 0.5)


cdef inline Chips round_half_even(double chips) noexcept nogil:
    """The trees of saved blueprints were built with this rounding."""
    chips = min(chips, BEYOND_ANY_STACK)
    # Doubles from 2**52 on are whole, so the sum is rounded; this is quicker than calling rint.
    return <Chips>(chips + WHOLE_FROM - WHOLE_FROM if chips < WHOLE_FROM else chips)


cdef inline Chips pot_total(const Hand* hand, double percent) noexcept nogil:
    return hand.current_bet + round_half_even((hand.pot + to_call(hand)) * percent / 100)


cdef Chips size_total(const Hand* hand, int basis, double number) noexcept nogil:
    """The total that a size names, legal or not."""
    cdef Chips bet = hand.current_bet
    if basis == POT:
        return pot_total(hand, number)
    if basis == BET:
        return bet + round_half_even(bet * (number - 1))
    if basis == RAISE_MULT:
        return round_half_up(bet + number * hand.min_raise)
    if basis == POT_MULT:
        return round_half_up(bet + number * hand.pot)
    return round_half_up((most_total(hand, hand.to_act) + bet - hand.pot) / 2.0)


cdef inline int situation_bit(const Hand* hand) noexcept nogil:
    """The bit of `MenuSize.offered` that applies, or 0 if the actor may not raise."""
    cdef int as_bet = 1 << (hand.round - PREFLOP)  # betting rounds are two apart
    if not may_raise(hand):
        return 0
    return as_bet << 1 if to_call(hand) > 0 else as_bet


cdef int indexed_totals(const Menu* menu, const Hand* hand, Chips* totals) noexcept nogil:
    """Set totals[i] for size i, and return how many are allowed, or -1 if no raise is.

    The total is 0 if the size is not offered here, if the rules would correct it, if it is all-in,
    or if an earlier size comes to the same amount.
    """
    cdef Chips least = hand.current_bet + hand.min_raise, most = most_total(hand, hand.to_act)
    cdef Chips total
    cdef int index, earlier, allowed = 0, situation = situation_bit(hand)
    for index in range(menu.count):
        totals[index] = 0
        if not menu.sizes[index].offered & situation:
            continue
        if menu.sizes[index].basis == POT:  # the usual case, without a call
            total = pot_total(hand, menu.sizes[index].number)
        else:
            total = size_total(hand, menu.sizes[index].basis, menu.sizes[index].number)
        if not least <= total < most:
            continue
        for earlier in range(index):
            if totals[earlier] == total:
                break
        else:
            totals[index] = total
            allowed += 1
    return allowed if situation else -1


cdef int rising_totals(
    const Menu* menu, const Hand* hand, bint lift_small, Chips* totals
) noexcept nogil:
    """List the legal totals short of all-in, rising and each once, and return how many.

    A size below the minimum raise becomes that raise with `lift_small`, and is left out without.
    """
    cdef Chips least = hand.current_bet + hand.min_raise, most = most_total(hand, hand.to_act)
    cdef Chips total
    cdef int index, place, count = 0, situation = situation_bit(hand)
    for index in range(menu.count):
        if not menu.sizes[index].offered & situation:
            continue
        total = size_total(hand, menu.sizes[index].basis, menu.sizes[index].number)
        if lift_small:
            total = max(total, least)
        if not least <= total < most:
            continue
        for place in range(count):
            if totals[place] == total:
                break
            if totals[place] > total:
                totals[place], total = total, totals[place]
        else:
            totals[count] = total
            count += 1
    return count


cdef const Hand* decision_of(GameState state) except NULL:
    if not awaits_action(&state.hand):
        raise InputError("a bet size needs a state in which a seat is to act")
    return &state.hand


def total_of(size, GameState state not None):
    """The street total that a `Size` names for the seat to act, legal or not."""
    return to_amount(state.hand.rules.unit, size_total(decision_of(state), size.basis, size.number))


@cython.final
cdef class BetMenu:
    """Bet sizes by street: a text in the notation of `--bets`, or `Size`s for every street.

    `sizes` has each size once, in the order written. `str` gives one spelling for all texts that
    offer the same sizes, so it does not keep that order.
    """

    def __cinit__(self, sizes):
        if isinstance(sizes, (list, tuple)) and all(hasattr(size, "basis") for size in sizes):
            sizes = dict.fromkeys(sizes, range(len(STREET_NAMES)))
        self.streets = sizes if isinstance(sizes, dict) else parse_sizes(sizes)
        self.sizes = tuple(self.streets)
        if len(self.sizes) > MAX_SIZES:
            raise InputError(f"a menu takes at most {MAX_SIZES} sizes, not {len(self.sizes)}")
        self.menu.count = len(self.sizes)
        for index, (size, streets) in enumerate(self.streets.items()):
            offered = 0
            for street in streets:
                if size.as_bet:
                    offered |= 1 << (2 * street)
                if size.as_raise:
                    offered |= 1 << (2 * street + 1)
            self.menu.sizes[index] = MenuSize(size.number, size.basis, offered)

    def __reduce__(self):
        return BetMenu, (self.streets,)

    def __str__(self):
        return format_sizes(map(self.on_street, range(len(STREET_NAMES))))

    def __repr__(self):
        return f"<BetMenu {self}>"

    def on_street(self, street):
        """The sizes of one street, from 0 before the flop to 3 on the river."""
        return [size for size, streets in self.streets.items() if street in streets]

    def indexed_totals(self, GameState state not None):
        """For each of `sizes`, its total if that is a legal raise, new and not all-in, or None."""
        cdef Chips[MAX_SIZES] totals
        indexed_totals(&self.menu, decision_of(state), totals)
        unit = state.hand.rules.unit
        return [to_amount(unit, total) or None for total in totals[:self.menu.count]]

    def rising_totals(self, GameState state not None, bint lift_small=False):
        """The legal totals short of all-in. `lift_small` turns a small size into the minimum."""
        cdef Chips[MAX_SIZES] totals
        cdef int count = rising_totals(&self.menu, decision_of(state), lift_small, totals)
        return [to_amount(state.hand.rules.unit, total) for total in totals[:count]]
