# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""The play of a blueprint of abstraction 2. It needs no tree.

A real decision is played as the nearest trained situation. If the price differs, that is mixed with
the nearest one on the other side of the real price, by the pseudo-harmonic mapping of Ganzfried and
Sandholm (2013). Where there is none, a lower price is mixed with never folding, and a higher one
with folding all but the best hands.
"""

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport abs
from libc.string cimport memcpy, memset

from arena.cards.sizes cimport CLASS_COUNT, COMBO_COUNT
from arena.game.bet_menu cimport size_total
from arena.game.chips cimport to_amount
from arena.game.rules cimport Chips, Hand, may_raise, most_total
from arena.game.state cimport GameState
from arena.solvers.blueprint.history cimport History
from arena.solvers.blueprint.situations.hand_rows cimport (
    DETAILS, MAX_GROUPS, BoardRows, HandRows, Hole,
)
from arena.solvers.blueprint.situations.reading cimport (
    FEATURES, OWES, POSITION, PRICE, ROLE, STREET, Situation, deepest_opponent, history_of,
    situation_of,
)

from arena.cards.ranges import CLASSES, COMBO_CLASSES, class_of
from arena.game.actions import AllIn, Bet, Call, Fold
from arena.game.bet_sizes import Basis
from arena.solvers.blueprint.situations.features import SAVED_FEATURES, WEIGHTS
from arena.solvers.blueprint.situations.hand_rows import ROWS_PER_BUCKET

cdef enum:
    BLIND_DISTANCE = 12  # from each blind to the seat before it, beyond the weight of a position
    PRICE_DISTANCE = 2  # for each step of the price
    PARTNER_DISTANCE = 10  # how much farther than the nearest the other side's situation may be

RAISE_SIZES = SIZES

cdef double SAME_PRICE = 1.08  # within this factor
cdef double TIGHTEN_FROM = 1.5  # times the highest trained price
cdef double SAME_ALL_IN = 2  # with more times the trained room, an all-in keeps the trained size
cdef double TOKEN_PRICE = 0.25  # before the flop, worth calling with any hand
cdef int POT = Basis.POT, ACES = CLASSES.index("AA"), KINGS = CLASSES.index("KK")
cdef int[COMBO_COUNT] combo_classes = COMBO_CLASSES
cdef object FOLD = Fold(), CALL = Call(), ALL_IN = AllIn()

_TRUSTED_VISITS = 1024  # per bucket; each halving of this adds 2 to a situation's distance


cdef inline double chance_of_smaller(double smaller, double larger, double price) noexcept nogil:
    if larger == INFINITY:
        return (1 + smaller) / (1 + price)
    return (larger - price) * (1 + smaller) / ((larger - smaller) * (1 + price))


cdef inline void add_second_part(Mix* mix, int situation, int use, double kept) noexcept nogil:
    """`kept` is the weight that the first part keeps."""
    if kept < 1:
        mix.part[1].situation, mix.part[1].use = situation, use
        mix.parts, mix.part[0].weight, mix.part[1].weight = 2, kept, 1 - kept


cdef class SituationStrategy:
    """Takes the arrays of `average_by_situation`, and keeps them by street, then by `owes`."""

    def __cinit__(self, arrays, buckets, abstraction):
        self.abstraction, self.hand_rows = abstraction, HandRows(buckets)
        self.weights = [list(weights) for weights in WEIGHTS[abstraction]]
        features, sizes, calls = arrays["features"], arrays["sizes"], arrays["calls"]
        count = len(features)
        flat = (arrays[name].shape for name in ("prices", "calls", "details", "visits"))
        shapes = features.shape, sizes.shape, *set(flat)
        if shapes != ((count, SAVED_FEATURES[abstraction]), (count, SIZES), (count,)):
            raise ValueError("its tables do not fit together")
        features = np.pad(features, [(0, 0), (0, FEATURES - features.shape[1])])
        streets, owes = features[:, STREET], features[:, OWES]
        coarse = np.where(streets, buckets.count, len(CLASSES))
        rows = coarse * np.take(ROWS_PER_BUCKET, arrays["details"], mode="clip")
        actions = owes + calls + np.count_nonzero(sizes, axis=1)
        starts = np.append(0, np.cumsum(rows * actions))
        if (
            starts[count] != len(arrays["shares"])
            or streets.max() > 3
            or (owes | calls).max() > 1
            or not (np.isfinite(sizes).all() and np.isfinite(arrays["prices"]).all())
            or min(sizes.min(), arrays["prices"].min(), actions.min() - 1) < 0
        ):
            raise ValueError("its tables do not fit together")
        order = np.argsort(2 * streets + owes, kind="stable")
        self.first = np.searchsorted((2 * streets + owes)[order], range(9)).tolist()
        self.features, self.sizes, self.calls = features[order], sizes[order], calls[order]
        self.prices, self.starts = arrays["prices"][order], starts[order]
        self.rows, self.actions = rows[order].astype(np.int32), actions[order].astype(np.int32)
        self.shares, self.visits = arrays["shares"], arrays["visits"][order]
        _, halvings = np.frexp(_TRUSTED_VISITS * coarse // np.maximum(arrays["visits"], 1))
        self.doubts = 2 * halvings[order]
        self.points = np.empty((count, FEATURES), np.uint8)
        cdef int index
        for index in range(count):
            self.weigh(&self.features[index, 0], &self.points[index, 0])

    cdef void weigh(self, const uint8_t* features, uint8_t* point) noexcept nogil:
        cdef int index
        for index in range(FEATURES):
            point[index] = features[index] * self.weights[features[STREET] > 0][index]
        if not features[STREET]:
            point[POSITION] += BLIND_DISTANCE * min(features[POSITION], 2)

    cdef int choose_parts(self, const Situation* at, Mix* mix) except -1:
        cdef uint8_t point[FEATURES]
        cdef int[2] nearest = [-1, -1], costs = [FAR, FAR]  # at or under the real price; above it
        cdef int index, side, cost, worst = FAR, kind = 2 * at.features[STREET] + at.features[OWES]
        self.weigh(at.features, point)
        for index in range(self.first[kind], self.first[kind + 1]):
            cost = distance(point, &self.points[index, 0])
            if cost < worst:
                cost += PRICE_DISTANCE * abs(<int>self.features[index, PRICE] - at.features[PRICE])
                side = self.prices[index] > at.price
                if cost + self.doubts[index] < costs[side]:
                    nearest[side], costs[side] = index, cost + self.doubts[index]
                    worst = max(costs[0], costs[1]) if at.price else costs[0]
        side = costs[1] < costs[0]
        index = nearest[side]
        mix.parts = index >= 0
        mix.part[0].situation, mix.part[0].use, mix.part[0].weight = index, AS_TRAINED, 1
        if index < 0 or not at.price or self.is_same_price(index, at.price):
            return 0
        cdef int partner = nearest[not side]
        if partner >= 0 and (
            distance(point, &self.points[partner, 0])
            <= distance(point, &self.points[index, 0]) + PARTNER_DISTANCE
        ):
            self.mix_between(index, partner, at.price, mix)
        else:
            self.mix_beyond(index, at, mix)
        return 0

    cdef bint is_same_price(self, int situation, double price) noexcept nogil:
        cdef double trained = self.prices[situation]
        return trained / SAME_PRICE <= price <= trained * SAME_PRICE

    cdef void mix_between(self, int nearest, int other, double price, Mix* mix) noexcept nogil:
        """Add `other`, which is on the other side of the real price, to a mix of `nearest`."""
        cdef double kept
        if self.prices[nearest] > price:
            kept = 1 - chance_of_smaller(self.prices[other], self.prices[nearest], price)
        else:
            kept = chance_of_smaller(self.prices[nearest], self.prices[other], price)
        add_second_part(mix, other, AS_TRAINED, kept)

    cdef void mix_beyond(self, int nearest, const Situation* at, Mix* mix) noexcept nogil:
        """Loosen or tighten a mix of `nearest`, where no price on the other side was trained."""
        cdef double kept, price = self.prices[nearest]
        cdef bint may_loosen = at.features[STREET] or at.features[ROLE] or at.price < TOKEN_PRICE
        if price > at.price and may_loosen:
            kept = 1 - chance_of_smaller(0, price, at.price)
            add_second_part(mix, nearest, NEVER_FOLD, kept)
        elif at.price > price * TIGHTEN_FROM:
            kept = chance_of_smaller(price * TIGHTEN_FROM, INFINITY, at.price)
            add_second_part(mix, nearest, BEST_ONLY, kept)

    cdef void place_actions(
        self, const Hand* hand, const Situation* at, Mix* mix, Part* part
    ) noexcept nogil:
        """Give each action of a part the column of the legal action that stands for it."""
        cdef int index = part.situation, folds = self.features[index, <int>OWES]
        cdef int first_raise = folds + self.calls[index]
        cdef int action, column, actions = self.actions[index]
        cdef double size
        cdef Chips total
        for action in range(actions):
            part.columns[action] = 0 if action < folds else mix.call
            if action < first_raise or not at.room or not may_raise(hand):
                continue
            size = self.sizes[index, action - first_raise]
            total = min(size_total(hand, POT, size), at.most)
            if action == actions - 1 and at.room <= SAME_ALL_IN * size:
                total = at.most
            total = max(total, hand.current_bet + hand.min_raise)
            if total >= deepest_opponent(hand) or total > most_total(hand, hand.to_act):
                total = most_total(hand, hand.to_act)
            for column in range(mix.call + 1, mix.columns + 1):
                if column == mix.columns:
                    mix.totals[column] = total
                    mix.columns += 1
                if mix.totals[column] == total:
                    part.columns[action] = column
                    break

    cdef list plan(self, GameState state, Mix* mix):
        """Fill in the mix for the seat to act, and return the action of each column."""
        cdef const Hand* hand = &state.hand
        cdef History history = history_of(state, self.abstraction)
        cdef Situation at = situation_of(hand, &history, self.abstraction)
        cdef Chips total, most = most_total(hand, hand.to_act)
        cdef int index
        mix.call = at.features[OWES]
        mix.columns = mix.call + 1
        self.choose_parts(&at, mix)
        for index in range(mix.parts):
            self.place_actions(hand, &at, mix, &mix.part[index])
        actions = [FOLD, CALL] if mix.call else [CALL]
        for index in range(mix.call + 1, mix.columns):
            total = mix.totals[index]
            actions.append(ALL_IN if total == most else Bet(to_amount(hand.rules.unit, total)))
        return actions

    cdef const uint8_t* shares_of(self, int situation, int row) noexcept nogil:
        cdef int64_t offset = row % self.rows[situation] * self.actions[situation]
        return &self.shares[self.starts[situation] + offset]

    cdef void add_part(
        self, const Mix* mix, const Part* part, int row, double* out
    ) noexcept nogil:
        cdef const uint8_t* shares = self.shares_of(part.situation, row)
        cdef int action, actions = self.actions[part.situation], total = 0
        for action in range(actions):
            total += shares[action]
        if not total:
            out[0] += part.weight
            return
        cdef double scale = part.weight / total
        out[mix.call if part.use == NEVER_FOLD else part.columns[0]] += shares[0] * scale
        for action in range(1, actions):
            out[part.columns[action]] += shares[action] * scale

    cdef void add_chances(self, const Mix* mix, int row, bint best, double* out) noexcept nogil:
        """`row` is a hand's class or finest row, and `best` whether it is among the best hands."""
        cdef int index
        if not mix.parts:
            out[mix.call] = 1
        for index in range(mix.parts):
            if mix.part[index].use == BEST_ONLY and not best:
                out[0] += mix.part[index].weight
            else:
                self.add_part(mix, &mix.part[index], row, out)

    cdef bint is_best(self, const Hand* hand, int row) noexcept nogil:
        if not hand.board_size:
            return row == ACES or row == KINGS
        return row % self.hand_rows.buckets >= self.hand_rows.buckets - 2

    def strategy(self, GameState state not None):
        cdef Mix mix
        cdef BoardRows board
        cdef Hole hole
        cdef int[DETAILS] rows
        cdef double[COLUMNS] chances = [0] * 10
        cdef const Hand* hand = &state.hand
        actions = self.plan(state, &mix)
        one, other = state.hole_cards
        if hand.board_size:
            self.hand_rows.read_board(hand.board, hand.board_size, &board)
            hole = Hole(one, other)
            self.hand_rows.fill(&board, hand.board_size - 2, &hole, 1, rows)
        else:
            rows[DETAILS - 1] = class_of(one, other)
        self.add_chances(&mix, rows[DETAILS - 1], self.is_best(hand, rows[DETAILS - 1]), chances)
        return actions, [chance for chance in chances[: mix.columns]]

    def range_strategy(self, GameState state not None):
        cdef Mix mix
        cdef int[COMBO_COUNT] on_board
        cdef int[MAX_GROUPS] rows
        cdef double[MAX_GROUPS][COLUMNS] by_group
        cdef const int* groups = combo_classes
        cdef const Hand* hand = &state.hand
        cdef int combo, group, count = CLASS_COUNT
        actions = self.plan(state, &mix)
        if state.board:  # a read of the property tells the run that the cards matter
            count = self.hand_rows.group_range(hand.board, hand.board_size, on_board, rows)
            groups = on_board
        else:
            for group in range(count):
                rows[group] = group
        memset(by_group, 0, count * sizeof(by_group[0]))
        for group in range(count):
            self.add_chances(&mix, rows[group], self.is_best(hand, rows[group]), by_group[group])
        # Copying all COLUMNS is quicker than copying those in use. The next row covers the excess.
        chances = np.empty((COMBO_COUNT + COLUMNS, mix.columns))
        cdef double[:, ::1] entries = chances
        cdef double* row = &entries[0, 0]
        for combo in range(COMBO_COUNT):
            memcpy(row, by_group[groups[combo]], sizeof(by_group[0]))
            row += mix.columns
        return actions, chances[:COMBO_COUNT]
