# cython: boundscheck=False, wraparound=False
"""Where two hands with the same cards part, and other deals that lead to the same point.

A move is named by its index in `moves`.
"""

from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.limits cimport INT_MAX
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from arena.cards.evaluator cimport lowest_bit
from arena.cards.sizes cimport COMBO_COUNT, MAX_SEATS
from arena.cards.stream cimport draw_card
from arena.game cimport rules
from arena.game.dealing cimport Cards
from arena.game.replay cimport Replay, next_decision, replay_state, state_at
from arena.game.rules cimport Hand, Move, Seats
from arena.game.state cimport GameState
from arena.solvers.aivat.estimator cimport is_same_move, play_on_copy
from arena.solvers.aivat.ranges cimport COMBO_CARDS, Range, fill_range, pick_combos

import numpy as np

from arena.cards.card import DECK
from arena.game.actions import AllIn, Bet, Call, Fold
from arena.game.deal import Deal

cdef enum:
    MOST_ATTEMPTS = 200  # at hands from several ranges that share no card


cdef int common_moves(GameState one, GameState other) noexcept:
    cdef int index, count = min(one.logged, other.logged)
    for index in range(count):
        if not is_same_move(&one.log.moves[index], &other.log.moves[index]):
            return index
    return count


cdef const Move* decision_at(GameState final, int move) except NULL:
    if not (0 <= move < final.logged and rules.is_decision(final.log.moves[move].kind)):
        raise IndexError(f"move {move} is no decision of this hand")
    return &final.log.moves[move]


def first_difference(GameState one not None, GameState other not None):
    """The first move in which two finished hands from the same start differ, if any."""
    cdef int common = common_moves(one, other)
    return common if common < min(one.logged, other.logged) else None


def read_move(GameState final not None, int move):
    """`final.moves[move]`, for a decision, without building the others."""
    decision_at(final, move)
    return final.read_move(move)


def repeated_action(GameState final not None, GameState state not None, int before=INT_MAX):
    """The next action in `final`, if `state` has gone the same way and is not yet at `before`."""
    if state.logged >= min(final.logged, before) or common_moves(final, state) < state.logged:
        return None
    cdef const Move* move = decision_at(final, state.logged)
    state.log.looked = True  # the action came from a look at the cards
    if move.said == rules.SAY_BET:
        return Bet(move.tried)
    if move.said == rules.SAY_ALL_IN:
        return AllIn()
    return Fold() if move.kind == rules.FOLD else Call()


def unseen_hands(GameState final not None, int move, stating, ask):
    """The seats whose cards could be others without a change in the hand up to `move`.

    One that has not acted could hold anything, and has None. One that is in `stating` has its
    range: for each of `COMBOS`, the chance that it plays as it did, according to `ask`. Seats that
    have folded are left out, as their cards hardly matter.
    """
    cdef const Move* parting = decision_at(final, move)
    cdef Seats acted = 1 << parting.seat, folded = 0
    cdef Replay replay
    cdef Move* earlier
    cdef int index, seat
    for index in range(move):
        earlier = &final.log.moves[index]
        acted |= rules.is_decision(earlier.kind) << earlier.seat
        folded |= (earlier.kind == rules.FOLD) << earlier.seat
    unseen = {}
    for seat in range(final.hand.seats):
        if seat == parting.seat or folded >> seat & 1 or not final.hand.dealt_in >> seat & 1:
            continue
        if seat in stating:
            unseen[seat] = np.ones(COMBO_COUNT)
        elif not acted >> seat & 1:
            unseen[seat] = None
    replay_state(&replay, final)
    while next_decision(&replay) and replay.index < move:
        if replay.move.seat in unseen and replay.move.correction != rules.AGENT_ERROR:
            actions, chances = ask(state_at(final, &replay))
            narrow(unseen[replay.move.seat], &replay.hand, replay.move, actions, chances)
    return unseen


cdef int narrow(
    double[::1] weights, const Hand* hand, const Move* taken, actions, const double[:, ::1] chances
) except -1:
    cdef double[COMBO_COUNT] earlier
    cdef Move move
    cdef int column, combo
    if chances is None or chances.shape[0] != COMBO_COUNT or chances.shape[1] != len(actions):
        raise ValueError("expected a row for each combo, and a column for each action")
    memcpy(earlier, &weights[0], sizeof(earlier))
    weights[:] = 0
    for column in range(chances.shape[1]):
        play_on_copy(hand, actions[column], &move)
        if is_same_move(&move, taken):
            for combo in range(COMBO_COUNT):
                weights[combo] += earlier[combo] * chances[combo, column]
    return 0


