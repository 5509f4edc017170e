from libc.stdint cimport uint8_t

from arena.game.rules cimport Chips, Hand
from arena.game.state cimport GameState
from arena.solvers.blueprint.history cimport History

cdef enum:  # the fields of features.Features
    STREET, OWES, RAISES, OPPONENTS, POSITION, DUE, RAISER, ROLE, PREFLOP_RAISES, PREFLOP_LEAD
    FLOP_LEAD, TURN_LEAD, ALL_IN, PRICE, DEPTH, STACK, ANTES, STRADDLE, FEATURES

cdef struct Situation:
    uint8_t features[FEATURES]
    double price  # what is owed, over the pot without it
    double room  # the most that a raise can add, in percent of the pot after calling
    Chips most  # the street total that puts the whole stack at risk in

cdef Chips deepest_opponent(const Hand* hand) noexcept nogil
cdef History history_of(GameState state, int abstraction) except *
cdef Chips last_blind(const Hand* hand) noexcept nogil
cdef Situation situation_of(
    const Hand* hand, const History* history, int abstraction
) noexcept nogil
