# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""AIVAT (Burch, Schmid, Moravcik, Morrill and Bowling, 2018) for a heads-up hand.

One player is known: it has stated how it plays every hand. To the other, who cannot see its cards,
the known player's actions are then chance events like the cards, with known probabilities. The luck
of each such event is the value after it less the mean value of all that could have happened, so it
has mean zero. The showdown's luck is measured against every hand that the known player could hold.

Equities are sampled, the more so the larger the pot. That adds no bias as long as the samples for
an event are drawn without regard to how it turned out.
"""

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from libc.stdint cimport uint64_t
from libc.string cimport memset

from arena.cards.evaluator cimport joined, lowest_bit, strength
from arena.cards.sizes cimport CLASS_COUNT, COMBO_COUNT
from arena.cards.stream cimport child_seed, draw_card
from arena.game cimport rules
from arena.game.actions cimport Action, Bet, as_number
from arena.game.chips cimport to_chips
from arena.game.replay cimport Replay, next_decision, replay_state, state_at
from arena.game.rules cimport Chips, Hand, Move, Pot
from arena.game.state cimport GameState
from arena.solvers.aivat.ranges cimport (
    COMBO_CARDS, CardGroup, Range, Showdowns, combo_of, draw_showdowns, empty_group, equity_with,
    fill_range, pick_combos, plus_card, rate_combos, remove_blocked,
)
from arena.solvers.aivat.values cimport (
    DEALT_FIRST, DEALT_SECOND, FACING_BET, STREET_OPEN, STREET_OVER, Betting, Holding, Terms,
    add_holding, add_value, holding_of, total_of,
)

import numpy as np

from arena.cards.ranges import COMBO_CLASSES
from arena.solvers.pushfold.table import matchup_counts, matchup_edges

cdef enum:
    STREAM = 200  # a coordinate under the hand's seed, apart from those of the cards and the agents
    MAX_DEALS = 64  # that could have come instead of a street's cards
    STRENGTH_SAMPLES = 128

# So many samples, and so many more for each big blind that the player has in the pot.
cdef struct Effort:
    double least, per_big_blind, most

cdef Effort OTHER_FLOPS = Effort(16, 3, MAX_DEALS)
cdef Effort SHOWDOWNS_PER_DEAL = Effort(16, 6, 400)
cdef Effort RUNOUTS_PER_HAND = Effort(1, 0.25, 16)
cdef Effort ALL_IN_SHOWDOWNS = Effort(200, 20, 2000)

cdef int[COMBO_COUNT] CLASS_OF = COMBO_CLASSES
cdef float[CLASS_COUNT][CLASS_COUNT] MATCHUPS  # the equity of one class against another
cdef double[CLASS_COUNT] CLASS_STRENGTHS  # against any two cards
cdef Holding MEAN_DEALT_HOLDING

# What one action of the known player comes to, and the part of its range that takes it.
cdef struct Branch:
    Move move
    double weight
    double equity  # the player's, times `weight`


class NotAsStatedError(Exception):
    """The known player did something that it said it never does with its hand."""


cdef int load_preflop_equities() except -1:
    global MATCHUPS, CLASS_STRENGTHS
    cdef Holding holding
    counts, equities = matchup_counts(), (1 + matchup_edges()) / 2
    MATCHUPS = equities.tolist()
    CLASS_STRENGTHS = ((equities * counts).sum(axis=1) / counts.sum(axis=1)).tolist()
    for combo in range(COMBO_COUNT):
        holding = holding_of(CLASS_STRENGTHS[CLASS_OF[combo]], CLASS_STRENGTHS[CLASS_OF[combo]])
        add_holding(&MEAN_DEALT_HOLDING, 1.0 / COMBO_COUNT, &holding)
    return 0


load_preflop_equities()


def luck_of(GameState final not None, int known, ask, uint64_t seed):
    """In big blinds, the luck of the seat that is not `known`.

    `ask(state)` gives the known player's `range_strategy` at each of its decisions, in order.
    """
    cdef HandLuck luck = HandLuck(final, known, seed)
    luck.add_whole_hand(ask)
    return total_of(&luck.terms)


def luck_after(GameState final not None, int known, ask, uint64_t seed, int move,
               const double[::1] weights not None):
    """Only the luck from `final.moves[move]` on, when the known player's range was `weights`."""
    if len(weights) != COMBO_COUNT:
        raise ValueError("expected a weight for each combo")
    cdef HandLuck luck = HandLuck(final, known, seed)
    luck.add_moves(ask, move, &weights[0])
    return total_of(&luck.terms)


