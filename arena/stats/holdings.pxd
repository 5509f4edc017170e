# What a seat's own cards add to the board, in the words that a report uses.

from libc.stdint cimport uint8_t

from arena.cards.evaluator cimport (
    CATEGORY_SHIFT, CardSet, count_bits, no_cards, strength, with_card,
)

cdef enum:  # in the order of arena.stats.spots.HOLDINGS
    NO_PAIR, DRAW, WEAK_PAIR, TOP_PAIR, TWO_PAIR_OR_TRIPS, STRAIGHT_OR_BETTER

cdef enum:
    STRAIGHT = 4  # the evaluator's category


cdef inline int ranks_in(CardSet cards) noexcept:
    return (cards.bits | cards.bits >> 16 | cards.bits >> 32 | cards.bits >> 48) & 0x1FFF


cdef inline int straight_outs(int ranks) noexcept:
    """The ranks that would make a straight."""
    cdef int low, missing, outs = 0
    ranks = ranks << 1 | ranks >> 12  # the ace also plays low
    for low in range(10):
        missing = 31 << low & ~ranks
        if not missing & (missing - 1):
            outs |= missing
    return outs


cdef inline int holding(const uint8_t* hole, const uint8_t* board, int shown) noexcept:
    cdef CardSet cards, shared = no_cards()
    cdef int index, made, top = 0, hits = 0, high = hole[0] >> 2, low = hole[1] >> 2
    for index in range(shown):
        shared = with_card(shared, board[index])
        top = max(top, board[index] >> 2)
        hits += (board[index] >> 2 == high) + (board[index] >> 2 == low)
    cards = with_card(with_card(shared, hole[0]), hole[1])
    made = strength(cards)
    if made >> CATEGORY_SHIFT >= STRAIGHT:
        if shown == 5 and made == strength(shared):
            return NO_PAIR
        return STRAIGHT_OR_BETTER
    if hits > 1:
        return TWO_PAIR_OR_TRIPS
    if high == low:
        return TOP_PAIR if high > top else WEAK_PAIR
    if hits:
        return TOP_PAIR if top in (high, low) else WEAK_PAIR
    if shown == 5:
        return NO_PAIR
    for index in range(2):
        if count_bits(cards.bits >> 16 * (hole[index] & 3) & 0x1FFF) == 4:
            return DRAW
    if count_bits(straight_outs(ranks_in(cards)) & ~straight_outs(ranks_in(shared))) > 1:
        return DRAW
    return NO_PAIR
