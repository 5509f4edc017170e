cimport cython

from arena.game.rules cimport MAX_SEATS, Chips, Hand, Seats, Unit
from arena.game.state cimport GameState
from arena.histories.steps cimport Steps


@cython.final
cdef class Payout:
    # Set these, then call `settle`.
    cdef Steps steps
    cdef bint own
    cdef Chips noise, odd_chip
    cdef Chips put_in[MAX_SEATS]  # as the history has it, uncalled bets included

    cdef list rake  # afterwards: by seat, the engine's award less the recorded win; None if all 0
    cdef Unit unit
    cdef Chips wins[MAX_SEATS]
    cdef Chips taken  # by the house
    cdef Chips unawarded  # what players who cashed out would have won
    cdef Seats cashed_out

    cdef GameState settle(self, GameState state)
    cdef dict cashouts(self)
    cdef Chips chips(self, amount) except? -1
    cdef str text(self, Chips chips)
    cdef int read_pots(self, const Hand* hand, pots) except -1
    cdef Chips blind_given_back(self, const Hand* hand) except -1
    cdef int read_results(self, const Hand* hand, dict results, bint are_stacks) except -1
    cdef str difference(self, GameState final)
    cdef str wrong_win(self, const Hand* hand, int seat, Chips won)
