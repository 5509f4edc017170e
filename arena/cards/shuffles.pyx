"""Shuffles in batches, as branch-free loops that compilers turn into vector instructions.

All of it is integer arithmetic, so a seed deals the same cards with or without those instructions.
"""

from libc.string cimport memcpy

from arena.cards.cpu_dispatch cimport void_for_each_cpu
from arena.cards.evaluator cimport checked_card, tables
from arena.cards.stream cimport next_bits

from arena.cards.card import Card, parse_cards
from arena.errors import InputError


cdef CardSet card_set(cards) except *:
    cdef CardSet held = no_cards(), one
    for card in parse_cards(cards) if isinstance(cards, str) else cards:
        one = tables.card[checked_card(Card(card) if isinstance(card, str) else card)]
        if held.bits & one.bits:
            raise InputError(f"the card {card} appears twice")
        held = joined(held, one)
    return held


cdef void fill_deck(Deck* deck, uint64_t gone) noexcept nogil:
    cdef int card
    deck.size = 0
    for card in range(52):
        deck.card[deck.size] = tables.card[card]
        deck.size += not tables.card[card].bits & gone


cdef void seed_deck(Deck* deck, uint64_t* state) noexcept nogil:
    cdef int word, deal
    cdef uint64_t bits
    for deal in range(BATCH):
        for word in range(2):
            bits = next_bits(state)
            deck.chance[2 * word][deal] = <uint32_t>bits
            deck.chance[2 * word + 1][deal] = bits >> 32


cdef inline uint32_t next_chance(Deck* deck, int deal) noexcept nogil:
    cdef uint32_t a = deck.chance[0][deal], b = deck.chance[1][deal]
    cdef uint32_t c = deck.chance[2][deal] ^ a, d = deck.chance[3][deal] ^ b
    cdef uint32_t result = a + deck.chance[3][deal]
    deck.chance[0][deal] = a ^ d
    deck.chance[1][deal] = b ^ c
    deck.chance[2][deal] = c ^ b << 9
    deck.chance[3][deal] = d << 11 | d >> 21
    return result


cdef void_for_each_cpu draw_places(Deck* deck, int cards) noexcept nogil:
    """Draw card n as a place among the size - n cards left, then step it over the earlier ones."""
    cdef int8_t[BATCH] earlier
    cdef uint32_t left
    cdef int card, later, deal
    for card in range(cards - 1, -1, -1):
        left = deck.size - card
        for deal in range(BATCH):
            earlier[deal] = (next_chance(deck, deal) >> 6) * left >> 26
        memcpy(deck.order[card], earlier, BATCH)
        for later in range(card + 1, cards):
            for deal in range(BATCH):
                deck.order[later][deal] += deck.order[later][deal] >= earlier[deal]


cdef void shuffle(Deck* deck, int cards) noexcept nogil:
    """Put new random cards in the first `cards` places of every shuffle."""
    draw_places(deck, cards)
