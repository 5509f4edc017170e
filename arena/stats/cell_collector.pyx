# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Counts each finished hand in the cells that a report reads. report_cells.py has the layout."""

from libc.math cimport rint
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from arena.cards.sizes cimport CLASS_COUNT
from arena.cards.stream cimport child_seed
from arena.game cimport rules
from arena.game.rules cimport MAX_SEATS, UNKNOWN_CARD, Chips, Hand, Move, size_of
from arena.game.state cimport GameState, position_name, starting_stack
from arena.game.chips cimport signed_chips
from arena.stats.holdings cimport TOP_PAIR, holding
from arena.stats.luck cimport Luck
from arena.stats.preflop cimport Entries, preflop_entries

import numpy as np

from arena.cards.ranges import class_of
from arena.stats.example_hands import pack_example
from arena.stats.spots import CLASS_TIERS

cpdef enum:
    SPOT, START, RIVAL, FAULT, EXTREME  # kinds of cell

cpdef enum:  # columns
    GROUPS = 16
    SLOTS = 3
    KEY = 0, COUNT, CHANCES, CALLED, RAISED, UPSIDE, SUMS
    RANKS = SUMS + GROUPS
    HANDS = RANKS + SLOTS
    WIDTH = HANDS + SLOTS

cpdef enum:
    CELL_UNITS_PER_BB = 10_000
    MAX_MOVES = 256  # a longer hand is counted, but not kept as an example
    UNKNOWN_START = CLASS_COUNT

cdef enum:  # the parts of a spot, each in the order of its names in spots.py
    UNOPENED, LIMP, BET, BIG_BET, RAISE, RERAISE, ALL_IN
    FOLDS = 0, CALLS, RAISES, SHOVES
    OUT_OF_POSITION = 6, IN_POSITION
    STRONG_TIER = 3, UNSEEN = 7

cdef uint8_t[53][53] STARTS
cdef uint8_t[CLASS_COUNT + 1] TIERS = [*CLASS_TIERS, UNSEEN]
cdef uint8_t[MAX_SEATS] SEAT_GROUPS = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 2, 3, 4, 5]
STARTS = [
    [UNKNOWN_START if 52 in (one, other) else class_of(one, other) for one in range(53)]
    for other in range(53)
]

cdef enum:
    RECENT_BITS = 14

cdef struct Found:
    int64_t key  # plus 1, so that 0 is none
    Py_ssize_t row


