"""The actions that the search tries on one street."""

cimport cython

from arena.game.bet_menu cimport rising_totals
from arena.game.chips cimport to_amount
from arena.game.rules cimport SAY_BET, SAY_CALL, most_total, to_call

from arena.game.actions import AllIn, Bet, Call, Fold

cdef object FOLD = Fold(), CALL = Call(), ALL_IN = AllIn()


cdef object action_of(GameState state, int said, Chips total):
    if said != SAY_BET:
        return CALL if said == SAY_CALL else FOLD
    if total == most_total(&state.hand, state.hand.to_act):
        return ALL_IN
    return Bet(to_amount(state.hand.rules.unit, total))


@cython.final
cdef class ActionMenu:
    def __cinit__(self, BetMenu bets not None, call_enabled, all_in):
        if bets.menu.count > MAX_RAISES:
            raise ValueError("too many bet sizes")
        self.bets, self.call_enabled, self.all_in = bets, call_enabled, all_in

    def __reduce__(self):
        return ActionMenu, (self.bets, self.call_enabled, self.all_in)

    cdef int totals(self, const Hand* hand, int width, Chips* totals) noexcept:
        """Fill in the `width` totals nearest to a pot-sized raise, and return how many."""
        cdef double level = hand.current_bet, pot = hand.pot + to_call(hand)
        cdef int index, count = rising_totals(&self.bets.menu, hand, False, totals)
        while count > width:
            count -= 1
            if (totals[0] - level) * (totals[count] - level) < pot * pot:
                for index in range(count):
                    totals[index] = totals[index + 1]
        return count
