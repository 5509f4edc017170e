from libc.stdint cimport int8_t, int32_t, uint8_t

from arena.game.rules cimport Hand, Rules, Seats
from arena.solvers.blueprint.history cimport History

cdef enum:
    MAX_PLAYERS = 6
    MAX_ACTIONS = 12

# A decision, or with no actions the end of a hand. Actions are in the order fold (if `owed`),
# check or call (if on the menu), rising bets, all-in; their nodes are children[first:].
#   stack: of the seat to act; at the end, of each live seat before the pot is shared
#   street: at the end, that of the last decision
#   situation: in abstraction 2, the strategy that the node shares with others
cdef struct BettingNode:
    int32_t first, stack, pot, owed, situation
    Seats live
    int8_t seat, street
    uint8_t actions, position


cdef class BettingTree:
    cdef BettingNode* nodes
    cdef int32_t* children
    cdef int32_t* added  # beside each child: the chips that the action puts in
    cdef readonly int node_count, edge_count, players
    cdef int node_room, edge_room, limit
    cdef dict merged
    cdef list roots  # the nodes that successive iterations start from

    cdef int build(self, int players, int stack, const Rules* rules, limit) except -1
    cdef int grow(self, Hand* hand, const History* history, int street) except -1
    cdef bytes merge_key(self, const Hand* hand, const History* history, const BettingNode* node)
    cdef list list_actions(self, const Hand* hand, const History* history, BettingNode* node)


cdef Rules table_rules(int max_raises) noexcept
cdef bytes chips_key(const Hand* hand, const BettingNode* node, int raiser)
