"""The other actions that are tried at a decision, and a change: one of them made a habit."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

from arena.game.actions import Action, AllIn, Bet, Call, Fold
from arena.game.state import GameState
from arena.runs.leaks.decisions import TOP_HANDS, Decision, Did, Faced, Holding, Place


class Span(NamedTuple):
    """Neighbouring levels of a trait."""

    low: int
    high: int

    def holds(self, level: int) -> bool:
        return self.low <= level <= self.high


class Spans(NamedTuple):
    """A set of decisions, as a span for each trait of `Decision`."""

    street: Span
    faced: Span
    place: Span
    was_raiser: Span
    multiway: Span
    strength: Span
    did: Span

    def hold(self, decision: Decision) -> bool:
        return all(map(Span.holds, self, decision))


ANY_RAISE = Span(Did.TINY, Did.ALL_IN)
_ANY_ACTION = Span(Did.FOLD, Did.ALL_IN)


class Situation(NamedTuple):
    """Decisions that have the same choices. No change reaches beyond one."""

    whole: Spans
    passive: tuple[Did, ...]
    sizes: Mapping[int, float]  # by Did: shares of the pot, or before the flop multiples of the bet

    @property
    def alternatives(self) -> tuple[int, ...]:
        return (*self.passive, *self.sizes, Did.ALL_IN)


def _preflop(faced: Span, passive: tuple[Did, ...]) -> Situation:
    whole = Spans(
        street=Span(0, 0),
        faced=faced,
        place=Span(Place.EARLY, Place.BIG_BLIND),
        was_raiser=Span(0, 0),
        multiway=Span(0, 0),
        strength=Span(0, len(TOP_HANDS) - 1),
        did=_ANY_ACTION,
    )
    return Situation(whole, passive, {Did.SMALL: 2.5, Did.MEDIUM: 4})


def _postflop(faced: Span, passive: tuple[Did, ...], sizes: Mapping[int, float]) -> Situation:
    whole = Spans(
        street=Span(1, 3),
        faced=faced,
        place=Span(Place.OUT_OF_POSITION, Place.IN_POSITION),
        was_raiser=Span(0, 1),
        multiway=Span(0, 1),
        strength=Span(Holding.NOTHING, Holding.STRAIGHT_OR_BETTER),
        did=_ANY_ACTION,
    )
    return Situation(whole, passive, sizes)


SITUATIONS = (
    _preflop(Span(Faced.FIRST_IN, Faced.LIMP), (Did.FOLD, Did.CALL)),
    _preflop(Span(Faced.OPTION, Faced.OPTION), (Did.CHECK,)),
    _preflop(Span(Faced.OPEN_RAISE, Faced.PREFLOP_ALL_IN), (Did.FOLD, Did.CALL)),
    _postflop(
        Span(Faced.FIRST_TO_ACT, Faced.CHECK),
        (Did.CHECK,),
        {Did.SMALL: 1 / 3, Did.MEDIUM: 0.75, Did.HUGE: 1.5},
    ),
    _postflop(
        Span(Faced.SMALL_BET, Faced.ALL_IN), (Did.FOLD, Did.CALL), {Did.SMALL: 0.5, Did.LARGE: 1}
    ),
)
SITUATION_OF = {
    int(faced): each for each in SITUATIONS for faced in Faced if each.whole.faced.holds(faced)
}


def action_instead(state: GameState, decision: Decision, other: int) -> Action | None:
    """The action that the Did `other` means here, or None if the rules allow no such raise."""
    if other == Did.FOLD:
        return Fold()
    if other < Did.TINY:
        return Call()
    if not state.can_raise:
        return None
    if other == Did.ALL_IN:
        return AllIn()
    size = SITUATION_OF[decision.faced].sizes[other]
    if decision.street:
        total = state.current_bet + size * (state.pot + state.to_call)
    else:
        total = size * state.current_bet
    total = max(round(total / state.chip) * state.chip, state.min_bet)
    return AllIn() if total >= state.max_bet else Bet(total)


class Change(NamedTuple):
    """Wherever the bot makes one of these decisions, it takes the action `better` instead."""

    spans: Spans
    better: int  # a Did

    @classmethod
    def from_json(cls, saved: Sequence[object]) -> Self:
        spans, better = saved
        if not (isinstance(spans, list) and isinstance(better, int)):
            raise ValueError("not a change")
        return cls(Spans(*(Span(*span) for span in spans)), better)


class Advice:
    """Some changes, applied together. They have no decision in common."""

    def __init__(self, changes: Iterable[Change]) -> None:
        self._changes = tuple(changes)
        self._better: dict[Decision, int | None] = {}  # bounded by the levels of the traits

    def action(self, state: GameState, decision: Decision) -> Action | None:
        """What to do in place of this decision, or None to leave it."""
        if decision not in self._better:
            matching = (each.better for each in self._changes if each.spans.hold(decision))
            self._better[decision] = next(matching, None)
        better = self._better[decision]
        return None if better is None else action_instead(state, decision, better)
