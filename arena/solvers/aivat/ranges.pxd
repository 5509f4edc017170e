from libc.stdint cimport uint64_t

from arena.cards.evaluator cimport CardSet, joined, tables
from arena.cards.sizes cimport COMBO_COUNT

cdef enum:
    MAX_SHOWDOWNS = 2048

# Some cards, both for the evaluator and as one bit each.
cdef struct CardGroup:
    CardSet cards
    uint64_t mask

# The hands that an opponent may hold. Only the first `size` entries of each array count.
cdef struct Range:
    int size
    double total  # of the weights
    short combos[COMBO_COUNT]
    double weights[COMBO_COUNT]
    float equities[COMBO_COUNT]  # the player's, against each hand

# Sampled ends of a hand, each with the opponent's cards and all board cards but the next ones.
cdef struct Showdowns:
    int count
    bint ours_vary  # false if no card was drawn for the board
    CardSet ours[MAX_SHOWDOWNS]
    CardSet theirs[MAX_SHOWDOWNS]
    uint64_t masks[MAX_SHOWDOWNS]  # of the cards that were drawn

cdef CardGroup COMBO_CARDS[COMBO_COUNT]

cdef void fill_range(Range* hands, const double* weights, uint64_t seen) noexcept nogil
cdef void remove_blocked(Range* hands, uint64_t seen) noexcept nogil
cdef void pick_combos(const Range* hands, int count, uint64_t* stream, short* picked) noexcept nogil
cdef void rate_combos(
    Range* hands, CardGroup hole, CardGroup board, int runouts, uint64_t* stream
) noexcept nogil
cdef void draw_showdowns(
    Showdowns* showdowns, int count, const Range* hands, CardGroup hole, CardGroup board,
    int drawn, uint64_t* stream,
) noexcept nogil
cdef double equity_with(const Showdowns* showdowns, CardGroup dealt) noexcept nogil


cdef inline CardGroup empty_group() noexcept nogil:
    return CardGroup(CardSet(0, 0), 0)


cdef inline CardGroup plus_card(CardGroup group, int card) noexcept nogil:
    return CardGroup(joined(group.cards, tables.card[card]), group.mask | 1ULL << card)


cdef inline int combo_of(int one, int other) noexcept nogil:
    """The place of two cards in `COMBOS`."""
    cdef int high = max(one, other)
    return high * (high - 1) // 2 + min(one, other)
