"""One opponent, as its public actions show it: a posterior over the styles in styles.py."""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memset

from arena.cards.evaluator cimport count_bits
from arena.game cimport rules
from arena.solvers.search.replay cimport Replay
from arena.solvers.search.vectors cimport (
    BUCKETS, COMBOS, at_least, data_of, filled, plus, scaled, times, total, vectors_in,
)

import numpy as np

from arena.solvers.search import styles

cdef double OVERBET = 1.6  # a raise by more pots than this
cdef int BIG_POT = 10  # in big blinds
cdef float RAREST = 0.002  # no answer is thought less likely
cdef double FAINTEST = 1e-5  # no style's weight falls lower, so that any can come back
cdef float BLUR = 1.6  # how gradually one deed gives way to the next as hands get stronger

cdef double[5] PRICE_LIMITS = styles.PRICE_LIMITS
cdef float[STYLES][SPOTS][QUESTIONS] PRIOR = [
    [style.answers(spot) for spot in styles.SPOTS] for style in styles.STYLES
]
cdef int[STYLES][SPOTS] GROUP = [
    [style.group(spot) for spot in styles.SPOTS] for style in styles.STYLES
]
cdef float RIGID = styles.RIGID
cdef float[SPOTS][BUCKETS] USUAL = [styles.usual_range(spot) for spot in styles.SPOTS]
cdef float[STYLES] NOISE = [style.noise for style in styles.STYLES]
cdef float[STYLES] GROUP_FIRMNESS = [style.group_firmness for style in styles.STYLES]
cdef float[STYLES] SPOT_FIRMNESS = [style.spot_firmness for style in styles.STYLES]


cdef int size_class(const Hand* hand, Chips raise_to) noexcept:
    """The deed that a raise counts as."""
    if raise_to - hand.current_bet <= OVERBET * (hand.pot + rules.to_call(hand)):
        return RAISES
    return SHOVES if raise_to == rules.most_total(hand, hand.to_act) else OVERBETS


