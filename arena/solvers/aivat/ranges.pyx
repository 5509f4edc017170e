"""An opponent's range, and one player's equity against it, for a few microseconds each."""

from arena.cards.evaluator cimport count_bits, strength
from arena.cards.stream cimport draw_card, next_unit

from arena.cards.ranges import COMBOS

cdef enum:
    FLOP_RUNOUTS = 128  # that the hands of a range take turns at

for _index, (_one, _other) in enumerate(COMBOS):
    COMBO_CARDS[_index] = plus_card(plus_card(empty_group(), _one), _other)


cdef void fill_range(Range* hands, const double* weights, uint64_t seen) noexcept nogil:
    """From a weight for each of `COMBOS`, or NULL for equal ones."""
    cdef int combo
    for combo in range(COMBO_COUNT):
        hands.combos[combo] = combo
        hands.weights[combo] = weights[combo] if weights else 1
    hands.size = COMBO_COUNT
    remove_blocked(hands, seen)


cdef void remove_blocked(Range* hands, uint64_t seen) noexcept nogil:
    """Drop the hands that hold a card of `seen`, and those without weight."""
    cdef int index, combo, kept = 0
    cdef double weight, total = 0
    for index in range(hands.size):
        combo, weight = hands.combos[index], hands.weights[index]
        hands.combos[kept], hands.weights[kept] = combo, weight
        hands.equities[kept] = hands.equities[index]
        kept += (weight > 0) & (COMBO_CARDS[combo].mask & seen == 0)
    for index in range(kept):
        total += hands.weights[index]
    hands.size, hands.total = kept, total


cdef void pick_combos(
    const Range* hands, int count, uint64_t* stream, short* picked
) noexcept nogil:
    """Take hands at even steps through the range, which adds less noise than drawing each."""
    cdef double step = hands.total / count, reached = hands.weights[0]
    cdef double target = next_unit(stream) * step
    cdef int taken, index = 0
    for taken in range(count):
        while reached <= target and index < hands.size - 1:
            index += 1
            reached += hands.weights[index]
        picked[taken] = hands.combos[index]
        target += step


cdef inline CardGroup draw_cards(int count, uint64_t seen, uint64_t* stream) noexcept nogil:
    cdef CardGroup drawn = empty_group()
    for _ in range(count):
        drawn = plus_card(drawn, draw_card(stream, &seen))
    return drawn


cdef int list_runouts(
    CardGroup* runouts, int missing, uint64_t seen, uint64_t* stream
) noexcept nogil:
    """Ways to fill up a board: a sample of them for a flop, and otherwise all, shuffled."""
    cdef int index, count = 1
    if missing == 2:
        count = FLOP_RUNOUTS
    elif missing == 1:
        count = 52 - count_bits(seen)
    for index in range(count):
        runouts[index] = draw_cards(missing, seen, stream)
        if missing == 1:
            seen |= runouts[index].mask
    return count


cdef void rate_combos(
    Range* hands, CardGroup hole, CardGroup board, int runouts, uint64_t* stream
) noexcept nogil:
    """Set `equities` after the flop, each from about so many runouts. The river's are exact."""
    cdef CardGroup[FLOP_RUNOUTS] boards
    cdef int[FLOP_RUNOUTS] ours
    cdef CardGroup held
    cdef int missing = 5 - count_bits(board.mask)
    cdef int count = list_runouts(boards, missing, hole.mask | board.mask, stream)
    cdef int index, theirs, points, counted, tried, turn = 0
    for index in range(count):
        boards[index].cards = joined(boards[index].cards, board.cards)
        ours[index] = strength(joined(boards[index].cards, hole.cards))
    for index in range(hands.size):
        held = COMBO_CARDS[hands.combos[index]]
        points = counted = tried = 0
        while counted < runouts and tried < count:
            if not boards[turn].mask & held.mask:
                theirs = strength(joined(boards[turn].cards, held.cards))
                points += (ours[turn] > theirs) + (ours[turn] >= theirs)
                counted += 1
            tried += 1
            turn = turn + 1 if turn + 1 < count else 0
        hands.equities[index] = <float>points / (2 * max(counted, 1))


cdef void draw_showdowns(
    Showdowns* showdowns, int count, const Range* hands, CardGroup hole, CardGroup board,
    int drawn, uint64_t* stream,
) noexcept nogil:
    """Against `hands`, or with NULL against any two cards. Each adds `drawn` cards to the board."""
    cdef short[MAX_SHOWDOWNS] picked
    cdef CardGroup held, runout
    cdef CardSet shared
    cdef uint64_t seen = hole.mask | board.mask
    cdef int index
    showdowns.count, showdowns.ours_vary = min(count, <int>MAX_SHOWDOWNS), drawn > 0
    if hands:
        pick_combos(hands, showdowns.count, stream, picked)
    for index in range(showdowns.count):
        held = COMBO_CARDS[picked[index]] if hands else draw_cards(2, seen, stream)
        runout = draw_cards(drawn, seen | held.mask, stream)
        shared = joined(board.cards, runout.cards)
        showdowns.ours[index] = joined(shared, hole.cards)
        showdowns.theirs[index] = joined(shared, held.cards)
        showdowns.masks[index] = held.mask | runout.mask


cdef double equity_with(const Showdowns* showdowns, CardGroup dealt) noexcept nogil:
    """The player's equity once `dealt` completes the boards, in the showdowns that allow it."""
    cdef int index, theirs, points = 0, counted = 0
    cdef int ours = strength(joined(showdowns.ours[0], dealt.cards))
    cdef bint is_possible
    # A card that is there twice gives a strength that means nothing, but costs less than a branch.
    for index in range(showdowns.count):
        if showdowns.ours_vary:
            ours = strength(joined(showdowns.ours[index], dealt.cards))
        theirs = strength(joined(showdowns.theirs[index], dealt.cards))
        is_possible = showdowns.masks[index] & dealt.mask == 0
        points += is_possible * ((ours > theirs) + (ours >= theirs))
        counted += is_possible
    return points / (2.0 * counted) if counted else 0.5
