cimport cython

from arena.game.bet_menu cimport BetMenu
from arena.game.rules cimport Chips, Hand
from arena.game.state cimport GameState

cdef enum:
    MAX_RAISES = 25  # 12 of `raise_mult`, 12 of `pot_mult`, and `setup_shove`


@cython.final
cdef class ActionMenu:
    cdef BetMenu bets
    cdef bint call_enabled, all_in

    cdef int totals(self, const Hand* hand, int width, Chips* totals) noexcept

cdef object action_of(GameState state, int said, Chips total)
