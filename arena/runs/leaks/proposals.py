"""Chooses the changes that are worth measuring, from the samples of single decisions.

Every way to merge neighbouring spots is scored by what one other action won there, less a margin
for chance, and a little less again for each condition that it needs. So one habit comes out as one
change, and a condition is named only if it matters.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.runs.leaks.changes import ANY_RAISE, SITUATIONS, Change, Situation, Span, Spans
from arena.runs.leaks.decisions import TOP_HANDS, Decision, Did, Holding
from arena.runs.leaks.samples import DOUBT, Estimate, Samples

Array = NDArray[np.float64]

MAX_CHANGES = 14
LEAST_GAIN = 0.03  # big blinds per decision; it keeps out the spots where nothing much changes
LEAST_SHARE = 0.01  # of the best change's score
# What is left of a score for each end at which a trait's span is cut short.
CONDITION_COSTS = {
    "street": 0.97,
    "faced": 0.96,
    "place": 0.95,
    "was_raiser": 0.88,
    "multiway": 0.88,
    "strength": 0.99,
    "did": 0.95,
}
DOUBT_PER_COST = 5  # standard errors, since chance alone makes some narrow spot look good
GOOD_STARTING_HANDS = [top.percent for top in TOP_HANDS].index(12)
SELDOM = 0.1  # of how often the bot has the habit in the change's spots as a whole
ENOUGH_CHANCES = 10  # to say that it seldom has it


class _Trait:
    """The spans of one trait that differ in the decisions that they hold."""

    def __init__(self, name: str, whole: Span, decisions: Sequence[Decision]) -> None:
        self.levels: list[int] = sorted({getattr(decision, name) for decision in decisions})
        self.spans = [Span(*ends) for ends in combinations_with_replacement(self.levels, 2)]
        self.members = np.array([[*map(span.holds, self.levels)] for span in self.spans], float)
        self._whole = whole
        cuts = [(low > self.levels[0]) + (high < self.levels[-1]) for low, high in self.spans]
        self.costs = CONDITION_COSTS[name] ** np.array(cuts)

    def widened(self, span: Span) -> Span:
        """The span, with the levels beyond it if the bot never had the habit at any of them."""
        low = self._whole.low if span.low == self.levels[0] else span.low
        high = self._whole.high if span.high == self.levels[-1] else span.high
        return Span(int(low), int(high))

    def overlapping(self, span: Span) -> list[bool]:
        return [low <= span.high and span.low <= high for low, high in self.spans]


class _Scored(NamedTuple):
    score: float
    change: Change


class _Habits:
    """Every change to one kind of action in one situation, with an axis for each trait's spans."""

    def __init__(
        self,
        whole: Spans,
        seen: Counter[Decision],
        estimates: list[Estimate],
        stack_bb: float,
        doubt: float,
    ) -> None:
        self._traits = [
            _Trait(name, span, list(seen)) for name, span in zip(Spans._fields, whole, strict=True)
        ]
        times = self._summed(list(seen), list(seen.values()))
        costs = reduce(np.multiply.outer, [trait.costs for trait in self._traits])
        margins = doubt + DOUBT_PER_COST * (1 - costs)
        self._scores = np.zeros(times.shape)
        self._better = np.zeros(times.shape, np.int8)
        for other in sorted({each.trial.other for each in estimates}):
            tried = [each for each in estimates if each.trial.other == other]
            decisions = [each.trial.decision for each in tried]
            gains = self._summed(decisions, [each.gain for each in tried])
            variances = self._summed(decisions, [each.variance for each in tried])
            if other == Did.ALL_IN:  # it may win every time until it is called once
                variances += stack_bb**2
            scores = gains - LEAST_GAIN * times - margins * np.sqrt(variances)
            scores[..., [span.holds(other) for span in self._traits[-1].spans]] = 0
            self._better[scores > self._scores] = other
            np.maximum(self._scores, scores, out=self._scores)
        self._scores *= costs

    def _summed(self, decisions: Sequence[Decision], values: Sequence[float]) -> Array:
        sums: Array = np.zeros([len(trait.levels) for trait in self._traits])
        columns = zip(self._traits, zip(*decisions, strict=True), strict=True)
        sums[tuple(np.searchsorted(trait.levels, column) for trait, column in columns)] = values
        for trait in self._traits:  # each turns the first axis into spans, and puts it last
            sums = np.tensordot(sums, trait.members, (0, 1))
        return sums

    def best(self) -> _Scored:
        at = np.unravel_index(self._scores.argmax(), self._scores.shape)
        found = Spans(*(trait.spans[index] for trait, index in zip(self._traits, at, strict=True)))
        spans = Spans(*map(_Trait.widened, self._traits, found))
        better = int(self._better[at])
        if ANY_RAISE.holds(better):  # for a change of size, the sizes must be those that were seen
            spans = spans._replace(did=found.did)
        return _Scored(float(self._scores[at]), Change(spans, better))

    def rule_out(self, spans: Spans) -> None:
        self._scores[np.ix_(*map(_Trait.overlapping, self._traits, spans))] = 0


