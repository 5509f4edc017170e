# What a player remembers of the betting so far.

from libc.stdint cimport int8_t
from libc.string cimport memset

from arena.game.rules cimport CALL, NOBODY, PREFLOP, Move, Seats, is_raise, street_of

cdef struct History:
    Seats called, raised  # before the flop
    int8_t raisers[4]  # the last on each street
    int8_t opener, last_raiser, preflop_raises


cdef inline History no_history() noexcept nogil:
    cdef History history
    memset(&history, NOBODY, sizeof(history))
    history.called = history.raised = history.preflop_raises = 0
    return history


cdef inline void note_move(History* history, const Move* move) noexcept nogil:
    if is_raise(move.kind):
        history.raisers[street_of(move.round)] = history.last_raiser = move.seat
        if move.round == PREFLOP:
            if history.opener == NOBODY:
                history.opener = move.seat
            history.raised |= 1 << move.seat
            history.preflop_raises = min(history.preflop_raises + 1, 4)
    elif move.kind == CALL and move.round == PREFLOP:
        history.called |= 1 << move.seat


cdef inline bytes history_key(const History* history):
    """The bytes of the fields, without the padding that follows the last."""
    cdef const char* start = <const char*>history
    return start[:<const char*>&history.preflop_raises + sizeof(int8_t) - start]
