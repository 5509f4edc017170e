cimport cython
from libc.stdint cimport uint64_t

from arena.cards.evaluator cimport count_bits
from arena.game.actions cimport Action
from arena.game.rules cimport Chips, Hand, Move, Seats, position_of
from arena.game.chips cimport Unit


# Append-only, and shared by the states of one line of play: each knows how much is its own.
@cython.final
cdef class Log:
    cdef Move* moves
    cdef int size, capacity
    cdef bint looked  # set by any read that could tell something about a card


@cython.final
cdef class GameState:
    cdef Log log
    cdef int logged  # log.moves[:logged] is this hand so far
    cdef Unit unit
    # Four bits a seat: how many hands it beat at showdown. It outlasts the hiding of cards.
    cdef uint64_t standings
    cdef bint ranked  # whether `standings` has been worked out
    cdef bint unseen  # on a run's final state: no agent looked at any card
    cdef Hand hand

    cdef GameState copy(self)
    cdef GameState showing(self, Seats visible)
    cdef uint64_t known_cards(self) noexcept
    cdef int checked_seat(self, seat) except -1
    cdef tuple cards_of(self, int seat)
    cdef object read_move(self, int index)
    # These change the state, so they are for a copy that nobody else has seen yet.
    cdef void become(self, GameState other) noexcept
    cdef void hide_all_but(self, Seats visible) noexcept
    cdef int record(self, const Move* move) except -1
    cdef int take_step(self) except -1
    cdef int take_action(self, Action action) except -1
    cdef int take_cards(self, cards) except -1


cdef inline Chips starting_stack(const Hand* hand, int seat) noexcept nogil:
    return hand.seat[seat].stack + hand.seat[seat].paid - hand.seat[seat].won


cdef inline int position_name(const Hand* hand, int seat) noexcept nogil:
    """The seat's place in arena.game.records.POSITIONS."""
    cdef int back = position_of(hand, seat), ahead = count_bits(hand.dealt_in) - 1 - back
    back += back and hand.dead_small_blind
    return 15 - back if back < 5 or (back == 5 and ahead) else ahead
