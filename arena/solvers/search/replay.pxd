cimport cython

from arena.game.rules cimport Chips, Hand, Move
from arena.game.state cimport GameState


@cython.final
cdef class Replay:
    cdef GameState state
    cdef Hand hand  # just before `move`
    cdef Move move
    cdef int seat, index

    cdef bint next_decision(self) noexcept

cdef void deal_on(Hand* hand, const Hand* source) noexcept
cdef object action_of(GameState state, int said, Chips total)
