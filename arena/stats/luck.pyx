"""What the cards gave each seat: at every deal, the pots times the change in its equity.

The pots are fixed before the cards fall, and equity before a deal is the mean of equity after it,
so each term has mean zero whatever the agents do or see. Sampling the equities keeps that true.
The pots count after rake, which is also known by the time that a board card falls.

If no agent looked at any card, they might as well all have been dealt at the showdown. That is
one deal, before which everybody in a pot had an even share of it.
"""

cimport cython
from libc.string cimport memcmp, memcpy, memset

from arena.cards.evaluator cimport (
    CardSet, count_bits, joined, lowest_bit, no_cards, strength, with_card,
)
from arena.cards.stream cimport child_seed, next_below
from arena.game cimport rules
from arena.game.rules cimport Pot

cdef enum:
    PREFLOP_RUNOUTS = 64
    FLOP_RUNOUTS = 32
    STREAMS = 100  # coordinates under the seed, apart from those of the cards and the agents


cdef void draw_runouts(
    Runouts* runouts, const Hand* hand, int shown, uint64_t stream
) noexcept nogil:
    cdef CardSet[MAX_SEATS] held
    cdef CardSet[PREFLOP_RUNOUTS] drawn
    cdef CardSet cards = no_cards()
    cdef short[MAX_SEATS][PREFLOP_RUNOUTS] strengths
    cdef uint8_t[52] deck
    cdef uint64_t used = 0, holds, held_by
    cdef int index, seat, other, pick, left = 0, size = 0
    for index in range(shown):
        cards = with_card(cards, hand.board[index])
        used |= 1ULL << hand.board[index]
    for seat in range(hand.seats):
        held[seat] = cards
        for index in range(2 if hand.dealt_in >> seat & 1 else 0):
            held[seat] = with_card(held[seat], hand.hole[seat][index])
            used |= 1ULL << hand.hole[seat][index]
    for index in range(52):
        deck[size] = index
        size += not used >> index & 1
    if shown == 0:
        runouts.count = PREFLOP_RUNOUTS
    elif shown == 3:
        runouts.count = FLOP_RUNOUTS
    elif shown == 4:
        runouts.count = size  # every river
    else:
        runouts.count = 1
    for index in range(runouts.count):
        # Dealing through the whole deck before using a card again spreads the runouts evenly.
        left = left if left >= 5 - shown else size
        cards = no_cards()
        for _ in range(5 - shown):
            pick = next_below(&stream, left)
            left -= 1
            deck[pick], deck[left] = deck[left], deck[pick]
            cards = with_card(cards, deck[left])
        drawn[index] = cards
    for seat in range(hand.seats):
        for index in range(runouts.count):  # in a loop of their own, cache misses overlap
            strengths[seat][index] = strength(joined(held[seat], drawn[index]))
        runouts.holds[seat][seat] = ~0ULL >> (64 - runouts.count)
        for other in range(seat):
            holds = held_by = 0
            for index in range(runouts.count):
                holds = 2 * holds + (strengths[seat][index] >= strengths[other][index])
                held_by = 2 * held_by + (strengths[seat][index] <= strengths[other][index])
            runouts.holds[seat][other], runouts.holds[other][seat] = holds, held_by


cdef void share_pot(
    const Runouts* runouts, int seats, Seats eligible, double amount, double* chips
) noexcept nogil:
    cdef uint64_t[MAX_SEATS] best
    cdef uint64_t taken = 0, tied = 0
    cdef int seat, other, runout, winners
    amount /= runouts.count
    for seat in range(seats):
        best[seat] = ~0ULL if eligible >> seat & 1 else 0
        for other in range(seats):
            if eligible >> other & 1:
                best[seat] &= runouts.holds[seat][other]
        tied |= taken & best[seat]
        taken |= best[seat]
    for seat in range(seats):
        chips[seat] += amount * count_bits(best[seat] & ~tied)
    while tied:
        runout, winners = lowest_bit(tied), 0
        tied &= tied - 1
        for seat in range(seats):
            winners += best[seat] >> runout & 1
        for seat in range(seats):
            chips[seat] += amount * (best[seat] >> runout & 1) / winners


