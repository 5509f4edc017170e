from libc.stdint cimport int8_t, int32_t, uint8_t

from arena.game.rules cimport Seats

cdef enum:
    MAX_PLAYERS = 6
    MAX_ACTIONS = 12

# A decision, or with no actions the end of a hand. Actions are in the order fold (if `owed`),
# check or call (if on the menu), rising bets, all-in; their nodes are children[first:].
#   stack: of the seat to act; at the end, of each live seat before the pot is shared
cdef struct Node:
    int32_t first, stack, pot, owed
    Seats live
    int8_t seat, street
    uint8_t actions, position


cdef class BettingTree:
    cdef Node* nodes
    cdef int32_t* children
    cdef int32_t* added  # beside each child: the chips that the action puts in
    cdef readonly int node_count, edge_count, players
    cdef int node_room, edge_room, limit
    cdef bint limps
    cdef object raise_totals
    cdef dict merged, menus
