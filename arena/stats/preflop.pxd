# VPIP and PFR: who put chips in before the flop by choice, and who raised.

from arena.game cimport rules
from arena.game.rules cimport Move, Seats

cdef struct Entries:
    Seats asked  # had a decision before the flop, and so a chance for both statistics
    Seats entered  # called or raised
    Seats raised


cdef inline Entries preflop_entries(const Move* moves, int count) noexcept nogil:
    cdef Entries entries = Entries(0, 0, 0)
    cdef int index, kind, seat
    for index in range(count):
        if moves[index].round > rules.PREFLOP:
            break
        kind, seat = moves[index].kind, moves[index].seat
        entries.asked |= rules.is_decision(kind) << seat
        entries.entered |= (kind == rules.CALL or rules.is_raise(kind)) << seat
        entries.raised |= rules.is_raise(kind) << seat
    return entries