def propose(samples: Samples, stack_bb: float, doubt: float = DOUBT) -> list[Change]:
    """The most promising first.

    `stack_bb` is the most that an all-in can lose, and `doubt` the margin in standard errors.
    """
    estimates = list(samples.estimates())
    scored: list[_Scored] = []
    for situation in SITUATIONS:
        for whole in _kinds_of_action(situation):
            seen = Counter({key: times for key, times in samples.seen.items() if whole.hold(key)})
            tried = [each for each in estimates if each.trial.decision in seen]
            if tried:
                scored += _best_changes(_Habits(whole, seen, tried, stack_bb, doubt), samples.seen)
    scored.sort(key=lambda each: -each.score)
    least = LEAST_SHARE * scored[0].score if scored else math.inf
    chosen = [change for score, change in scored[:MAX_CHANGES] if score >= least]
    return [_sparing_good_hands(change, estimates) for change in chosen]


def _kinds_of_action(situation: Situation) -> list[Spans]:
    kinds = [*(Span(did, did) for did in situation.passive), ANY_RAISE]
    return [situation.whole._replace(did=kind) for kind in kinds]


def _best_changes(habits: _Habits, seen: Counter[Decision]) -> Iterator[_Scored]:
    for _ in range(MAX_CHANGES):
        score, change = habits.best()
        if score <= 0:
            return
        habits.rule_out(change.spans)
        change = _with_usual_sizes(change, seen)
        yield _Scored(score, change._replace(spans=_narrowed(change.spans, seen)))


def _narrowed(spans: Spans, seen: Counter[Decision]) -> Spans:
    """The spans without the levels at their ends where the bot does not have the habit anyway."""
    in_spot = chances_in(spans, seen)
    for name in ("street", "strength", "place", "faced", "was_raiser", "multiway"):
        in_spot = chances_in(spans, in_spot)
        chances, made = Counter[int](), Counter[int]()
        for decision, times in in_spot.items():
            chances[getattr(decision, name)] += times
            if spans.did.holds(decision.did):
                made[getattr(decision, name)] += times
        seldom = SELDOM * made.total() / chances.total()
        usual = [level for level in made if made[level] > seldom * chances[level]]
        low, high = getattr(spans, name)
        # A street or a seat where the spot never comes up would only mislead.
        is_named = name == "street" or (name == "place" and spans.street.high == 0)
        enough = 0 if is_named else ENOUGH_CHANCES
        if sum(times for level, times in chances.items() if level < min(usual)) >= enough:
            low = min(usual)
        if sum(times for level, times in chances.items() if level > max(usual)) >= enough:
            high = max(usual)
        spans = spans._replace(**{name: Span(low, high)})
    return spans


def _with_usual_sizes(change: Change, seen: Counter[Decision]) -> Change:
    """A habit that is about the size of a bet is named by the sizes that make up most of it."""
    made = Counter[int]()
    for decision, times in seen.items():
        if change.spans.hold(decision):
            made[decision.did] += times
    usual = [did for did, times in made.items() if times > SELDOM * made.total()]
    if not (ANY_RAISE.holds(change.better) or usual == [Did.ALL_IN]):
        return change
    return change._replace(spans=change.spans._replace(did=Span(min(usual), max(usual))))


def _sparing_good_hands(change: Change, estimates: list[Estimate]) -> Change:
    """Advice to fold takes in good hands only on their own evidence, however rare they are."""
    if change.better != Did.FOLD:
        return change
    spans = change.spans
    gains, variances = defaultdict[int, float](float), defaultdict[int, float](float)
    for (decision, other), gain, variance in estimates:
        if other == Did.FOLD and spans.hold(decision):
            gains[decision.strength] += gain
            variances[decision.strength] += variance
    low, high = spans.strength
    good = Holding.TOP_PAIR if spans.street.high else GOOD_STARTING_HANDS
    while high >= good and high > low and gains[high] <= DOUBT * math.sqrt(variances[high]):
        high -= 1
    if not any(level <= high for level in gains):
        return change
    return change._replace(spans=spans._replace(strength=Span(low, high)))


def chances_in(spans: Spans, seen: Counter[Decision]) -> Counter[Decision]:
    """The decisions in the spans' spots, whatever the bot did there."""
    spots = spans._replace(did=Span(Did.FOLD, Did.ALL_IN))
    return Counter({decision: times for decision, times in seen.items() if spots.hold(decision)})
