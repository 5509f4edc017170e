"""Builds the evaluator's 300 kB of tables on import. The hot function is in evaluator.pxd.

Ranks add up in base 5, times an odd constant modulo 2**31, so no two multisets of ranks share a
key. A key's top bits pick a displacement that moves its low bits to a free slot: a perfect hash.
"""

from libc.stdint cimport uint8_t
from libc.stdlib cimport calloc, free, qsort

from arena.cards.card import parse_cards
from arena.errors import InputError

cdef enum:
    HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH

cdef enum:
    BUCKET_LIMIT = 32
    FIVE_CARD_CLASSES = 7462

cdef struct FiveCards:
    uint64_t score  # orders hands, but sparsely
    uint16_t* cell

cdef struct Draft:
    uint8_t bucket_size[1 << BUCKET_BITS]
    int bucket[1 << BUCKET_BITS][BUCKET_LIMIT]
    uint8_t taken[1 << SLOT_BITS]
    FiveCards classes[FIVE_CARD_CLASSES]
    int class_count

ctypedef void (*Visitor)(Draft*, uint64_t key, uint64_t counts) noexcept


cdef inline uint64_t rank_key(int rank) noexcept:
    return tables.card[4 * rank].key >> 33 << 33


cdef void each_multiset(
    Draft* draft, Visitor visit, int size, int lowest=0, uint64_t key=0, uint64_t counts=0
) noexcept:
    """Visit every multiset of `size` ranks; `counts` has four bits for each rank."""
    if size == 0:
        visit(draft, key, counts)
        return
    cdef int rank
    for rank in range(lowest, 13):
        if counts >> 4 * rank & 15 < 4:
            each_multiset(
                draft, visit, size - 1, rank, key + rank_key(rank), counts + (1ULL << 4 * rank)
            )


cdef void put_in_bucket(Draft* draft, uint64_t key, uint64_t counts) noexcept:
    cdef int bucket = key >> (64 - BUCKET_BITS)
    draft.bucket[bucket][draft.bucket_size[bucket]] = unsuited_slot(key)
    draft.bucket_size[bucket] += 1


cdef void displace(Draft* draft, int bucket) noexcept:
    cdef int shift = 0, placed = 0, size = draft.bucket_size[bucket]
    while placed < size:
        if draft.taken[draft.bucket[bucket][placed] ^ shift]:
            shift += 1
            placed = 0
        else:
            placed += 1
    for placed in range(size):
        draft.taken[draft.bucket[bucket][placed] ^ shift] = True
    tables.displacement[bucket] = shift


cdef void list_five_cards(Draft* draft, uint64_t key, uint64_t counts) noexcept:
    cdef int rank, count, category, ranks = 0
    cdef int[5] groups = [0, 0, 0, 0, 0]
    cdef uint64_t kickers = 0
    for rank in range(13):
        count = counts >> 4 * rank & 15
        if count:
            groups[count] += 1
            ranks |= 1 << rank
            kickers |= 1ULL << 13 * (count - 1) + rank
    cdef bint wheel = ranks == 0x100F
    cdef bint straight = wheel or ranks >> lowest_bit(ranks) == 31
    if wheel:
        kickers = 0
    if groups[4]:
        category = QUADS
    elif groups[3]:
        category = FULL_HOUSE if groups[2] else TRIPS
    else:
        category = STRAIGHT if straight else groups[2]
    add_class(draft, category, kickers, &tables.unsuited[unsuited_slot(key)])
    if groups[1] == 5:
        add_class(draft, STRAIGHT_FLUSH if straight else FLUSH, kickers, &tables.flush[ranks])


cdef void add_class(Draft* draft, uint64_t category, uint64_t kickers, uint16_t* cell) noexcept:
    draft.classes[draft.class_count] = FiveCards(category << 52 | kickers, cell)
    draft.class_count += 1


cdef int by_score(const void* one, const void* other) noexcept nogil:
    return 1 if (<FiveCards*>one).score > (<FiveCards*>other).score else -1


cdef void number_five_cards(Draft* draft) noexcept:
    cdef int index, value = 0
    qsort(draft.classes, FIVE_CARD_CLASSES, sizeof(FiveCards), by_score)
    for index in range(FIVE_CARD_CLASSES):
        value = max(value, <int>(draft.classes[index].score >> 52 << CATEGORY_SHIFT)) + 1
        draft.classes[index].cell[0] = value


cdef void keep_best_subset(Draft* draft, uint64_t key, uint64_t counts) noexcept:
    cdef uint16_t* cell = &tables.unsuited[unsuited_slot(key)]
    cdef int rank
    for rank in range(13):
        if counts >> 4 * rank & 15:
            cell[0] = max(cell[0], tables.unsuited[unsuited_slot(key - rank_key(rank))])


cdef void build_tables(Draft* draft) noexcept:
    cdef int card, size, bucket, ranks, rank
    cdef uint64_t power = 0x2C1B3C6DULL << 33
    for card in range(52):
        tables.card[card] = CardSet(
            power + (1 << 4 * (card & 3)), 1ULL << 16 * (card & 3) + (card >> 2)
        )
        if card & 3 == 3:
            power *= 5
    for size in range(5, 8):
        each_multiset(draft, put_in_bucket, size)
    for size in range(BUCKET_LIMIT, 0, -1):
        for bucket in range(1 << BUCKET_BITS):
            if draft.bucket_size[bucket] == size:
                displace(draft, bucket)
    each_multiset(draft, list_five_cards, 5)
    number_five_cards(draft)
    each_multiset(draft, keep_best_subset, 6)
    each_multiset(draft, keep_best_subset, 7)
    for ranks in range(1 << 13):
        if count_bits(ranks) > 5:
            for rank in range(13):
                tables.flush[ranks] = max(tables.flush[ranks], tables.flush[ranks & ~(1 << rank)])


cdef Draft* scratch = <Draft*>calloc(1, sizeof(Draft))
if scratch == NULL:
    raise MemoryError
build_tables(scratch)
free(scratch)


def evaluate(cards):
    """The strength of the best hand in five to seven cards. Higher wins; equal ties."""
    parsed = parse_cards(cards)
    if not 5 <= len(parsed) <= 7:
        raise InputError(f"a hand is ranked from 5 to 7 cards, not {len(parsed)}")
    cdef CardSet held = no_cards()
    for card in parsed:
        held = with_card(held, checked_card(card))
    return strength(held)


cdef int checked_card(int card) except -1:
    if not 0 <= card < 52:
        raise InputError(f"{card} is not a card")
    return card


cdef void count_from(CardSet held, int lowest, int missing, uint64_t* counts) noexcept:
    cdef int card
    for card in range(lowest, 52):
        if missing == 1:
            counts[strength(with_card(held, card)) >> CATEGORY_SHIFT] += 1
        else:
            count_from(with_card(held, card), card + 1, missing - 1, counts)


def count_categories(int size):
    """How many of all hands of `size` cards fall in each category, high card first."""
    if not 5 <= size <= 7:
        raise InputError(f"a hand is ranked from 5 to 7 cards, not {size}")
    cdef uint64_t[9] counts = [0, 0, 0, 0, 0, 0, 0, 0, 0]
    count_from(no_cards(), 0, size, counts)
    return list(counts)
