from libc.stdint cimport uint16_t, uint64_t

cdef extern from *:
    int count_bits "__builtin_popcountll"(uint64_t) noexcept nogil
    int lowest_bit "__builtin_ctzll"(uint64_t) noexcept nogil

cdef enum:
    CATEGORY_SHIFT = 12  # a strength is category << 12 | order within the category
    BUCKET_BITS = 14
    SLOT_BITS = 17

# A set of cards that grows by addition.
#   key:  the top 31 bits identify the ranks; the low 16 hold a four-bit counter for each suit
#   bits: 13 rank flags for each suit, 16 bits apart
cdef struct CardSet:
    uint64_t key
    uint64_t bits

cdef struct Tables:
    CardSet card[52]
    uint16_t flush[1 << 13]
    uint16_t displacement[1 << BUCKET_BITS]
    uint16_t unsuited[1 << SLOT_BITS]

cdef Tables tables

cdef int checked_card(int card) except -1


cdef inline CardSet no_cards() noexcept nogil:
    return CardSet(0, 0)


cdef inline CardSet joined(CardSet some, CardSet others) noexcept nogil:
    return CardSet(some.key + others.key, some.bits + others.bits)


cdef inline CardSet with_card(CardSet cards, int card) noexcept nogil:
    return joined(cards, tables.card[card])


cdef inline int unsuited_slot(uint64_t key) noexcept nogil:
    return (key >> 33 & ((1 << SLOT_BITS) - 1)) ^ tables.displacement[key >> (64 - BUCKET_BITS)]


cdef inline int strength(CardSet cards) noexcept nogil:
    """The strength of five to seven distinct cards: higher wins, and none is 0."""
    cdef uint64_t flushes = (cards.key + 0x3333) & 0x8888
    if flushes:
        return tables.flush[cards.bits >> (4 * (lowest_bit(flushes) - 3)) & 0x1FFF]
    return tables.unsuited[unsuited_slot(cards.key)]
