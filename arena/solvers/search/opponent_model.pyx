"""One opponent, as its public actions show it: a posterior over the styles in styles.py."""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from arena.cards.cpu_dispatch cimport void_for_each_cpu
from arena.cards.evaluator cimport count_bits
from arena.cards.sizes cimport COMBO_COUNT
from arena.game cimport rules
from arena.game.replay cimport Replay, next_decision, replay_state
from arena.game.state cimport GameState
from arena.solvers.search.vectors cimport (
    BUCKETS, at_least, data_of, filled, lesser, over, plus, scaled, sums_above, times,
    total, vectors_in,
)

cdef extern from "../lanes.h":
    ctypedef float Lanes  # eight floats; to Cython it is one, so that the operators work

import numpy as np

from arena.solvers.search import styles

cdef double OVERBET = 1.6  # a raise by more pots than this
cdef int BIG_POT = 10  # in big blinds
cdef float RAREST = 0.002  # no answer is thought less likely
cdef double FAINTEST = 1e-5  # no style's weight falls lower, so that any can come back
cdef double UNLIKELY = 2e-4  # a style with less weight is left out of ranges
cdef float BLUR = 1.6  # how gradually one action class gives way to the next as hands get stronger

cdef double[5] PRICE_LIMITS = styles.PRICE_LIMITS
cdef float[STYLES][KINDS][QUESTIONS] PRIOR = [
    [style.answers(kind) for kind in styles.KINDS] for style in styles.STYLES
]
cdef int[STYLES][KINDS] GROUP = [
    [style.group(kind) for kind in styles.KINDS] for style in styles.STYLES
]
cdef float RIGID = styles.RIGID
cdef float[KINDS][BUCKETS] USUAL = [styles.usual_range(kind) for kind in styles.KINDS]
cdef double[STYLES] STYLE_WEIGHTS = [style.weight for style in styles.STYLES]
cdef float[STYLES] NOISE = [style.noise for style in styles.STYLES]
cdef int READS_CARDS = sum((style.noise < 1) << bit for bit, style in enumerate(styles.STYLES))
cdef float[STYLES] GROUP_WEIGHT = [style.group_weight for style in styles.STYLES]
cdef float[STYLES] KIND_WEIGHT = [style.kind_weight for style in styles.STYLES]


cdef int size_class(const Hand* hand, Chips raise_to) noexcept:
    """The action class of a raise."""
    if raise_to - hand.current_bet <= OVERBET * (hand.pot + rules.to_call(hand)):
        return RAISES
    return SHOVES if raise_to == rules.most_total(hand, hand.to_act) else OVERBETS