def deal_again(GameState final not None, int move, unseen, int count, uint64_t seed):
    """Deals with new cards for the `unseen` seats and for the board after `move`.

    Each is as likely as it was to be the real one, given the other cards and the hand so far.
    """
    cdef int shown = rules.board_size_of(rules.street_of(decision_at(final, move).round))
    cdef Dealer dealer = Dealer(final, shown, unseen)
    return [dealer.deal(&seed) for _ in range(count)]


cdef class Dealer:
    cdef Cards real
    cdef int seats, shown
    cdef uint64_t kept  # the cards that stay
    cdef Seats from_range, from_deck
    cdef Range* ranges  # by seat

    def __cinit__(self, GameState final, int shown, unseen):
        cdef const double[::1] weights
        cdef int seat, index
        self.seats, self.shown = final.hand.seats, shown
        memcpy(self.real.hole, final.hand.hole, sizeof(self.real.hole))
        memcpy(self.real.board, final.hand.board, shown)
        for index in range(shown):
            self.kept |= 1ULL << self.real.board[index]
        for seat in range(self.seats):
            if seat not in unseen:
                self.kept |= self.real_hand(seat)
        self.ranges = <Range*>PyMem_Malloc(self.seats * sizeof(Range))
        if not self.ranges:
            raise MemoryError
        for seat in range(self.seats):
            if seat not in unseen:
                continue
            if unseen[seat] is None:
                self.from_deck |= 1 << seat
                continue
            weights = unseen[seat]
            if len(weights) != COMBO_COUNT:
                raise ValueError("expected a weight for each combo")
            self.from_range |= 1 << seat
            fill_range(&self.ranges[seat], &weights[0], self.kept)
            if not self.ranges[seat].size:
                raise ValueError(f"no hand of seat {seat} plays as it did")

    def __dealloc__(self):
        PyMem_Free(self.ranges)

    cdef uint64_t real_hand(self, int seat) noexcept:
        return 1ULL << self.real.hole[seat][0] | 1ULL << self.real.hole[seat][1]

    cdef bint draw_from_ranges(self, uint64_t* hands, uint64_t* stream) noexcept:
        """Return whether the hands share no card."""
        cdef uint64_t used = 0
        cdef short combo
        cdef int seat
        for seat in range(self.seats):
            if self.from_range >> seat & 1:
                pick_combos(&self.ranges[seat], 1, stream, &combo)
                hands[seat] = COMBO_CARDS[combo].mask
                if hands[seat] & used:
                    return False
                used |= hands[seat]
        return True

    cdef object deal(self, uint64_t* stream):
        cdef uint64_t[MAX_SEATS] drawn
        cdef uint64_t used = self.kept
        cdef Cards cards = self.real
        cdef int seat, index, attempts = 0
        while attempts < MOST_ATTEMPTS and not self.draw_from_ranges(drawn, stream):
            attempts += 1
        for seat in range(self.seats):
            if self.from_range >> seat & 1:
                if attempts == MOST_ATTEMPTS:  # the real hands are a fair draw too
                    drawn[seat] = self.real_hand(seat)
                cards.hole[seat][0] = lowest_bit(drawn[seat])
                cards.hole[seat][1] = lowest_bit(drawn[seat] & (drawn[seat] - 1))
                used |= drawn[seat]
        for seat in range(self.seats):
            if self.from_deck >> seat & 1:
                cards.hole[seat][0] = draw_card(stream, &used)
                cards.hole[seat][1] = draw_card(stream, &used)
        for index in range(self.shown, 5):
            cards.board[index] = draw_card(stream, &used)
        return as_deal(&cards, self.seats)


cdef object as_deal(const Cards* cards, int seats):
    """Without the checks of `Deal`'s constructor, which would cost as much as a hand."""
    cdef int seat, index
    deal = object.__new__(Deal)
    hands = [(DECK[cards.hole[seat][0]], DECK[cards.hole[seat][1]]) for seat in range(seats)]
    board = [DECK[cards.board[index]] for index in range(5)]
    deal.__dict__.update(hands=tuple(hands), board=tuple(board))
    return deal
