# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""Counts finished hands. Every figure is a whole number, so tallies add up exactly in any order."""

cimport cython
from libc.math cimport rint
from libc.string cimport memcpy, memset

from arena.game cimport rules
from arena.game.chips cimport signed_chips, to_amount
from arena.game.rules cimport MAX_SEATS, Seats
from arena.game.state cimport GameState, position_name
from arena.stats.luck cimport measure_unseen
from arena.stats.preflop cimport Entries, preflop_entries
from arena.stats.scales cimport UNITS_PER_BIG_BLIND

import numpy as np

cdef enum:
    POSITION_COUNT = MAX_SEATS

cpdef enum:  # the columns of `counts`; a statistic's chances come just after it
    HANDS, PROFIT, UNADJUSTED, CORRECTIONS, ERRORS, RAISES, CALLS
    VPIP, VPIP_CHANCES, PFR, PFR_CHANCES, THREE_BET, THREE_BET_CHANCES, CBET, CBET_CHANCES
    SHOWDOWN, FLOPS_SEEN, SHOWDOWN_WON, SHOWDOWNS
    POSITION_HANDS
    POSITION_PROFIT = POSITION_HANDS + POSITION_COUNT
    # Checkpoints hold these columns, so only append to them.
    ANSWERS = POSITION_PROFIT + POSITION_COUNT  # decisions that the agent did not fail
    BIG_POTS  # hands that won or lost at least half of the second-deepest starting stack
    RAKE  # taken from its winnings, in the unit of PROFIT
    COLUMNS

cpdef enum:
    PER_BIG_BLIND = UNITS_PER_BIG_BLIND
    PER_AMOUNT = 1_000_000


cdef bint count_moves(const Move* moves, int count, double** rows, Seats* did) noexcept nogil:
    """Count decisions in `rows`, by seat, and flag in `did`, by column, what counts once per hand.

    Return whether any decision was corrected.
    """
    cdef int index, raises = 0, raiser = rules.NOBODY
    cdef const Move* move
    cdef bint raised, corrected = False
    for index in range(count):
        move = &moves[index]
        if not rules.is_decision(move.kind):
            continue
        raised = rules.is_raise(move.kind)
        rows[move.seat][RAISES] += raised
        rows[move.seat][CALLS] += move.kind == rules.CALL
        rows[move.seat][ERRORS if move.correction == rules.AGENT_ERROR else ANSWERS] += 1
        corrected |= move.correction != rules.AS_SAID
        if move.round == rules.PREFLOP:
            did[FLOPS_SEEN] &= ~((move.kind == rules.FOLD) << move.seat)
            if raises == 1 and move.could_raise:
                did[THREE_BET_CHANCES] |= 1 << move.seat
                did[THREE_BET] |= raised << move.seat
            if raised:
                raises, raiser = raises + 1, move.seat
        elif move.round == rules.FLOP:
            if move.seat == raiser and move.could_raise:
                did[CBET_CHANCES] |= 1 << move.seat
                did[CBET] |= raised << move.seat
            if raised:
                raiser = rules.NOBODY
    return corrected


cdef inline void flag_seats(const Finished* finished, Seats* did) noexcept nogil:
    """Start `did` with what needs no walk through every move."""
    cdef const Hand* hand = finished.hand
    cdef Entries entries = preflop_entries(finished.moves, finished.count)
    cdef int seat
    memset(did, 0, POSITION_HANDS * sizeof(Seats))
    did[VPIP], did[PFR] = entries.entered, entries.raised
    did[VPIP_CHANCES] = did[PFR_CHANCES] = entries.asked
    did[FLOPS_SEEN] = hand.dealt_in if hand.board_size else 0
    if rules.several(hand.live):
        did[SHOWDOWN] = did[SHOWDOWNS] = hand.live
        for seat in range(hand.seats):
            did[SHOWDOWN_WON] |= (hand.seat[seat].won > 0) << seat


cdef inline Chips second_deepest(const Hand* hand) noexcept nogil:
    cdef Chips stack, deepest = 0, second = 0
    cdef int seat
    for seat in range(hand.seats):
        stack = rules.starting_stack(hand, seat)
        second, deepest = max(second, min(deepest, stack)), max(deepest, stack)
    return second


cdef inline void add_result(double* result, double profit, double adjusted_profit) noexcept nogil:
    result[0] += 1
    result[1] += profit
    result[2] += adjusted_profit


