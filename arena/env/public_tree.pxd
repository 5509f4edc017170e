cimport cython

from arena.env.encoder cimport Format
from arena.env.observation cimport Context, Observation, Strength
from arena.game.rules cimport Chips, Hand

cdef enum:
    NO_NODE = 0

# A decision or the end of a hand, with no hole cards and a board of placeholders.
cdef struct PublicNode:
    Observation observation  # all but the cards
    Strength strength  # zeros, to complete the row
    Context context
    Hand hand


@cython.final
cdef class PublicTree:
    cdef Format format
    cdef int size, capacity
    cdef PublicNode* nodes
    cdef Chips* offers  # by node and action
    cdef int* children  # likewise; NO_NODE until that action is first taken

    cdef int add(self, const Hand* hand, const Context* context) noexcept nogil
    cdef int add_child(self, int parent, int action) noexcept nogil