def luck_terms(GameState final not None, int known, ask, uint64_t seed):
    """`luck_of` as a constant, and a factor for each of the values' weights."""
    cdef HandLuck luck = HandLuck(final, known, seed)
    luck.add_whole_hand(ask)
    return luck.terms.constant, np.array(luck.terms.factors)


cdef inline int samples_for(Effort effort, double level) noexcept:
    return <int>min(effort.least + effort.per_big_blind * level, effort.most)


cdef int play_on_copy(const Hand* hand, Action action, Move* move) except -1:
    """Set `move` to what the action would come to."""
    cdef Hand copy
    cdef Chips total = 0
    if action is None or action.said == rules.SAY_NOTHING:
        raise TypeError(f"{action!r} is not an action")
    if action.said == rules.SAY_BET:
        total = to_chips(hand.rules.unit, as_number((<Bet>action).total))
    rules.copy_hand(&copy, hand)
    rules.act(&copy, action.said, total, move)
    return 0


@cython.final
cdef class HandLuck:
    """Goes through one hand as the player saw it, and sums its luck in `terms`."""

    cdef GameState final
    cdef int known, seat
    cdef uint64_t seed, stream
    cdef double big_blind, stack  # in chips, and in big blinds
    cdef int dealt_class, shown
    cdef CardGroup hole, board
    cdef Range hands  # of the known player
    cdef int runouts  # behind each of `hands.equities` on this street, or 0
    cdef double strength  # against any two cards; set with the equities
    cdef Terms terms

    def __cinit__(self, GameState final, int known, uint64_t seed):
        cdef const Hand* hand = &final.hand
        if hand.seats != 2 or not 0 <= known < 2 or hand.round != rules.COMPLETE:
            raise ValueError("AIVAT needs a finished hand of two seats")
        if rules.UNKNOWN_CARD in (hand.hole[0][0], hand.hole[1][0]):
            raise ValueError("AIVAT needs the hole cards of both seats")
        self.final, self.known, self.seat = final, known, 1 - known
        self.seed, self.big_blind = child_seed(seed, STREAM), hand.rules.big_blind
        self.stack = min(rules.starting_stack(hand, 0), rules.starting_stack(hand, 1))
        self.stack /= self.big_blind
        cdef int combo = combo_of(hand.hole[self.seat][0], hand.hole[self.seat][1])
        self.hole, self.dealt_class = COMBO_CARDS[combo], CLASS_OF[combo]

    cdef int add_whole_hand(self, ask) except -1:
        cdef double equity = CLASS_STRENGTHS[self.dealt_class]
        cdef Holding holding = holding_of(equity, equity)
        cdef int moment = DEALT_FIRST if self.final.hand.dealer == self.seat else DEALT_SECOND
        cdef Betting betting = Betting(0, moment, 1, 1, max(self.stack - 1, 0.0))
        add_holding(&holding, -1, &MEAN_DEALT_HOLDING)
        add_value(&self.terms, 1, &betting, &holding)
        return self.add_moves(ask, 0, NULL)

    cdef int add_moves(self, ask, int first, const double* weights) except -1:
        cdef Replay replay
        replay_state(&replay, self.final)
        while next_decision(&replay) and replay.index < first:
            pass
        if replay.move and replay.move.seat == self.seat and replay.move.kind == rules.FOLD:
            return 0  # nothing is left to chance
        self.show_board(replay.hand.board_size if first else 0)
        fill_range(&self.hands, weights, self.hole.mask | self.board.mask)
        if not self.hands.size:
            raise NotAsStatedError
        while replay.move:
            if replay.hand.board_size > self.shown:
                self.add_board(&replay.hand)
            if replay.move.seat == self.known:
                if replay.move.correction == rules.AGENT_ERROR:
                    return 0  # its range is not known from here on
                actions, chances = ask(state_at(self.final, &replay))
                self.add_action(&replay.hand, replay.move, actions, chances)
            next_decision(&replay)
        if rules.several(self.final.hand.live):
            self.add_showdown()
        return 0

    cdef void show_board(self, int size) noexcept:
        while self.shown < size:
            self.board = plus_card(self.board, self.final.hand.board[self.shown])
            self.shown += 1
        self.stream, self.runouts = child_seed(self.seed, size), 0

    cdef void add_board(self, const Hand* hand) noexcept:
        cdef CardGroup[MAX_DEALS] deals
        cdef double[MAX_DEALS] chances
        cdef Showdowns against_range, against_any
        cdef CardGroup came = empty_group()
        cdef double level = hand.seat[self.seat].paid / self.big_blind
        cdef int index, count, later = 5 - hand.board_size
        cdef int samples = samples_for(SHOWDOWNS_PER_DEAL, level)
        for index in range(self.shown, hand.board_size):
            came = plus_card(came, hand.board[index])
        if self.shown:
            count = self.list_cards(deals, chances)
        else:
            count = self.draw_flops(samples_for(OTHER_FLOPS, level), deals, chances)
        draw_showdowns(
            &against_range, samples, &self.hands, self.hole, self.board, later, &self.stream
        )
        draw_showdowns(&against_any, samples // 2, NULL, self.hole, self.board, later, &self.stream)

        cdef Holding other
        cdef Holding surplus = holding_of(
            equity_with(&against_range, came), equity_with(&against_any, came)
        )
        for index in range(count):
            other = holding_of(
                equity_with(&against_range, deals[index]), equity_with(&against_any, deals[index])
            )
            add_holding(&surplus, -chances[index], &other)
        cdef Betting betting = Betting(
            rules.street_of(hand.round), STREET_OPEN, level, level, max(self.stack - level, 0.0)
        )
        add_value(&self.terms, 1, &betting, &surplus)
        self.show_board(hand.board_size)
        remove_blocked(&self.hands, came.mask)

    cdef int list_cards(self, CardGroup* deals, double* chances) noexcept:
        """Every card that may come next, as likely as the range leaves it in the deck."""
        cdef double[52] held
        cdef uint64_t mask, seen = self.hole.mask | self.board.mask
        cdef int index, card, count = 0, left_in_deck = 52 - 4 - self.shown
        memset(held, 0, sizeof(held))
        for index in range(self.hands.size):
            mask = COMBO_CARDS[self.hands.combos[index]].mask
            held[lowest_bit(mask)] += self.hands.weights[index]
            held[lowest_bit(mask & (mask - 1))] += self.hands.weights[index]
        for card in range(52):
            if not seen >> card & 1:
                deals[count] = plus_card(empty_group(), card)
                chances[count] = (1 - held[card] / self.hands.total) / left_in_deck
                count += 1
        return count

    cdef int draw_flops(self, int count, CardGroup* deals, double* chances) noexcept:
        cdef short[MAX_DEALS] held
        cdef uint64_t seen
        cdef int index
        pick_combos(&self.hands, count, &self.stream, held)
        for index in range(count):
            seen = self.hole.mask | COMBO_CARDS[held[index]].mask
            deals[index], chances[index] = empty_group(), 1.0 / count
            for _ in range(3):
                deals[index] = plus_card(deals[index], draw_card(&self.stream, &seen))
        return count

    cdef void rate_hands(self, double level) noexcept:
        """Work out the equities, once per street and again if the pot has grown much."""
        cdef Showdowns against_any
        cdef int index, runouts = 1
        if 0 < self.shown < 5:
            runouts = samples_for(RUNOUTS_PER_HAND, level)
        if runouts < 2 * self.runouts:
            return
        self.runouts = runouts
        if not self.shown:
            for index in range(self.hands.size):
                self.hands.equities[index] = (
                    MATCHUPS[self.dealt_class][CLASS_OF[self.hands.combos[index]]]
                )
            self.strength = CLASS_STRENGTHS[self.dealt_class]
            return
        rate_combos(&self.hands, self.hole, self.board, runouts, &self.stream)
        draw_showdowns(
            &against_any, STRENGTH_SAMPLES, NULL, self.hole, self.board, 5 - self.shown,
            &self.stream,
        )
        self.strength = equity_with(&against_any, empty_group())

    cdef int add_action(
        self, const Hand* hand, const Move* taken, actions, const double[:, ::1] chances
    ) except -1:
        cdef int column, columns = len(actions)
        if chances is None or chances.shape[0] != COMBO_COUNT or chances.shape[1] != columns:
            raise ValueError("expected a row for each combo, and a column for each action")
        cdef Branch* branches = <Branch*>PyMem_Malloc(columns * sizeof(Branch))
        if not branches:
            raise MemoryError
        try:
            for column in range(columns):
                play_on_copy(hand, actions[column], &branches[column].move)
            self.rate_hands(hand.pot / (2 * self.big_blind))
            self.weigh_branches(branches, chances)
            self.narrow_range(branches, chances, taken)
            self.add_branches(hand, branches, columns, taken)
        finally:
            PyMem_Free(branches)
        return 0

    cdef void weigh_branches(self, Branch* branches, const double[:, ::1] chances) noexcept:
        """Of actions that come to the same move, the first gets the weight of all."""
        cdef int column, first, index
        cdef double part, weight, equity
        for column in range(chances.shape[1]):
            weight = equity = 0
            for index in range(self.hands.size):
                part = self.hands.weights[index] * chances[self.hands.combos[index], column]
                weight += part
                equity += part * self.hands.equities[index]
            first = 0
            while not is_same_move(&branches[first].move, &branches[column].move):
                first += 1
            branches[column].weight = branches[column].equity = 0
            branches[first].weight += weight
            branches[first].equity += equity

    cdef int narrow_range(
        self, const Branch* branches, const double[:, ::1] chances, const Move* taken
    ) except -1:
        cdef double[COMBO_COUNT] kept
        cdef const unsigned char* hole = self.final.hand.hole[self.known]
        cdef double with_real_hand = 0, scale = 1 / self.hands.total
        cdef int column, index
        memset(kept, 0, self.hands.size * sizeof(double))
        for column in range(chances.shape[1]):
            if is_same_move(&branches[column].move, taken):
                with_real_hand += chances[combo_of(hole[0], hole[1]), column]
                for index in range(self.hands.size):
                    kept[index] += chances[self.hands.combos[index], column]
        if not with_real_hand > 0:
            raise NotAsStatedError
        for index in range(self.hands.size):
            self.hands.weights[index] *= kept[index] * scale
        remove_blocked(&self.hands, 0)
        return 0

    cdef void add_branches(
        self, const Hand* hand, const Branch* branches, int count, const Move* taken
    ) noexcept:
        cdef const Branch* branch
        cdef Betting betting
        cdef Holding holding
        cdef double factor, total = 0
        cdef int index
        for index in range(count):
            total += branches[index].weight
        for index in range(count):
            branch = &branches[index]
            if not branch.weight > 0:
                continue
            factor = is_same_move(&branch.move, taken) - branch.weight / total
            if branch.move.kind == rules.FOLD:
                self.terms.constant += factor * hand.seat[self.known].paid / self.big_blind
                continue
            betting = self.betting_after(hand, &branch.move)
            holding = holding_of(branch.equity / branch.weight, self.strength)
            add_value(&self.terms, factor, &betting, &holding)

    cdef Betting betting_after(self, const Hand* hand, const Move* move) noexcept:
        cdef Betting betting
        betting.street = rules.street_of(hand.round)
        betting.paid = hand.seat[self.seat].paid / self.big_blind
        betting.level = min((hand.seat[self.known].paid + move.added) / self.big_blind, self.stack)
        betting.behind = self.stack - betting.level
        if rules.is_raise(move.kind):
            betting.moment = FACING_BET
        elif rules.several(hand.due):
            betting.moment = STREET_OPEN
        else:
            betting.moment = STREET_OVER
            if self.shown == 5:
                betting.behind = 0
        return betting

    cdef void add_showdown(self) noexcept:
        """The showdown, with any cards that came after the last decision."""
        cdef const Hand* hand = &self.final.hand
        cdef double equity = self.final_equity(hand.seat[self.seat].paid / self.big_blind)
        cdef CardGroup held = COMBO_CARDS[
            combo_of(hand.hole[self.known][0], hand.hole[self.known][1])
        ]
        self.show_board(5)
        cdef int ours = strength(joined(self.board.cards, self.hole.cards))
        cdef int theirs = strength(joined(self.board.cards, held.cards))
        cdef double share = ((ours > theirs) + (ours >= theirs)) / 2.0
        cdef Pot pot = rules.before_pots()
        while rules.next_pot(hand, &pot):
            if rules.several(pot.eligible):
                self.terms.constant += pot.amount / self.big_blind * (share - equity)

    cdef double final_equity(self, double level) noexcept:
        cdef Showdowns showdowns
        cdef double equity = 0
        cdef int index
        if self.shown < 5:
            draw_showdowns(
                &showdowns, samples_for(ALL_IN_SHOWDOWNS, level), &self.hands, self.hole,
                self.board, 5 - self.shown, &self.stream,
            )
            return equity_with(&showdowns, empty_group())
        self.rate_hands(level)
        for index in range(self.hands.size):
            equity += self.hands.weights[index] * self.hands.equities[index]
        return equity / self.hands.total
