from libc.stdint cimport int8_t, uint32_t, uint64_t

from arena.cards.evaluator cimport CardSet, joined, no_cards

cdef enum:
    BATCH = 64

# Many shuffles of the undealt cards at once. Card n of shuffle s is card[order[n][s]].
cdef struct Deck:
    CardSet card[52]
    int size
    int8_t order[52][BATCH]
    uint32_t chance[4][BATCH]  # a xoshiro128+ generator for each shuffle

cdef CardSet card_set(cards) except *
cdef void fill_deck(Deck* deck, uint64_t gone) noexcept nogil
cdef void seed_deck(Deck* deck, uint64_t* state) noexcept nogil
cdef void shuffle(Deck* deck, int cards) noexcept nogil


cdef inline CardSet dealt_card(const Deck* deck, int card, int deal) noexcept nogil:
    return deck.card[deck.order[card][deal]]


cdef inline void deal_cards(const Deck* deck, int first, int count, CardSet* sets) noexcept nogil:
    """Gather `count` cards of each shuffle, from place `first` on, into one set for each."""
    cdef int card, deal
    for deal in range(BATCH):
        sets[deal] = dealt_card(deck, first, deal) if count & 1 else no_cards()
    for card in range(first + (count & 1), first + count, 2):
        for deal in range(BATCH):
            sets[deal] = joined(
                sets[deal], joined(dealt_card(deck, card, deal), dealt_card(deck, card + 1, deal))
            )
