"""Finished hands as arrays of records, from which parquet_export.py builds its columns."""

cimport cython
from libc.stdint cimport int8_t, int32_t, uint8_t, uint64_t
from libc.string cimport memcpy

from arena.game cimport rules
from arena.game.chips cimport to_amount
from arena.game.replay cimport Replay, next_decision, replay_state
from arena.game.rules cimport Chips, Hand, Move
from arena.game.state cimport GameState, position_name

from collections import namedtuple

import numpy as np

from arena.histories.parsed_hand import UnsupportedHand

cpdef enum:
    MAX_DECISIONS = 1000  # each row holds the moves before it, so a hand grows as the square

cdef packed struct HandRow:
    double small_blind, big_blind, ante
    int32_t first_seat, first_move
    int8_t seats, dealer, board_size
    uint64_t board  # a card in each of its first bytes

cdef packed struct SeatRow:
    double profit
    uint8_t first_card, second_card, showdown

cdef packed struct MoveRow:
    double amount, total
    int8_t round, seat, kind, all_in

cdef packed struct DecisionRow:
    double pot, to_call, current_bet, min_bet, max_bet
    int32_t hand, number, move, first_view
    int8_t position, board_size, can_raise

cdef packed struct ViewRow:  # one seat at one decision
    double stack, bet
    int8_t seat, in_hand

cdef HandRow a_hand
cdef SeatRow a_seat
cdef MoveRow a_move
cdef DecisionRow a_decision
cdef ViewRow a_view
cdef tuple DTYPES = tuple([
    np.asarray(rows).dtype for rows in (
        <HandRow[:1]>&a_hand, <SeatRow[:1]>&a_seat, <MoveRow[:1]>&a_move,
        <DecisionRow[:1]>&a_decision, <ViewRow[:1]>&a_view,
    )
])

Rows = namedtuple("Rows", "hands seats moves decisions views names numbers", module=__name__)


cdef int count_decisions(GameState state) noexcept:
    cdef int index, count = 0
    for index in range(state.logged):
        count += rules.is_decision(state.log.moves[index].kind)
    return count


def check_size(GameState state not None):
    if state.logged > MAX_DECISIONS and count_decisions(state) > MAX_DECISIONS:
        raise UnsupportedHand(f"more than {MAX_DECISIONS:,} decisions")


@cython.final
cdef class Filler:
    cdef HandRow[::1] hands
    cdef SeatRow[::1] seats
    cdef MoveRow[::1] moves
    cdef DecisionRow[::1] decisions
    cdef ViewRow[::1] views
    cdef int hand, seat, move, decision, view  # the next row of each

    cdef int add_hand(self, GameState state, profits) except -1:
        cdef const Hand* hand = &state.hand
        cdef rules.Unit unit = hand.rules.unit
        cdef HandRow* row = &self.hands[self.hand]
        cdef Move* move
        cdef Replay replay
        cdef double profit
        cdef uint64_t board = 0
        cdef int index = 0
        row.small_blind = to_amount(unit, hand.rules.small_blind)
        row.big_blind = to_amount(unit, hand.rules.big_blind)
        row.ante = to_amount(unit, hand.rules.ante)
        row.first_seat, row.first_move = self.seat, self.move
        row.seats, row.dealer, row.board_size = hand.seats, hand.dealer, hand.board_size
        memcpy(&board, hand.board, hand.board_size)
        row.board = board
        replay_state(&replay, state)
        while next_decision(&replay):
            self.add_decision(&replay.hand, index, self.move + replay.index)
            index += 1
        for index in range(hand.seats):
            profit = to_amount(unit, hand.seat[index].won - hand.seat[index].paid)
            self.seats[self.seat + index] = SeatRow(
                profit if profits is None else <double>profits[index],
                hand.hole[index][0], hand.hole[index][1],
                rules.several(hand.live) and hand.live >> index & 1,
            )
        for index in range(state.logged):
            move = &state.log.moves[index]
            self.moves[self.move + index] = MoveRow(
                to_amount(unit, move.added), to_amount(unit, move.total),
                move.round, move.seat, move.kind, move.all_in,
            )
        self.hand, self.seat = self.hand + 1, self.seat + hand.seats
        self.move += state.logged

    cdef int add_decision(self, const Hand* hand, int number, int move) except -1:
        cdef rules.Unit unit = hand.rules.unit
        cdef Chips most = rules.most_total(hand, hand.to_act)
        cdef int seat
        self.decisions[self.decision] = DecisionRow(
            to_amount(unit, hand.pot), to_amount(unit, rules.to_call(hand)),
            to_amount(unit, hand.current_bet),
            to_amount(unit, min(hand.current_bet + hand.min_raise, most)), to_amount(unit, most),
            self.hand, number, move, self.view,
            position_name(hand, hand.to_act), hand.board_size, rules.may_raise(hand),
        )
        for seat in range(hand.seats):
            self.views[self.view + seat] = ViewRow(
                to_amount(unit, hand.seat[seat].stack), to_amount(unit, hand.seat[seat].bet),
                seat, hand.live >> seat & 1,
            )
        self.decision, self.view = self.decision + 1, self.view + hand.seats


def rows_of(list finished):
    cdef Py_ssize_t seats = 0, moves = 0, decisions = 0, views = 0, count
    cdef Filler filler = Filler()
    cdef GameState state
    cdef list names = []
    for hand in finished:
        state = <GameState?>hand.state
        if state.hand.round != rules.COMPLETE or len(hand.names) != state.hand.seats:
            raise ValueError("only a finished hand, with a name for each seat, has rows")
        count = count_decisions(state)
        seats, moves = seats + state.hand.seats, moves + state.logged
        decisions, views = decisions + count, views + count * state.hand.seats
        names.extend(hand.names)
    sizes = len(finished), seats, moves, decisions, views
    arrays = [np.empty(size, dtype) for size, dtype in zip(sizes, DTYPES)]
    filler.hands, filler.seats, filler.moves, filler.decisions, filler.views = arrays
    for hand in finished:
        is_plain = hand.rake is None and not hand.cashouts
        filler.add_hand(hand.state, None if is_plain else hand.profits)
    return Rows(*arrays, names, [hand.number for hand in finished])