@cython.final
cdef class Tally:
    """`counts[agent, column]`, and `results[game, agent]` as (hands, profit, adjusted profit)."""

    def __cinit__(self, int agents, int games, bint adjust, bint by_deal=False, first_game=0,
                  seatings=1):
        self.by_deal, self.first_game, self.seatings = by_deal, first_game, max(seatings, 1)
        self.count_view = self.counts = np.zeros((agents, COLUMNS))
        self.result_view = self.results = np.zeros((games, agents, 3))
        self.corrections = np.tile([0, np.inf], (agents, rules.AGENT_ERROR + 1, 1))
        self.correction_view = self.corrections
        self.luck = Luck() if adjust else None

    def add_up_groups(self, first_rows, long long group_size, int rows, lanes=None):
        first_rows = np.asarray(first_rows, np.longlong)
        if group_size < 1 or len(first_rows) != len(self.results):
            raise ValueError("expected a first row for each game, and a group size from 1")
        groups = (self.seatings + group_size - 1) // group_size
        lanes = groups if lanes is None else min(lanes, groups)
        if lanes < 1 or ((first_rows < 0) | (first_rows + lanes > rows)).any():
            raise ValueError("every game's lanes must lie within the rows")
        self.first_group_rows, self.group_size, self.lanes = first_rows, group_size, lanes
        self.group_view = self.group_results = np.zeros((rows, len(self.counts), 3))

    def add(self, GameState state not None, tuple agents not None, long long hand_id, uint64_t seed,
            rake=None, luck=None, bint seen=False):
        cdef double[MAX_SEATS] given
        cdef int[MAX_SEATS] numbers
        cdef Chips[MAX_SEATS] withheld
        cdef int seat
        if state.hand.round != rules.COMPLETE or len(agents) != state.hand.seats:
            raise ValueError("only a finished hand, with an agent for each seat, can be counted")
        if not 0 <= hand_id // self.seatings - self.first_game < self.result_view.shape[0]:
            raise IndexError(f"hand {hand_id} is in none of this tally's games")
        for seat in range(state.hand.seats):
            numbers[seat] = agents[seat]
            if not 0 <= numbers[seat] < self.count_view.shape[0]:
                raise IndexError(f"this tally has no agent {numbers[seat]}")
        cdef Finished finished
        finished.hand, finished.count = &state.hand, state.logged
        finished.moves = state.log.moves if state.logged else NULL
        finished.agents, finished.hand_id, finished.seed = numbers, hand_id, seed
        finished.unseen, finished.withheld = state.unseen and not seen, NULL
        if rake is not None:
            for seat, amount in zip(range(state.hand.seats), rake, strict=True):
                withheld[seat] = signed_chips(state.hand.rules.unit, amount)
            finished.withheld = withheld
        if luck is not None:
            for seat, amount in zip(range(state.hand.seats), luck, strict=True):
                given[seat] = amount / to_amount(state.hand.rules.unit, 1)
            self.given_luck = given
        self.count(&finished)
        self.given_luck = NULL

    cdef void count(self, const Finished* finished) noexcept nogil:
        cdef const Hand* hand = finished.hand
        cdef double* rows[MAX_SEATS]
        cdef Seats[POSITION_HANDS] did
        cdef double[MAX_SEATS] luck
        cdef double profit, adjusted_profit
        cdef double scale = <double>UNITS_PER_BIG_BLIND / hand.rules.big_blind
        cdef long long row = 0, game = finished.hand_id // self.seatings - self.first_game
        cdef int seat, agent, column
        cdef Chips chips, withheld, rake, at_risk = second_deepest(hand)
        cdef bint adjusted = self.measure_luck(finished, luck)
        if self.group_size:
            row = finished.hand_id % self.seatings // self.group_size % self.lanes
            row += self.first_group_rows[game]
        for seat in range(hand.seats):
            rows[seat] = &self.count_view[finished.agents[seat], 0]
        flag_seats(finished, did)
        if count_moves(finished.moves, finished.count, rows, did):
            self.count_corrections(finished)
        for seat in range(hand.seats):
            if not hand.dealt_in >> seat & 1:
                continue
            for column in range(VPIP, POSITION_HANDS):
                rows[seat][column] += did[column] >> seat & 1
            withheld = finished.withheld[seat] if finished.withheld else 0
            chips = hand.seat[seat].won - hand.seat[seat].paid - withheld
            profit, agent = rint(chips * scale), finished.agents[seat]
            column = position_name(hand, seat)
            rows[seat][HANDS] += 1
            rows[seat][UNADJUSTED] += not adjusted
            rows[seat][PROFIT] += rint(to_amount(hand.rules.unit, chips) * PER_AMOUNT)
            rows[seat][BIG_POTS] += 2 * max(chips, -chips) >= at_risk
            rows[seat][POSITION_HANDS + column] += 1
            rows[seat][POSITION_PROFIT + column] += profit
            rake = hand.seat[seat].rake + withheld
            if rake:
                rows[seat][RAKE] += rint(to_amount(hand.rules.unit, rake) * PER_AMOUNT)
            adjusted_profit = profit - rint(luck[seat] * scale)
            add_result(&self.result_view[game, agent, 0], profit, adjusted_profit)
            if self.group_size:
                add_result(&self.group_view[row, agent, 0], profit, adjusted_profit)

    cdef bint measure_luck(self, const Finished* finished, double* luck) noexcept nogil:
        """Fill `luck` by seat, in chips. Without a measure, it is zero and the result False."""
        cdef int seat, deal
        memset(luck, 0, finished.hand.seats * sizeof(double))
        if self.luck is None:
            return False
        if self.by_deal or not finished.unseen:
            if not self.luck.measure(finished.hand, finished.moves, finished.count, finished.seed):
                return False
        if self.given_luck:
            memcpy(luck, self.given_luck, finished.hand.seats * sizeof(double))
            return True
        if finished.unseen:
            measure_unseen(finished.hand, luck)
            return True
        for seat in range(finished.hand.seats):
            for deal in range(4):
                luck[seat] += self.luck.by_deal[deal][seat]
        return True

    cdef void count_corrections(self, const Finished* finished) noexcept nogil:
        cdef const Move* move
        cdef double* seen
        cdef int index, agent
        for index in range(finished.count):
            move = &finished.moves[index]
            if move.correction:
                agent = finished.agents[move.seat]
                self.count_view[agent, <int>CORRECTIONS] += move.correction != rules.AGENT_ERROR
                seen = &self.correction_view[agent, move.correction, 0]
                seen[0] += 1
                seen[1] = min(seen[1], <double>finished.hand_id)
