"""Reads a decision's traits and a hand's worth. A search does both for every hand that it plays."""

from libc.stdint cimport uint8_t, uint64_t

from arena.cards.evaluator cimport count_bits
from arena.game cimport rules
from arena.game.actions cimport Action
from arena.game.rules cimport Chips, Hand, Move
from arena.game.state cimport GameState
from arena.stats cimport holdings
from arena.stats.luck cimport Luck

from arena.cards.ranges import class_of
from arena.runs.leaks.decisions import (
    CLASS_STRENGTHS, FACED_BET_LIMITS, MULTIPLE_LIMITS, POT_SHARE_LIMITS, Decision, Did, Faced,
    Holding, Place,
)

cdef object new_tuple = tuple.__new__  # much faster than a NamedTuple's constructor
cdef int ACE = 12
cdef double ROUNDING = 1.005  # a bet of exactly a limit may have been rounded down to a chip

# By the places back from the big blind. Any seat before these is early.
cdef tuple LATE_PLACES = (
    Place.BIG_BLIND, Place.SMALL_BLIND, Place.BUTTON, Place.CUTOFF, Place.MIDDLE
)


cdef struct Earlier:  # what the moves so far say
    int preflop_raiser, last_raiser  # the second, on this street
    bint has_limper, has_check
    double bet_share  # this street's first bet, of the pot before it


cdef Earlier read_moves(GameState state) noexcept:
    cdef Earlier earlier = Earlier(rules.NOBODY, rules.NOBODY, False, False, 0)
    cdef const Move* move
    cdef Chips pot = 0
    cdef int index
    for index in range(state.logged):
        move = &state.log.moves[index]
        if move.round == rules.PREFLOP and rules.is_raise(move.kind):
            earlier.preflop_raiser = move.seat
        if move.round == state.hand.round:
            earlier.has_limper |= move.kind == rules.CALL
            earlier.has_check |= move.kind == rules.CHECK
            if rules.is_raise(move.kind):
                earlier.last_raiser = move.seat
            if move.kind == rules.BET:
                earlier.bet_share = <double>move.added / max(pot, 1)
        pot += -move.added if move.kind == rules.RETURN else move.added
    return earlier


cdef int limits_passed(double size, tuple limits) except -1:
    cdef int passed = 0
    cdef double limit
    for limit in limits:
        passed += size * ROUNDING >= limit
    return passed


cdef bint faces_all_in(const Hand* hand, const Earlier* earlier) noexcept:
    if rules.to_call(hand) >= hand.seat[hand.to_act].stack:
        return True
    return hand.all_in >> earlier.last_raiser & 1


cdef int faced_preflop(const Hand* hand, const Earlier* earlier) except -1:
    if not rules.to_call(hand):
        return Faced.OPTION
    if not hand.raises:
        return Faced.LIMP if earlier.has_limper else Faced.FIRST_IN
    if faces_all_in(hand, earlier):
        return Faced.PREFLOP_ALL_IN
    return Faced.OPEN_RAISE if hand.raises == 1 else Faced.RERAISE


cdef int faced_postflop(const Hand* hand, const Earlier* earlier) except -1:
    if not rules.to_call(hand):
        return Faced.CHECK if earlier.has_check else Faced.FIRST_TO_ACT
    if faces_all_in(hand, earlier):
        return Faced.ALL_IN
    if hand.raises > 1:
        return Faced.RAISE
    return Faced.SMALL_BET + limits_passed(earlier.bet_share, FACED_BET_LIMITS)


cdef int place_preflop(const Hand* hand) except -1:
    cdef int back = rules.position_of(hand, hand.to_act)
    return LATE_PLACES[back] if back < len(LATE_PLACES) else Place.EARLY


cdef int place_postflop(const Hand* hand) except -1:
    if rules.seat_after(hand.live, hand.to_act) == rules.seat_after(hand.live, hand.dealer):
        return Place.IN_POSITION
    return Place.OUT_OF_POSITION


cdef int holding_of(const Hand* hand) except -1:
    """A report's holding, with no pair and a weak pair each split in two."""
    cdef const uint8_t* hole = hand.hole[hand.to_act]
    cdef int index, paired, board_ranks = 0, one = hole[0] >> 2, other = hole[1] >> 2
    cdef int made = holdings.holding(hole, hand.board, hand.board_size)
    if made == holdings.NO_PAIR:
        return Holding.ACE_HIGH if max(one, other) == ACE else Holding.NOTHING
    if made == holdings.DRAW:
        return Holding.DRAW
    if made == holdings.WEAK_PAIR:
        for index in range(hand.board_size):
            board_ranks |= 1 << (hand.board[index] >> 2)
        paired = one if board_ranks >> one & 1 else other
        if count_bits(board_ranks >> (paired + 1)) == 1:
            return Holding.SECOND_PAIR
        return Holding.LOW_PAIR
    if made == holdings.TOP_PAIR:
        return Holding.TOP_PAIR
    if made == holdings.TWO_PAIR_OR_TRIPS:
        return Holding.TWO_PAIR_OR_TRIPS
    return Holding.STRAIGHT_OR_BETTER


cdef int action_of(const Hand* hand, const Move* move) except -1:
    cdef double size
    if move.kind == rules.FOLD:
        return Did.FOLD
    if move.kind == rules.CHECK:
        return Did.CHECK
    if move.kind == rules.CALL:
        return Did.CALL
    if move.all_in:
        return Did.ALL_IN
    if hand.round == rules.PREFLOP:
        size = <double>move.total / max(hand.current_bet, 1)
        return Did.TINY + limits_passed(size, MULTIPLE_LIMITS)
    size = <double>(move.total - hand.current_bet) / (hand.pot + rules.to_call(hand))
    return Did.TINY + limits_passed(size, POT_SHARE_LIMITS)


def read_decision(GameState state not None, Action action not None):
    """The decision of the seat to act, with the action as the rules would play it."""
    cdef const Hand* hand = &state.hand
    cdef GameState after = state.copy()
    after.take_action(action)
    cdef int did = action_of(hand, &after.log.moves[state.logged])
    cdef Earlier earlier = read_moves(state)
    if hand.round == rules.PREFLOP:
        strength = CLASS_STRENGTHS[class_of(*state.hole_cards)]
        faced = faced_preflop(hand, &earlier)
        return new_tuple(Decision, (0, faced, place_preflop(hand), 0, 0, strength, did))
    return new_tuple(Decision, (
        rules.street_of(hand.round),
        faced_postflop(hand, &earlier),
        place_postflop(hand),
        <int>(earlier.preflop_raiser == hand.to_act),
        <int>(count_bits(hand.live) > 2),
        holding_of(hand),
        did,
    ))


def profit_and_luck(Luck luck not None, GameState final not None, int seat, uint64_t seed):
    """In big blinds: what the seat won in a finished hand, and what each street's cards gave it."""
    cdef const Hand* hand = &final.hand
    cdef double big_blind = hand.rules.big_blind
    cdef int street
    if hand.round != rules.COMPLETE or not 0 <= seat < hand.seats:
        raise ValueError("expected a finished hand, and one of its seats")
    luck.measure(hand, final.log.moves, final.logged, seed)
    by_street = [luck.by_deal[street][seat] / big_blind for street in range(4)]
    return (hand.seat[seat].won - hand.seat[seat].paid) / big_blind, by_street