cdef Situation situation_of(const Hand* hand) noexcept:
    cdef Situation at
    cdef Chips owed = rules.to_call(hand), most = rules.most_total(hand, hand.to_act), pot = 0
    cdef int seat, price = 0, players = count_bits(hand.live), crowd = 2
    cdef int street = (hand.round - rules.PREFLOP) // 2
    cdef int stage = min(hand.raises, 2) if owed else hand.acted != 0
    for seat in range(hand.seats):  # without what this seat could not win
        pot += min(hand.seat[seat].paid, hand.seat[hand.to_act].paid + owed)
    while price < 5 and owed > PRICE_LIMITS[price] * (pot - owed):
        price += 1
    if street == 0:
        crowd = min((players - 1) // 2, 2)
    elif players == 2:
        crowd = pot - owed >= BIG_POT * hand.rules.big_blind
    at.spot = ((street * 3 + stage) * 6 + price) * 3 + crowd
    at.asked[FOLD_ASKED] = owed > 0
    at.asked[RAISE_ASKED] = rules.may_raise(hand)
    at.asked[SHOVE_ASKED] = at.asked[OVERBET_ASKED] = size_class(hand, most) == SHOVES
    return at


cdef int deed_of(Replay replay) noexcept:
    if replay.move.said == rules.SAY_BET:
        return size_class(&replay.hand, replay.move.total)
    return CALLS if replay.move.said == rules.SAY_CALL else FOLDS


cdef inline Vector best_share(const Vector* sizes, const Vector* ahead, float share) noexcept:
    """How far each bucket lies within the best `share` of a range, with a blurred border."""
    cdef Vector within = at_least(sizes[0], BLUR * min(share, 1 - share) + 1e-9)
    cdef int bucket
    for bucket in range(BUCKETS):
        within.at[bucket] = min(
            <float>0.5 + (share - ahead.at[bucket]) / within.at[bucket], <float>1
        )
    return at_least(within, 0)


@cython.final
cdef class Habits:
    def __cinit__(self):
        self.weights = [style.weight for style in styles.STYLES]

    @property
    def posterior(self):
        return self.weights

    cdef float chance(self, int style, int spot, int question) noexcept:
        """The style's prior, tilted by what was seen in the spot's group, then in the spot."""
        cdef Tally* group = &self.groups[style][GROUP[style][spot]][question]
        cdef float* seen = self.seen[spot][question]
        cdef float prior = PRIOR[style][spot][question], firm = GROUP_FIRMNESS[style]
        cdef float yes = prior * (group.seen[1] + firm) / (group.expected[1] + firm)
        cdef float no = (1 - prior) * (group.seen[0] + firm) / (group.expected[0] + firm)
        firm = SPOT_FIRMNESS[style]
        yes = (seen[1] + firm * yes / (yes + no)) / (seen[0] + seen[1] + firm)
        return min(max(yes, RAREST), 1 - RAREST)

    cdef void policy(self, int style, Situation* at, Vector reach, Vector* deeds) noexcept:
        """Each bucket's chance of each deed: the better hands of `reach` take the bolder ones."""
        cdef float[QUESTIONS] yes
        cdef float[DEEDS] bold  # the chance of this deed or a bolder one
        cdef float noise = NOISE[style], running = 0, share, blind
        cdef Vector best, ahead, sizes = scaled(reach, (1 - RIGID) / (total(reach) + 1e-30))
        cdef int index
        for index in range(QUESTIONS):
            yes[index] = self.chance(style, at.spot, index) if at.asked[index] else 0
        bold[CALLS] = 1 - yes[FOLD_ASKED]
        bold[RAISES] = bold[CALLS] * yes[RAISE_ASKED]
        bold[SHOVES] = bold[RAISES] * yes[SHOVE_ASKED]
        bold[OVERBETS] = bold[SHOVES] + (bold[RAISES] - bold[SHOVES]) * yes[OVERBET_ASKED]
        sizes = plus(sizes, (<Vector*>USUAL)[at.spot], RIGID)
        for index in reversed(range(BUCKETS)):
            ahead.at[index] = running + sizes.at[index] / 2
            running += sizes.at[index]
        deeds[FOLDS] = filled(1)
        for index in range(CALLS, DEEDS):
            share = bold[index]
            if noise == 1 or not 0 < share < 1:
                deeds[index] = filled(share)
            elif index == CALLS:  # bluffs keep weak hands in, but hardly anyone folds a strong one
                blind = noise * (bold[RAISES] + noise * (share - bold[RAISES]))
                best = best_share(&sizes, &ahead, (share - blind) / (1 - blind))
                deeds[index] = plus(filled(blind), best, 1 - blind)
            else:
                best = best_share(&sizes, &ahead, share)
                blind = noise if index == RAISES else noise * noise  # huge bluffs are rarer
                deeds[index] = plus(filled(blind * share), best, 1 - blind)
            deeds[index - 1] = at_least(plus(deeds[index - 1], deeds[index], -1), 0)

    cdef void count(self, Situation* at, int question, bint answer) noexcept:
        cdef Tally* group
        cdef float yes
        cdef int style
        if not at.asked[question]:
            return
        for style in range(STYLES):
            yes = self.chance(style, at.spot, question)
            self.weights[style] *= yes if answer else 1 - yes
            group = &self.groups[style][GROUP[style][at.spot]][question]
            group.seen[answer] += 1
            group.expected[0] += 1 - PRIOR[style][at.spot][question]
            group.expected[1] += PRIOR[style][at.spot][question]
        self.seen[at.spot][question][answer] += 1
        normalise(self.weights)

    def learn(self, state, seat):
        """Take in the seat's decisions in a finished hand."""
        cdef Replay replay = Replay(state, seat)
        cdef Situation at
        cdef int deed
        while replay.next_decision():
            at, deed = situation_of(&replay.hand), deed_of(replay)
            self.count(&at, FOLD_ASKED, deed == FOLDS)
            if deed >= CALLS:
                self.count(&at, RAISE_ASKED, deed >= RAISES)
            if deed >= RAISES:
                self.count(&at, SHOVE_ASKED, deed == SHOVES)
            if RAISES <= deed <= OVERBETS:
                self.count(&at, OVERBET_ASKED, deed == OVERBETS)

    def weigh(self, likelihoods):
        """Take in other evidence, given how likely each style makes it."""
        cdef int style
        for style in range(STYLES):
            self.weights[style] *= max(RAREST, <double>likelihoods[style])
        normalise(self.weights)

    def holdings(self, state, seat, list buckets not None):
        """The chance of each [style, bucket], given the seat's decisions in this hand.

        `buckets` has each street's bucket for every combo. The result is in those of the last.
        """
        chances = np.zeros((STYLES, BUCKETS), np.float32)
        cdef Vector* reach = vectors_in(chances, STYLES)
        cdef Replay replay = Replay(state, seat)
        cdef float[COMBOS][STYLES] combos
        cdef float[256][STYLES] sums
        cdef Vector[STYLES] kept
        cdef Vector[DEEDS] deeds
        cdef uint8_t* bucket_of
        cdef Situation at
        cdef int deed, street, style, combo, bucket, last = len(buckets) - 1
        cdef bint pending = replay.next_decision()
        for combo in range(COMBOS):
            for style in range(STYLES):
                combos[combo][style] = self.weights[style]
        for street in range(last + 1):
            bucket_of = <uint8_t*>data_of(buckets[street], COMBOS)
            memset(sums, 0, sizeof(sums))
            for combo in range(COMBOS):
                for style in range(STYLES):
                    sums[bucket_of[combo]][style] += combos[combo][style]
            for style in range(STYLES):
                kept[style] = filled(1)
                for bucket in range(BUCKETS):
                    reach[style].at[bucket] = sums[bucket][style]
            while pending and replay.hand.round == rules.PREFLOP + 2 * street:
                at, deed = situation_of(&replay.hand), deed_of(replay)
                for style in range(STYLES):
                    self.policy(style, &at, reach[style], deeds)
                    kept[style] = times(kept[style], deeds[deed])
                    reach[style] = times(reach[style], deeds[deed])
                rescale(reach, kept)
                pending = replay.next_decision()
            if street < last:
                for style in range(STYLES):
                    for bucket in range(BUCKETS):
                        sums[bucket][style] = kept[style].at[bucket]
                for combo in range(COMBOS):
                    for style in range(STYLES):
                        combos[combo][style] *= sums[bucket_of[combo]][style]
        rescale(reach, kept)
        return chances


cdef void rescale(Vector* reach, Vector* kept) noexcept:
    """Bring `reach` back to a sum of 1, so that a long hand does not wear it down to nothing."""
    cdef float mass = 1e-30
    cdef int style
    for style in range(STYLES):
        mass += total(reach[style])
    for style in range(STYLES):
        reach[style], kept[style] = scaled(reach[style], 1 / mass), scaled(kept[style], 1 / mass)


cdef void normalise(double* weights) noexcept:
    cdef double mass = 0
    cdef int style
    for style in range(STYLES):
        mass += weights[style]
    for style in range(STYLES):
        weights[style] = max(weights[style] / mass, FAINTEST)
