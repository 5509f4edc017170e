cimport cython
from libc.stdint cimport uint64_t

from arena.cards.evaluator cimport count_bits
from arena.game.actions cimport Action
from arena.game.rules cimport (
    MAX_BOARDS, MAX_SEATS, Hand, Move, Ranking, Seats, position_of, starting_stack,
)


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
    cdef tuple seat_names  # or None
    cdef readonly object tournament
    """In a tournament, its `TournamentInfo`; otherwise None."""
    # By board, four bits per seat: how many hands it beat. Kept when the cards are hidden.
    cdef uint64_t standings[MAX_BOARDS]
    cdef bint ranked  # whether `standings` has been worked out
    cdef bint unseen  # on a run's final state: no agent looked at any card
    cdef readonly bint _hidden_hand_was_read  # by `hands`; it explains an agent's error
    cdef Hand hand

    cdef GameState copy(self)
    cdef GameState showing(self, Seats visible)
    cdef void rank(self, Ranking* ranking) noexcept
    cdef void keep_standings(self) noexcept
    cpdef bytes to_bytes(self)
    cdef int checked_seat(self, seat) except -1
    cdef tuple cards_of(self, int seat)
    cdef object read_move(self, int index)
    # These change the state, so they are for a copy that nobody else has seen yet.
    cdef void become(self, GameState other) noexcept
    cdef int record(self, const Move* move) except -1
    cdef int take_step(self) except -1
    cdef int take_action(self, Action action, int flags=*) except -1
    cdef int take_cards(self, cards) except -1
    cdef int take_standings(self, standings) except -1
    cdef int take_other_boards(self, boards) except -1


cdef GameState state_of(const Hand* hand, const Move* moves, int count)


cdef enum:  # counted back from the big blind
    LOJACK = 5


cdef inline int position_name(const Hand* hand, int seat) noexcept nogil:
    """The seat's place in arena.game.records.POSITIONS."""
    cdef int back = position_of(hand, seat), last = count_bits(hand.dealt_in) - 1
    cdef int ahead = last - back, button
    # The button keeps its name if no seat, or several, sit between it and the big blind.
    if (hand.recorded or hand.rules.dead_small_blind) and back and last > 1:
        button = position_of(hand, hand.dealer)
        if button:
            back = 1 if back < button else back - button + 2
    if back < LOJACK or (back == LOJACK and ahead):
        return MAX_SEATS - 1 - back  # the late positions are named from the end
    return ahead