cdef class CellCollector:
    cdef readonly int agents
    cdef readonly set also_followed
    cdef readonly dict hands
    cdef dict rows
    cdef Found[1 << RECENT_BITS] recent  # by a hash of the key, to spare `rows`
    cdef int64_t[:, ::1] table
    cdef Py_ssize_t hands_limit
    # Of the hand being added:
    cdef int64_t[MAX_SEATS] who, rake
    cdef bint[MAX_SEATS] followed  # and dealt in
    cdef int64_t[SLOTS] draws
    cdef int64_t mark, group
    cdef double scale
    cdef bint wanted, keepable

    def __cinit__(self, int agents):
        self.agents, self.also_followed, self.hands, self.rows = agents, set(), {}, {}
        self.table = np.zeros((1024, WIDTH), np.int64)

    @property
    def cells(self):
        return np.asarray(self.table)[:len(self.rows)]

    cdef int64_t* cell_of(self, int64_t key) except NULL:
        cdef Found* found = &self.recent[key * 0x9E3779B97F4A7C15ULL >> (64 - RECENT_BITS)]
        if found.key != key + 1:
            if len(self.rows) == self.table.shape[0]:
                self.table = np.pad(self.table, ((0, len(self.rows) // 2), (0, 0)))
            found.key, found.row = key + 1, self.rows.setdefault(key, len(self.rows))
            self.table[found.row, <int>KEY] = key
        return &self.table[found.row, 0]

    def absorb(self, const int64_t[:, ::1] cells not None, hands):
        cdef const int64_t* theirs
        cdef int64_t* ours
        cdef int row, column
        if cells.shape[1] != WIDTH:
            raise ValueError(f"a cell has {WIDTH} columns")
        for row in range(cells.shape[0]):
            theirs, ours = &cells[row, 0], self.cell_of(cells[row, <int>KEY])
            for column in range(COUNT, RANKS):
                ours[column] += theirs[column]
            for column in range(SLOTS):
                if take_slot(ours, column, theirs[RANKS + column], theirs[HANDS + column]):
                    self.hands[ours[HANDS + column]] = hands[ours[HANDS + column]]
        self.drop_spare_hands(False)

    cpdef drop_spare_hands(self, bint now):
        if now or len(self.hands) > self.hands_limit:
            used = set(self.cells[:, HANDS:].ravel().tolist())
            self.hands = {mark: hand for mark, hand in self.hands.items() if mark in used}
            self.hands_limit = 2 * len(self.hands) + len(self.rows) + 10_000

    cdef int64_t* count(self, int kind, int seat, int64_t index, double chips) except NULL:
        cdef int64_t key = self.who[seat] << 32 | index << 3 | kind
        cdef int64_t* cell = self.cell_of(key)
        cell[<int>COUNT] += 1
        cell[SUMS + self.group] += self.units(chips)
        return cell

    cdef inline int64_t units(self, double chips) noexcept:
        return <int64_t>rint(max(-1e15, min(chips * self.scale, 1e15)))

    cdef void offer(self, int64_t* cell, int64_t size, int move) noexcept:
        """The first slot goes to the largest hand, and the others are drawn at random."""
        cdef int64_t rank
        cdef int slot
        for slot in range(SLOTS if self.keepable and size > 0 else 0):
            rank = (self.draws[slot] if slot else size) * MAX_MOVES + move
            self.wanted |= take_slot(cell, slot, rank, self.mark)

    def add(self, GameState state not None, tuple agents not None, uint64_t hand_id, Luck luck,
            rake=None, source=None, long long unit=-1, notes=None):
        cdef Hand* hand = &state.hand
        cdef uint64_t mark = hand_id, deal = 0
        cdef int seat, slot
        if hand.round != rules.COMPLETE or len(agents) != hand.seats:
            raise ValueError("only a finished hand, with an agent for each seat, can be counted")
        for seat in range(hand.seats):
            self.who[seat] = <unsigned int>agents[seat]
            self.followed[seat] = hand.dealt_in >> seat & 1 and (
                self.who[seat] < self.agents or agents[seat] in self.also_followed
            )
            self.rake[seat] = 0 if rake is None else signed_chips(hand.rules.unit, rake[seat])
            mark = child_seed(mark, self.who[seat])
            deal = child_seed(deal, hand.hole[seat][0] << 8 | hand.hole[seat][1])
            if hand.dealt_in >> seat & 1 and hand.hole[seat][0] == UNKNOWN_CARD:
                luck, deal = None, child_seed(deal, hand_id)
        self.mark = child_seed(mark, deal) >> 1 | 1
        self.group = (deal if unit < 0 else <uint64_t>unit) % GROUPS
        for slot in range(1, SLOTS):
            self.draws[slot] = child_seed(self.mark, slot) >> 14
        self.scale = <double>CELL_UNITS_PER_BB / hand.rules.big_blind
        self.wanted, self.keepable = False, state.logged < MAX_MOVES
        self.count_decisions(state, luck)
        self.count_results(state, luck)
        self.count_rivals(hand)
        if self.wanted:
            self.hands[self.mark] = pack_example(state, hand_id, agents, rake, source, notes)
            self.drop_spare_hands(False)

    cdef double result(self, const Hand* hand, int seat, int street, Luck luck) noexcept:
        """The seat's profit, less what the cards after this street gave it."""
        cdef double chips = hand.seat[seat].won - hand.seat[seat].paid - self.rake[seat]
        cdef int later
        for later in range(street + 1, 0 if luck is None else 4):
            chips -= luck.by_deal[later][seat]
        return chips

    cdef int count_decisions(self, GameState state, Luck luck) except -1:
        cdef Hand* hand = &state.hand
        cdef Chips[MAX_SEATS] paid
        cdef int[MAX_SEATS] last_spot
        cdef Chips owed, pot = 0, final_pot = 0, highest = hand.rules.big_blind
        cdef rules.Seats live = hand.dealt_in
        cdef int index, seat, now, street = 0, facing = UNOPENED, faced, held, place, did, spot
        cdef int64_t* cell
        cdef Move* move
        cdef double value
        memset(paid, 0, sizeof(paid))
        memset(last_spot, -1, sizeof(last_spot))
        for seat in range(hand.seats):
            final_pot += hand.seat[seat].paid
        for index in range(state.logged):
            move = &state.log.moves[index]
            seat, now = move.seat, rules.street_of(move.round)
            if now != street:
                street, facing, highest = now, UNOPENED, 0
            if move.correction and self.followed[seat]:
                self.offer(self.count(FAULT, seat, move.correction, 0), 1, index)
            if rules.is_decision(move.kind) and move.kind != rules.CHECK:
                did = action_of(move)
                faced = facing
                owed = highest - move.total + move.added
                if owed >= starting_stack(hand, seat) - paid[seat]:
                    faced, owed = ALL_IN, starting_stack(hand, seat) - paid[seat]
                held = TIERS[STARTS[hand.hole[seat][0]][hand.hole[seat][1]]]
                if street == 0:
                    place = SEAT_GROUPS[position_name(hand, seat)]
                else:
                    place = OUT_OF_POSITION
                    if rules.seat_after(live, seat) == rules.seat_after(live, hand.dealer):
                        place = IN_POSITION
                    if held != UNSEEN:
                        held = holding(hand.hole[seat], hand.board, rules.board_size_of(street))
                spot = street << 12 | place << 9 | faced << 6 | held << 3 | did
                if spot != last_spot[seat] and self.followed[seat]:
                    last_spot[seat], value = spot, 0
                    if did != FOLDS:
                        value = self.result(hand, seat, street, luck) + paid[seat]
                    elif luck is not None and (
                        street == 3 or faced == ALL_IN
                        or held >= (TOP_PAIR if street else STRONG_TIER)
                    ):
                        value = -worth_of_calling(state, index, street, luck)
                    cell = self.count(SPOT, seat, spot, value)
                    cell[<int>UPSIDE] += self.units(owed if did == FOLDS else final_pot)
                    self.offer(cell, self.units(-value), index)
                if did == FOLDS:
                    live &= ~(1 << seat)
                elif did == CALLS:
                    facing = LIMP if facing == UNOPENED else facing
                elif did == SHOVES:
                    facing = ALL_IN
                elif move.kind == rules.BET:
                    facing = BIG_BET if 4 * move.added > 3 * pot else BET
                else:
                    facing = RERAISE if facing >= RAISE else RAISE
            if move.kind != rules.RETURN:
                highest = max(highest, move.total)
                paid[seat] += move.added
                pot += move.added
        return 0

    cdef int count_results(self, GameState state, Luck luck) except -1:
        cdef Hand* hand = &state.hand
        cdef Entries entries = preflop_entries(state.log.moves, state.logged)
        cdef int64_t* cell
        cdef double value
        cdef int seat, start
        for seat in range(hand.seats):
            if self.followed[seat]:
                start = STARTS[hand.hole[seat][0]][hand.hole[seat][1]]
                cell = self.count(START, seat, start, self.result(hand, seat, 0, luck))
                cell[<int>CHANCES] += entries.asked >> seat & 1
                cell[<int>CALLED] += (entries.entered & ~entries.raised) >> seat & 1
                cell[<int>RAISED] += entries.raised >> seat & 1
                value = self.result(hand, seat, 0, None)
                self.offer(self.count(EXTREME, seat, value > 0, value), self.units(abs(value)), 0)
        return 0

    cdef int count_rivals(self, const Hand* hand) except -1:
        """Each loser pays the winners in proportion to their gains before rake."""
        cdef double[MAX_SEATS] gain, loss
        cdef double flow, gains = 0
        cdef int seat, other
        for seat in range(hand.seats):
            flow = hand.seat[seat].won + hand.seat[seat].rake - hand.seat[seat].paid
            gain[seat], loss[seat] = max(flow, 0), max(-flow, 0)
            gains += gain[seat]
        for seat in range(hand.seats):
            for other in range(hand.seats if self.followed[seat] else 0):
                if self.who[seat] < self.who[other] and self.followed[other]:
                    flow = gain[seat] * loss[other] - loss[seat] * gain[other]
                    self.count(RIVAL, seat, self.who[other], flow / max(gains, 1))
        return 0


cdef inline int action_of(const Move* move) noexcept:
    if move.kind == rules.FOLD:
        return FOLDS
    if move.kind == rules.CALL:
        return CALLS
    return SHOVES if move.all_in else RAISES


cdef inline bint take_slot(int64_t* cell, int slot, int64_t rank, int64_t mark) noexcept:
    """Make a hand the slot's example if it ranks higher than the one there."""
    if rank < cell[RANKS + slot] or (rank == cell[RANKS + slot] and mark <= cell[HANDS + slot]):
        return False
    cell[RANKS + slot], cell[HANDS + slot] = rank, mark
    return True


cdef double worth_of_calling(GameState state, int fold, int street, Luck luck) noexcept:
    """What a folder would have made by calling all of this street's bets, then checking down."""
    cdef Hand then
    cdef double[MAX_SEATS] shares
    cdef Chips price = 0
    cdef int index, seat = state.log.moves[fold].seat, round = state.log.moves[fold].round
    cdef Move* move
    memcpy(&then, &state.hand, size_of(&state.hand))
    then.live = then.dealt_in
    for index in range(then.seats):
        then.seat[index].paid, shares[index] = 0, 0
    for index in range(state.logged):
        move = &state.log.moves[index]
        if move.round == round and move.kind != rules.RETURN:
            price = max(price, move.total - state.log.moves[fold].total)
        if move.round <= round and move.kind != rules.RETURN:
            then.seat[move.seat].paid += move.added
            if move.kind == rules.FOLD and index != fold:
                then.live &= ~(1 << move.seat)
    price = min(price, starting_stack(&state.hand, seat) - then.seat[seat].paid)
    then.seat[seat].paid += price
    luck.add_shares(&then, street, 1, shares)
    return shares[seat] - price