cdef Questions questions_at(const Hand* hand) noexcept:
    cdef Questions at
    cdef Chips owed = rules.to_call(hand), most = rules.most_total(hand, hand.to_act), pot = 0
    cdef int seat, price = 0, players = count_bits(hand.live), crowd = 2
    cdef int street = rules.street_of(hand.round)
    cdef int stage = min(hand.raises, 2) if owed else hand.acted != 0
    for seat in range(hand.seats):  # without what this seat could not win
        pot += min(hand.seat[seat].paid, hand.seat[hand.to_act].paid + owed)
    while price < 5 and owed > PRICE_LIMITS[price] * (pot - owed):
        price += 1
    if street == 0:
        crowd = min((players - 1) // 2, 2)
    elif players == 2:
        crowd = pot - owed >= BIG_POT * hand.rules.big_blind
    # The index in styles.KINDS, which has 3 stages, 6 prices and 3 crowds on each street.
    at.kind = ((street * 3 + stage) * 6 + price) * 3 + crowd
    at.asked[FOLD_ASKED] = owed > 0
    at.asked[RAISE_ASKED] = rules.may_raise(hand)
    at.asked[SHOVE_ASKED] = at.asked[OVERBET_ASKED] = size_class(hand, most) == SHOVES
    return at


cdef int class_of_move(const Replay* replay) noexcept:
    if rules.is_raise(replay.move.kind):
        return size_class(&replay.hand, replay.move.total)
    return FOLDS if replay.move.kind == rules.FOLD else CALLS


cdef bint next_turn(Replay* replay, int seat) noexcept:
    while next_decision(replay):
        if replay.move.seat == seat:
            return True
    return False


def action_class(GameState state not None, action):
    """Which of fold, call, raise, overbet and shove a legal action is, from 0 to 4."""
    if not rules.awaits_action(&state.hand):
        raise ValueError("nobody is to act")
    cdef GameState after = state.copy()
    after.take_action(action)
    cdef rules.Move* move = &after.log.moves[state.logged]
    if rules.is_raise(move.kind):
        return size_class(&state.hand, move.total)
    return FOLDS if move.kind == rules.FOLD else CALLS


cdef inline Vector best_share(const Vector* sizes, const Vector* ahead, float share) noexcept:
    """How far each bucket lies within the best `share` of a range, with a blurred border."""
    cdef Vector within = at_least(sizes[0], BLUR * min(share, 1 - share) + 1e-9)
    cdef Vector place = plus(filled(0.5), over(plus(filled(share), ahead[0], -1), within), 1)
    return at_least(lesser(place, filled(1)), 0)


@cython.final
cdef class OpponentModel:
    def __cinit__(self):
        self.weights = STYLE_WEIGHTS
        normalise(self.weights)

    @property
    def posterior(self):
        return self.weights

    cdef float chance(self, int style, int kind, int question) noexcept:
        """The style's prior, tilted by what was seen in the kind's group, then in the kind."""
        cdef AnswerCounts* group = &self.groups[style][GROUP[style][kind]][question]
        cdef float* seen = self.seen[kind][question]
        cdef float prior = PRIOR[style][kind][question], firm = GROUP_WEIGHT[style]
        cdef float yes = prior * (group.seen[1] + firm) / (group.expected[1] + firm)
        cdef float no = (1 - prior) * (group.seen[0] + firm) / (group.expected[0] + firm)
        firm = KIND_WEIGHT[style]
        yes = (seen[1] + firm * yes / (yes + no)) / (seen[0] + seen[1] + firm)
        return min(max(yes, RAREST), 1 - RAREST)

    cdef void policy(self, int style, Questions* at, Vector* reach, Vector* chances) noexcept:
        """Each bucket's chance of each action class: better hands of `reach` put in more."""
        fill_policy(self, style, at, reach, chances)

    cdef int likely_styles(self) noexcept:
        cdef int style, likely = 0
        for style in range(STYLES):
            likely |= (self.weights[style] > UNLIKELY) << style
        return likely

    @property
    def ignores_cards(self):
        return not self.likely_styles() & READS_CARDS

    cdef double count(self, Questions* at, int question, bint answer) noexcept:
        """Take in one answer, and return the chance that the model gave it."""
        cdef AnswerCounts* group
        cdef float yes
        cdef int style
        if not at.asked[question]:
            return 1
        for style in range(STYLES):
            yes = self.chance(style, at.kind, question)
            self.weights[style] *= yes if answer else 1 - yes
            group = &self.groups[style][GROUP[style][at.kind]][question]
            group.seen[answer] += 1
            group.expected[0] += 1 - PRIOR[style][at.kind][question]
            group.expected[1] += PRIOR[style][at.kind][question]
        self.seen[at.kind][question][answer] += 1
        return normalise(self.weights)

    def learn(self, GameState state not None, seat):
        cdef Replay replay
        cdef Questions at
        cdef double likelihood = 1
        cdef int played, own = state.checked_seat(seat)
        replay_state(&replay, state)
        while next_turn(&replay, own):
            at, played = questions_at(&replay.hand), class_of_move(&replay)
            likelihood *= self.count(&at, FOLD_ASKED, played == FOLDS)
            if played >= CALLS:
                likelihood *= self.count(&at, RAISE_ASKED, played >= RAISES)
            if played >= RAISES:
                likelihood *= self.count(&at, SHOVE_ASKED, played == SHOVES)
            if RAISES <= played <= OVERBETS:
                likelihood *= self.count(&at, OVERBET_ASKED, played == OVERBETS)
        return likelihood

    def learn_showdown(self, holdings, int rival_bucket, bint won):
        cdef Vector* reach = vectors_in(holdings, STYLES)
        cdef double[STYLES] better, sizes
        cdef double chance, overall = 0
        cdef int style
        if not 0 <= rival_bucket < BUCKETS:
            raise ValueError(f"there is no bucket {rival_bucket}")
        for style in range(STYLES):
            better[style] = sums_above(reach[style]).at[rival_bucket]
            sizes[style] = total(reach[style])
            overall += better[style]
        for style in range(STYLES):
            # A style that was left out of the range neither gains nor loses.
            chance = better[style] / sizes[style] if sizes[style] else overall
            self.weights[style] *= max(RAREST, chance if won else 1 - chance)
        self.showdowns += 1
        normalise(self.weights)

    def holdings(self, GameState state not None, seat, view_of):
        chances = np.zeros((STYLES, BUCKETS), np.float32)
        cdef Vector* reach = vectors_in(chances, STYLES)
        cdef Lanes[COMBO_COUNT] combos  # a lane for each style
        cdef Vector[STYLES] kept  # what the decisions so far on `view` leave of each bucket
        cdef Vector[ACTION_CLASSES] policy
        cdef Replay replay
        cdef Questions at
        cdef int style, played, own = state.checked_seat(seat), likely = self.likely_styles()
        cdef int size = -1, last = state.hand.board_size
        cdef bint pending = True, first = True
        board, view = state.board, None
        replay_state(&replay, state)
        while pending:
            pending = next_turn(&replay, own)
            if size < last and (not pending or size < replay.hand.board_size):
                # Without cards to go by, every street tells the same, so the last one will do.
                size = replay.hand.board_size if pending and likely & READS_CARDS else last
                before, view = view, view_of(board[:size])
                if before is None:
                    for style in range(STYLES):
                        kept[style] = filled(self.weights[style] * (likely >> style & 1))
                        reach[style] = times(kept[style], vectors_in(view.sizes, 1)[0])
                else:
                    old = data_of(before.bucket_of, COMBO_COUNT)
                    new = data_of(view.bucket_of, COMBO_COUNT)
                    change_street(<uint8_t*>old, <uint8_t*>new, first, combos, kept, reach)
                    first = False
            if pending:
                at, played = questions_at(&replay.hand), class_of_move(&replay)
                for style in range(STYLES):
                    if likely >> style & 1:
                        self.policy(style, &at, &reach[style], policy)
                        kept[style] = times(kept[style], policy[played])
                        reach[style] = times(reach[style], policy[played])
            rescale(reach, kept)
        return chances


cdef void_for_each_cpu fill_policy(
    OpponentModel model, int style, Questions* at, const Vector* reach, Vector* chances
) noexcept:
    cdef float[QUESTIONS] yes
    cdef float[ACTION_CLASSES] bold  # the chance of this class or a higher one
    cdef float noise = NOISE[style], share, blind
    cdef Vector best, ahead, sizes
    cdef int index
    for index in range(QUESTIONS):
        yes[index] = model.chance(style, at.kind, index) if at.asked[index] else 0
    bold[CALLS] = 1 - yes[FOLD_ASKED]
    bold[RAISES] = bold[CALLS] * yes[RAISE_ASKED]
    bold[SHOVES] = bold[RAISES] * yes[SHOVE_ASKED]
    bold[OVERBETS] = bold[SHOVES] + (bold[RAISES] - bold[SHOVES]) * yes[OVERBET_ASKED]
    if noise < 1:
        sizes = scaled(reach[0], (1 - RIGID) / (total(reach[0]) + 1e-30))
        sizes = plus(sizes, (<Vector*>USUAL)[at.kind], RIGID)
        ahead = sums_above(sizes)
    chances[FOLDS] = filled(1)
    for index in range(CALLS, ACTION_CLASSES):
        share = bold[index]
        if noise == 1 or not 0 < share < 1:
            chances[index] = filled(share)
        elif index == CALLS:  # bluffs keep weak hands in, but hardly anyone folds a strong one
            blind = noise * (bold[RAISES] + noise * (share - bold[RAISES]))
            best = best_share(&sizes, &ahead, (share - blind) / (1 - blind))
            chances[index] = plus(filled(blind), best, 1 - blind)
        else:
            best = best_share(&sizes, &ahead, share)
            blind = noise if index == RAISES else noise * noise  # huge bluffs are rarer
            chances[index] = plus(filled(blind * share), best, 1 - blind)
        chances[index - 1] = at_least(plus(chances[index - 1], chances[index], -1), 0)


cdef void_for_each_cpu change_street(
    const uint8_t* old, const uint8_t* new, bint first, Lanes* combos, Vector* kept, Vector* reach
) noexcept:
    """Multiply each combo's weights by `kept`, and add them up in the next street's buckets."""
    cdef Lanes[BUCKETS + 1] factors, sums
    cdef Lanes weights
    cdef int combo, style, bucket
    memset(factors, 0, sizeof(factors))
    memset(sums, 0, sizeof(sums))
    for style in range(STYLES):
        for bucket in range(BUCKETS):
            (<float*>&factors[bucket])[style] = kept[style].at[bucket]
        kept[style] = filled(1)
    for combo in range(COMBO_COUNT):
        weights = factors[min(old[combo], BUCKETS)]
        combos[combo] = weights = weights if first else weights * combos[combo]
        sums[min(new[combo], BUCKETS)] += weights
    for style in range(STYLES):
        for bucket in range(BUCKETS):
            reach[style].at[bucket] = (<float*>&sums[bucket])[style]


@cython.boundscheck(False)
@cython.wraparound(False)
def narrow(double[::1] weights, board, const double[:, ::1] chances, columns, double slips):
    cdef uint64_t dead = sum([1 << int(card) for card in board])
    cdef double before = 0, after = 0
    cdef int high, low, column, combo
    cdef double[COMBO_COUNT] factors
    if weights.shape[0] != COMBO_COUNT or chances.shape[0] != COMBO_COUNT:
        raise ValueError("expected a row for each combo")
    for combo in range(COMBO_COUNT):
        factors[combo] = slips
    for column in columns:
        if not 0 <= column < chances.shape[1]:
            raise ValueError(f"there is no column {column}")
        for combo in range(COMBO_COUNT):
            factors[combo] += chances[combo, column]
    for high in range(52):
        for low in range(high):
            combo = high * (high - 1) // 2 + low
            if not (dead >> high | dead >> low) & 1:
                before += weights[combo]
                weights[combo] *= factors[combo]
                after += weights[combo]
    return after / before


def take_free_part(styled, free_shares, float least):
    cdef Vector* reach = vectors_in(styled, STYLES)
    cdef const float* shares = <float*>data_of(free_shares, STYLES * sizeof(float))
    cdef Vector free = filled(0)
    cdef int style
    for style in range(STYLES):
        free = plus(free, reach[style], shares[style])
    if total(free) < least:
        return None
    for style in range(STYLES):
        reach[style] = scaled(reach[style], 1 - shares[style])
    part = np.empty(BUCKETS, np.float32)
    vectors_in(part, 1)[0] = free
    return part


def bucket_shares(buckets, weights):
    cdef const uint8_t* bucket_of = <uint8_t*>data_of(buckets, COMBO_COUNT)
    cdef const float* weight_of = <float*>data_of(weights, COMBO_COUNT * sizeof(float))
    cdef float[BUCKETS + 1] sums
    cdef int index
    for index in range(BUCKETS + 1):
        sums[index] = 1e-6
    for index in range(COMBO_COUNT):
        sums[min(bucket_of[index], BUCKETS)] += weight_of[index]
    shares = np.empty(BUCKETS, np.float32)
    vectors_in(shares, 1)[0] = scaled((<Vector*>sums)[0], 1 / total((<Vector*>sums)[0]))
    return shares


cdef void rescale(Vector* reach, Vector* kept) noexcept:
    """Bring `reach` back to a sum of 1, so that a long hand does not wear it down to nothing."""
    cdef float mass = 1e-30
    cdef int style
    for style in range(STYLES):
        mass += total(reach[style])
    for style in range(STYLES):
        reach[style], kept[style] = scaled(reach[style], 1 / mass), scaled(kept[style], 1 / mass)


cdef double normalise(double* weights) noexcept:
    """Bring the weights to a sum of 1, and return the sum that they had."""
    cdef double mass = 0
    cdef int style
    for style in range(STYLES):
        mass += weights[style]
    for style in range(STYLES):
        weights[style] = max(weights[style] / mass, FAINTEST)
    return mass
