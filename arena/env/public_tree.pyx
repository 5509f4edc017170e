"""Remembers what the rules made of the first action sequences that were played.

With fixed stacks, all of a hand but its cards follows from the actions. Tables that took the same
ones therefore share a node, and need neither the rules nor the encoder until they leave the tree.
"""

cimport cython
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.string cimport memset

from arena.env.encoder cimport Encoder, list_offers, said_by
from arena.env.observation cimport note_raise, write_betting
from arena.game cimport rules
from arena.game.dealing cimport MAX_AUTOMATIC_MOVES, Cards, play_on
from arena.game.rules cimport UNKNOWN_CARD, Move

cdef Cards NO_CARDS
memset(NO_CARDS.hole, UNKNOWN_CARD, sizeof(NO_CARDS.hole))


@cython.final
cdef class PublicTree:
    def __cinit__(self, Encoder encoder not None, int capacity):
        self.format, self.size, self.capacity = encoder.format, NO_NODE + 1, capacity
        self.nodes = <PublicNode*>PyMem_Calloc(capacity, sizeof(PublicNode))
        self.offers = <Chips*>PyMem_Calloc(capacity * self.format.actions, sizeof(Chips))
        self.children = <int*>PyMem_Calloc(capacity * self.format.actions, sizeof(int))
        if not (self.nodes and self.offers and self.children):
            raise MemoryError

    def __dealloc__(self):
        PyMem_Free(self.nodes)
        PyMem_Free(self.offers)
        PyMem_Free(self.children)

    cdef int add(self, const Hand* hand, const Context* context) noexcept nogil:
        """A node for where `hand` next stops, or NO_NODE if the tree is full."""
        cdef Move[MAX_AUTOMATIC_MOVES] moves
        if self.size == self.capacity:
            return NO_NODE
        cdef PublicNode* node = &self.nodes[self.size]
        rules.copy_hand(&node.hand, hand)
        node.context = context[0]
        memset(node.hand.hole, UNKNOWN_CARD, sizeof(node.hand.hole))
        play_on(&node.hand, &NO_CARDS, moves)  # a showdown waits for the cards
        if rules.awaits_action(&node.hand):
            write_betting(&node.hand, context, node.hand.to_act, <float*>&node.observation)
            list_offers(&self.format, &node.hand, self.offers + self.size * self.format.actions)
        self.size += 1
        return self.size - 1

    cdef int add_child(self, int parent, int action) noexcept nogil:
        """The node after a legal action that has none yet, or NO_NODE if the tree is full."""
        if self.size == self.capacity:
            return NO_NODE
        cdef int edge = parent * self.format.actions + action
        cdef Context context = self.nodes[parent].context
        cdef Hand hand
        cdef Move move
        rules.copy_hand(&hand, &self.nodes[parent].hand)
        rules.act(&hand, said_by(&self.format, action), self.offers[edge], &move)
        if rules.is_raise(move.kind):
            note_raise(&context, &move, hand.pot)
        self.children[edge] = self.add(&hand, &context)
        return self.children[edge]
