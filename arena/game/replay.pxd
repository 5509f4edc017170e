from arena.game.rules cimport Hand, Move
from arena.game.state cimport GameState

# A walk through a hand's decisions, without hole cards. `source` and `moves` must outlive it.
cdef struct Replay:
    const Hand* source
    const Move* moves
    int count
    int index  # of `move` in `moves`
    const Move* move  # the decision that is about to be made, or NULL
    Hand hand

cdef void start_replay(
    Replay* replay, const Hand* source, const Move* moves, int count
) noexcept nogil
cdef void replay_state(Replay* replay, GameState state) noexcept
cdef bint next_decision(Replay* replay) noexcept nogil
cdef GameState state_at(GameState state, const Replay* replay)
cdef void deal_on(Hand* hand, const Hand* source) noexcept nogil
