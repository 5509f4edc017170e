"""The bet sizes that the search tries on one street."""

cimport cython

from arena.game.rules cimport most_total, to_call


cdef int add_size(const Hand* hand, double total, Chips* totals, int count) noexcept:
    """Keep a legal size short of all-in, in rising order and once. Returns the new count."""
    if not hand.current_bet + hand.min_raise <= total + 0.5 < most_total(hand, hand.to_act):
        return count
    cdef Chips rounded = <Chips>(total + 0.5)
    cdef int index
    for index in range(count):
        if totals[index] == rounded:
            return count
        if totals[index] > rounded:
            totals[index], rounded = rounded, totals[index]
    totals[count] = rounded
    return count + 1


@cython.final
cdef class Menu:
    def __cinit__(self, call_enabled, raise_mult, pot_mult, setup_shove, all_in):
        self.call_enabled, self.setup_shove, self.all_in = call_enabled, setup_shove, all_in
        raise_mult, pot_mult = list(raise_mult), list(pot_mult)
        self.raise_count, self.pot_count = len(raise_mult), len(pot_mult)
        self.raise_mult = raise_mult + [0] * (MAX_MULTIPLIERS - self.raise_count)
        self.pot_mult = pot_mult + [0] * (MAX_MULTIPLIERS - self.pot_count)

    def __reduce__(self):
        cdef list raises = self.raise_mult, pots = self.pot_mult
        sizes = raises[:self.raise_count], pots[:self.pot_count]
        return Menu, (self.call_enabled, *sizes, self.setup_shove, self.all_in)

    cdef int sizes(self, const Hand* hand, int width, Chips* totals) noexcept:
        """Fill in the `width` totals nearest to a pot-sized raise, and return how many."""
        cdef double level = hand.current_bet, pot = hand.pot + to_call(hand), multiple
        cdef int index, count = 0
        for multiple in self.raise_mult[:self.raise_count]:
            count = add_size(hand, level + multiple * hand.min_raise, totals, count)
        for multiple in self.pot_mult[:self.pot_count]:
            count = add_size(hand, level + multiple * hand.pot, totals, count)
        if self.setup_shove:
            count = add_size(
                hand, (most_total(hand, hand.to_act) + level - hand.pot) / 2, totals, count
            )
        while count > width:
            count -= 1
            if (totals[0] - level) * (totals[count] - level) < pot * pot:
                for index in range(count):
                    totals[index] = totals[index + 1]
        return count
