cimport cython

from arena.game.rules cimport MAX_SEATS, Chips, Hand, Seats
from arena.game.state cimport GameState
from arena.solvers.search.action_menu cimport MAX_RAISES, ActionMenu
from arena.solvers.search.vectors cimport Vector

cpdef enum:
    DEPTHS = 32  # anything deeper counts as the last
    MAX_CHOICES = MAX_RAISES + 3

cdef enum:  # in place of a seat to act
    LEAF = -1
    RIVER_DEAL = -2

# One seat's hands on the way to a node, as the chance of each bucket.
cdef struct Range:
    Vector fixed  # the part that plays as the opponent model predicts
    Vector free  # the part that plays by regret matching
    Vector loses  # what each bucket takes from this range at showdown, if `current`
    float mass
    int seat, parent
    int node  # whose strategy leads here from the parent; RIVER_DEAL; LEAF for a root
    bint on_river, current

# `regret` and `strategy` are those of the action that leads to the node.
cdef struct SearchNode:
    Vector regret, strategy, value
    int ranges[MAX_SEATS]
    float paid[MAX_SEATS]  # like all amounts here, in big blinds
    float pots[MAX_SEATS]
    Seats eligible[MAX_SEATS]
    Seats live
    int actor, depth, first_child, children, pot_count

# What is handed down while the tree grows.
cdef struct Line:
    Vector* styled[MAX_SEATS]  # the fixed part of each range, by style
    int styles[MAX_SEATS]  # a bit for each style that is left; the others' vectors are unset
    float free[MAX_SEATS]  # about what share of each range is free
    float weight  # about how often the line is played
    float callers  # how many more calls were due on this line than pruning has left
    int depth
    bint on_river
    Hand hand  # last, so that a copy can stop early

cdef struct Shape:  # as budget.py packs it
    int widths[DEPTHS]
    int river_widths[DEPTHS]
    int node_limits[DEPTHS]

cdef struct Choice:
    Chips total  # of a raise
    int kind  # its action class
    float chance


@cython.final
cdef class Tree:
    cdef GameState state  # at the decision
    cdef Hand start  # at the root: the same, or one raise earlier
    cdef Chips first_raise  # the total of that raise, or 0
    cdef int decision  # the node
    cdef list players, menus
    cdef object view
    cdef Vector* loses
    cdef Vector* to_river
    cdef SearchNode* nodes
    cdef Range* ranges
    cdef int node_count, range_count, capacity, hero
    cdef Seats free_seats
    cdef Shape shape
    cdef int node_limit
    cdef float cutoff
    cdef readonly list actions

    cdef bint build(self) except -1
    cdef int add_nodes(self, int parent, int count, int depth) noexcept
    cdef int add_range(self, int parent, int node) noexcept
    cdef bint grow(self, int index, Line* line) except -1
    cdef bint branch(self, int index, Line* line, Choice* choices, int count, Vector*) except -1
    cdef bint deal_river(self, int index, Line* line) except -1
    cdef int list_choices(self, Line* line, Choice* choices) noexcept
    cdef int prune(self, Line* line, Choice* choices, int count) noexcept