cdef void measure_unseen(const Hand* hand, double* luck) noexcept nogil:
    cdef Pot pot = rules.before_pots()
    cdef double share
    cdef int seat
    for seat in range(hand.seats):
        luck[seat] = hand.seat[seat].won if rules.several(hand.live) else 0
    while rules.several(hand.live) and rules.next_pot(hand, &pot):
        share = <double>pot.amount / count_bits(pot.eligible)
        for seat in range(hand.seats):
            luck[seat] -= share * (pot.eligible >> seat & 1)


@cython.final
cdef class Luck:
    """Measures finished hands. It keeps the last deal's runouts, for its other orderings."""

    cdef Runouts* runouts_of(self, const Hand* hand, int street) noexcept nogil:
        cdef Runouts* runouts = &self.runouts[street]
        cdef int shown = rules.board_size_of(street)
        if not runouts.count or memcmp(runouts.board, hand.board, shown):
            memcpy(runouts.board, hand.board, shown)
            draw_runouts(runouts, hand, shown, child_seed(self.seed, STREAMS + street))
        return runouts

    cdef void add_shares(
        self, const Hand* hand, int street, double weight, double* chips
    ) noexcept nogil:
        cdef Runouts* runouts = self.runouts_of(hand, street)
        cdef Pot pot = rules.before_pots()
        while rules.next_pot(hand, &pot):
            share_pot(runouts, hand.seats, pot.eligible, weight * pot.amount, chips)

    cdef bint measure(
        self, const Hand* hand, const Move* moves, int count, uint64_t seed
    ) noexcept nogil:
        """Fill `by_deal`, or leave it at zero and return False if a hole card is unknown."""
        cdef Hand then  # who was in, and for how much, when cards fell
        cdef const Move* move
        cdef int seat, board, later, street = 0, index = 0, streets = max(hand.board_size - 2, 0)
        rules.copy_hand(&then, hand)
        memset(self.by_deal, 0, sizeof(self.by_deal))
        for seat in range(then.seats):
            then.seat[seat].paid = 0
            if then.dealt_in >> seat & 1 and then.hole[seat][0] == rules.UNKNOWN_CARD:
                return False
        if (
            seed != self.seed or then.seats != self.seats
            or memcmp(self.hole, then.hole, 2 * then.seats)
        ):
            self.seed, self.seats = seed, then.seats
            memcpy(self.hole, then.hole, 2 * then.seats)
            for later in range(4):
                self.runouts[later].count = 0
        then.live = then.dealt_in
        cdef double forced = forced_pot(hand)
        share_pot(self.runouts_of(&then, 0), then.seats, then.live, forced, self.by_deal[0])
        for seat in range(then.seats):
            if then.live >> seat & 1:
                self.by_deal[0][seat] -= forced / count_bits(then.live)
        while street < streets:
            while index < count and moves[index].round <= rules.round_of(street):
                move = &moves[index]
                then.seat[move.seat].paid += move.added * (-1 if move.kind == rules.RETURN else 1)
                if move.kind == rules.FOLD:
                    then.live &= ~(1 << move.seat)
                index += 1
            later = street + 1 if index < count else streets  # all-in: the terms telescope
            self.add_shares(&then, street, -1, self.by_deal[street + 1])
            if index < count or hand.boards == 1:
                self.add_shares(&then, later, 1, self.by_deal[street + 1])
            else:
                for board in range(hand.boards):
                    memcpy(then.board, rules.board_of(hand, board), 5)
                    self.add_shares(&then, later, 1.0 / hand.boards, self.by_deal[street + 1])
            street = later
        return True


cdef inline double forced_pot(const Hand* hand) noexcept nogil:
    """What the rules ask for before the hole cards, whether or not every stack covers it."""
    cdef int players = count_bits(hand.dealt_in)
    return (
        hand.rules.small_blind + hand.rules.big_blind + hand.rules.ante * players
        + hand.rules.big_blind_ante + (hand.rules.straddle if players > 2 else 0)
    )
