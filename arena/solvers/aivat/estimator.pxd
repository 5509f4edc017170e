from arena.game.actions cimport Action
from arena.game.rules cimport Hand, Move

cdef int play_on_copy(const Hand* hand, Action action, Move* move) except -1


cdef inline bint is_same_move(const Move* one, const Move* other) noexcept:
    """Whether two moves in one spot do the same, however they were said."""
    return one.kind == other.kind and one.total == other.total
