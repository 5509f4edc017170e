from libc.stdint cimport int8_t, uint8_t

from arena.game.rules cimport Chips, Hand, Move, Seats
from arena.game.state cimport GameState

# What a player remembers of the betting so far.
cdef struct History:
    Seats called, raised  # before the flop
    int8_t raisers[4]  # the last on each street
    int8_t opener, last_raiser, preflop_raises

cdef enum:  # the fields of features.Features
    STREET, OWES, RAISES, OPPONENTS, POSITION, DUE, RAISER, ROLE, PREFLOP_RAISES, PREFLOP_LEAD
    FLOP_LEAD, TURN_LEAD, ALL_IN, PRICE, DEPTH, STACK, FEATURES

cdef struct Situation:
    uint8_t features[FEATURES]
    double price  # what is owed, over the pot without it
    double room  # the most that a raise can add, in percent of the pot after calling
    Chips most  # the street total that puts the whole stack at risk in

cdef History no_history() noexcept nogil
cdef void note_move(History* history, const Move* move) noexcept nogil
cdef Chips deepest_opponent(const Hand* hand) noexcept nogil
cdef History history_of(GameState state) except *
cdef Situation situation_of(const Hand* hand, const History* history) noexcept nogil
