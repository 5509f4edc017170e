"""Equity against unknown hands, as a cached pure function that a bot can call at every turn."""

from libc.stdint cimport uint64_t

from arena.cards.evaluator cimport CardSet, count_bits, joined, no_cards, strength, tables
from arena.cards.shuffles cimport (
    BATCH, Deck, card_set, deal_cards, dealt_card, fill_deck, seed_deck, shuffle
)
from arena.cards.sizes cimport MAX_SEATS
from arena.cards.stream cimport child_seed

from arena.errors import InputError

cdef enum:
    WHOLE_POT = 720_720  # divides by every number of players
    CACHE_SIZE = 1 << 15

cdef struct Remembered:
    uint64_t hand, board
    long long opponents, trials
    double equity

cdef Remembered[CACHE_SIZE] cache
cdef int[MAX_SEATS + 1] SHARES = [0] + [WHOLE_POT // (n + 1) for n in range(MAX_SEATS)]


cdef void sort_suits(uint64_t* hand, uint64_t* board) noexcept:
    """Rename the suits so that all deals that differ only in suits become the same deal."""
    cdef uint64_t[4] suits
    cdef int suit, other
    for suit in range(4):
        suits[suit] = (hand[0] >> 16 * suit & 0xFFFF) << 16 | board[0] >> 16 * suit & 0xFFFF
        for other in range(suit):
            suits[other], suits[suit] = (
                min(suits[other], suits[suit]), max(suits[other], suits[suit])
            )
    hand[0] = board[0] = 0
    for suit in range(4):
        hand[0] |= suits[suit] >> 16 << 16 * suit
        board[0] |= (suits[suit] & 0xFFFF) << 16 * suit


cdef double sample_unknown(Remembered* spot, uint64_t state) noexcept:
    cdef CardSet hand = no_cards(), known = no_cards(), other
    cdef CardSet[BATCH] boards
    cdef int[BATCH] mine, theirs, sharers  # sharers is 0 once the hand is beaten
    cdef int card, deal, missing = 5 - count_bits(spot.board)
    cdef long long start = 0, share = 0
    cdef Deck deck
    for card in range(52):
        if tables.card[card].bits & spot.hand:
            hand = joined(hand, tables.card[card])
        if tables.card[card].bits & spot.board:
            known = joined(known, tables.card[card])
    hand = joined(hand, known)
    fill_deck(&deck, spot.hand | spot.board)
    seed_deck(&deck, &state)
    while start < spot.trials:
        shuffle(&deck, missing + 2 * spot.opponents)
        deal_cards(&deck, 0, missing, boards)
        for deal in range(BATCH):
            mine[deal] = strength(joined(boards[deal], hand))
            sharers[deal] = 1
        for card in range(missing, missing + 2 * spot.opponents, 2):
            for deal in range(BATCH):
                other = joined(dealt_card(&deck, card, deal), dealt_card(&deck, card + 1, deal))
                theirs[deal] = strength(joined(joined(known, boards[deal]), other))
            # Without branches: a tie adds a sharer, and a better hand clears them all.
            for deal in range(BATCH):
                sharers[deal] += (theirs[deal] == mine[deal]) & (sharers[deal] > 0)
                sharers[deal] &= -(theirs[deal] <= mine[deal])
        for deal in range(min(BATCH, spot.trials - start)):
            share += SHARES[sharers[deal]]
        start += BATCH
    return share / (<double>WHOLE_POT * spot.trials)


def equity_vs_unknown(hand, board=(), long long opponents=1, long long trials=1000):
    """The share of the pot that `hand` wins against `opponents` random hands, from `trials` deals.

    Made for bots: pass `state.hands[seat]` and `state.board`. The deals are seeded from the cards,
    so equal questions get equal answers, and recent answers come from a cache.
    """
    cdef Remembered spot = Remembered(
        card_set(hand).bits, card_set(board).bits, opponents, trials, 0
    )
    if count_bits(spot.hand) != 2 or count_bits(spot.board) > 5 or spot.hand & spot.board:
        raise InputError("give two hole cards and at most five other cards for the board")
    if not 1 <= opponents < MAX_SEATS:
        raise InputError(f"opponents must be from 1 to {MAX_SEATS - 1}, not {opponents}")
    if not 1 <= trials <= 100_000_000:
        raise InputError(f"trials must be from 1 to 100,000,000, not {trials}")
    sort_suits(&spot.hand, &spot.board)
    cdef uint64_t seed = child_seed(child_seed(spot.hand, spot.board), opponents)
    cdef Remembered* slot = &cache[seed & (CACHE_SIZE - 1)]
    if (
        slot.hand != spot.hand or slot.board != spot.board
        or slot.opponents != opponents or slot.trials != trials
    ):
        spot.equity = sample_unknown(&spot, seed)
        slot[0] = spot
    return slot.equity
