"""Counts finished hands. Every figure is a whole number, so tallies add up exactly in any order."""

cimport cython
from libc.math cimport rint
from libc.stdint cimport uint64_t

from arena.game cimport rules
from arena.game.rules cimport Hand, Move, Seats
from arena.game.state cimport GameState, position_name
from arena.game.chips cimport signed_chips, to_amount
from arena.stats.luck cimport Luck, measure_unseen

import numpy as np

cpdef enum:  # the columns of `counts`; a statistic's chances come just after it
    HANDS, PROFIT, UNADJUSTED, CORRECTIONS, ERRORS, RAISES, CALLS
    VPIP, VPIP_CHANCES, PFR, PFR_CHANCES, THREE_BET, THREE_BET_CHANCES, CBET, CBET_CHANCES
    SHOWDOWN, FLOPS_SEEN, SHOWDOWN_WON, SHOWDOWNS
    POSITION_HANDS
    POSITION_PROFIT = POSITION_HANDS + 16
    COLUMNS = POSITION_PROFIT + 16

cpdef enum:
    PER_BIG_BLIND = 9_000_000  # a chip is a whole number of these at all usual blinds
    PER_AMOUNT = 1_000_000


cdef void count_moves(const Move* moves, int size, double** rows, Seats* did) noexcept:
    """Count decisions in `rows`, by seat; flag in `did`, by column, what counts once a hand."""
    cdef int index, raises = 0, raiser = -1
    cdef const Move* move
    cdef bint raised
    for index in range(size):
        move = &moves[index]
        if not rules.FOLD <= move.kind <= rules.RAISE:
            continue
        raised = move.kind >= rules.BET
        rows[move.seat][RAISES] += raised
        rows[move.seat][CALLS] += move.kind == rules.CALL
        if move.correction:
            rows[move.seat][ERRORS if move.correction == rules.AGENT_ERROR else CORRECTIONS] += 1
        if move.round == rules.PREFLOP:
            did[VPIP_CHANCES] |= 1 << move.seat
            did[VPIP] |= (move.kind >= rules.CALL) << move.seat
            did[PFR] |= raised << move.seat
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
                raiser = -1


cdef inline void add_result(double* result, double profit, double adjusted_profit) noexcept:
    result[0] += 1
    result[1] += profit
    result[2] += adjusted_profit


@cython.final
cdef class Tally:
    """`counts[agent, column]`, and `results[game, agent]` as (hands, profit, adjusted profit)."""

    cdef double[:, ::1] count_view
    cdef double[:, :, ::1] result_view
    cdef double[:, :, ::1] group_view
    cdef const long long[::1] first_group_rows
    cdef readonly object counts, results, group_results
    cdef readonly Luck luck
    cdef bint by_deal
    cdef long long first_game, seatings, group_size

    def __cinit__(self, int agents, int games, bint adjust, bint by_deal=False, first_game=0,
                  seatings=1):
        self.by_deal, self.first_game, self.seatings = by_deal, first_game, max(seatings, 1)
        self.count_view = self.counts = np.zeros((agents, COLUMNS))
        self.result_view = self.results = np.zeros((games, agents, 3))
        self.luck = Luck() if adjust else None

    def add_up_groups(self, first_rows, long long group_size, int rows):
        """Also fill `group_results[row, agent]`, with a row for each `group_size` seatings.

        Each game's rows start at `first_rows[game]`, so that games can share them.
        """
        self.first_group_rows, self.group_size = np.asarray(first_rows, np.longlong), group_size
        self.group_view = self.group_results = np.zeros((rows, len(self.counts), 3))

    @cython.wraparound(False)
    def add(self, GameState state not None, tuple agents not None, long long hand_id, uint64_t seed,
            rake=None):
        cdef Hand* hand = &state.hand
        cdef double* rows[rules.MAX_SEATS]
        cdef Seats[POSITION_HANDS] did
        cdef double[rules.MAX_SEATS] luck
        cdef double profit, adjusted_profit, scale = <double>PER_BIG_BLIND / hand.big_blind
        cdef long long row, game = hand_id // self.seatings - self.first_game
        cdef int seat, column
        cdef rules.Chips chips
        if hand.round != rules.COMPLETE or len(agents) != hand.seats:
            raise ValueError("only a finished hand, with an agent for each seat, can be counted")
        cdef bint adjusted = self.luck is not None
        if adjusted and (self.by_deal or not state.unseen):
            adjusted = self.luck.measure(state, seed)
        for seat in range(hand.seats):
            rows[seat], luck[seat] = &self.count_view[<int>agents[seat], 0], 0
            for column in range(4 if adjusted and not state.unseen else 0):
                luck[seat] += self.luck.by_deal[column][seat]
        if adjusted and state.unseen:
            measure_unseen(hand, luck)
        for column in range(POSITION_HANDS):
            did[column] = 0
        did[FLOPS_SEEN] = hand.dealt_in if hand.board_size else 0
        if state.logged:
            count_moves(state.log.moves, state.logged, rows, did)
        did[PFR_CHANCES] = did[VPIP_CHANCES]
        did[SHOWDOWN] = did[SHOWDOWNS] = hand.live if rules.several(hand.live) else 0
        for seat in range(hand.seats):
            if not hand.dealt_in >> seat & 1:
                continue
            if hand.seat[seat].won:
                did[SHOWDOWN_WON] |= did[SHOWDOWNS] & 1 << seat
            for column in range(VPIP, POSITION_HANDS):
                rows[seat][column] += did[column] >> seat & 1
            chips = hand.seat[seat].won - hand.seat[seat].paid
            if rake is not None:
                chips -= signed_chips(state.unit, rake[seat])
            profit = rint(chips * scale)
            column = position_name(hand, seat)
            rows[seat][HANDS] += 1
            rows[seat][UNADJUSTED] += not adjusted
            rows[seat][PROFIT] += rint(to_amount(state.unit, chips) * PER_AMOUNT)
            rows[seat][POSITION_HANDS + column] += 1
            rows[seat][POSITION_PROFIT + column] += profit
            adjusted_profit = profit - rint(luck[seat] * scale)
            add_result(&self.result_view[game, <int>agents[seat], 0], profit, adjusted_profit)
            if self.group_size:
                row = self.first_group_rows[game] + hand_id % self.seatings // self.group_size
                add_result(&self.group_view[row, <int>agents[seat], 0], profit, adjusted_profit)
