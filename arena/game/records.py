"""The small values that a GameState is read as. Their numbers come from rules.pxd."""

import difflib
import warnings
from decimal import Decimal
from enum import IntEnum, StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from arena.errors import InputError, did_you_mean
from arena.game import rules
from arena.game.actions import Action, Bet, Call, Fold

POSITIONS = ("UTG", *(f"UTG+{n}" for n in range(1, 10)), "LJ", "HJ", "CO", "BTN", "SB", "BB")
"""Every position's name, in the order of play before the flop. Heads-up, the button is "SB"."""


class Round(IntEnum):
    """Equal to its number, which gives the order, and to its name in any case: "preflop"."""

    STARTING = rules.STARTING
    ANTE = rules.ANTE
    DEAL_PREFLOP = rules.DEAL_PREFLOP
    PREFLOP = rules.PREFLOP
    DEAL_FLOP = rules.DEAL_FLOP
    FLOP = rules.FLOP
    DEAL_TURN = rules.DEAL_TURN
    TURN = rules.TURN
    DEAL_RIVER = rules.DEAL_RIVER
    RIVER = rules.RIVER
    SHOWDOWN = rules.SHOWDOWN
    COMPLETE = rules.COMPLETE

    @cached_property
    def street(self) -> int:
        """0 before the flop is dealt, then 1, 2 and 3."""
        return (min(max(self, Round.PREFLOP), Round.RIVER) - Round.DEAL_PREFLOP) // 2

    @cached_property
    def board_size(self) -> int:
        """How many board cards this round's street has."""
        return self.street + 2 if self.street else 0

    def __eq__(self, other: object) -> bool:
        if type(other) is Round:
            return self is other
        return self is _round_named(other) if isinstance(other, str) else int.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return self is not other if type(other) is Round else not self == other

    __hash__ = int.__hash__

    def __str__(self) -> str:
        return self.name.title().replace("_", "")

    def __format__(self, format_spec: str) -> str:
        return format(str(self), format_spec)


_ROUNDS_BY_NAME = {str(each).lower(): each for each in Round}


@lru_cache(maxsize=256)
def _round_named(name: str) -> Round | None:
    letters = "".join(filter(str.isalnum, name[:100].lower()))
    if letters not in _ROUNDS_BY_NAME:
        for nearest in difflib.get_close_matches(letters, _ROUNDS_BY_NAME, n=1, cutoff=0.75):
            warnings.warn(f'no round is called {name!r}: did you mean "{nearest}"?', stacklevel=3)
    return _ROUNDS_BY_NAME.get(letters)


STREETS = (Round.PREFLOP, Round.FLOP, Round.TURN, Round.RIVER)
"""The rounds that take bets, by `Round.street`."""

STREET_NAMES = tuple(street.name.lower() for street in STREETS)


def parse_street(name: str) -> Round:
    """The betting round with this name, in any case."""
    if (lower := str(name).lower()) not in STREET_NAMES:
        raise InputError(f"{name!r} is not a street; {did_you_mean(lower, STREET_NAMES)}")
    return STREETS[STREET_NAMES.index(lower)]


class Kind(StrEnum):
    """What a move did, however the agent spelt it."""

    ANTE = "ante"
    SMALL_BLIND = "small_blind"
    BIG_BLIND = "big_blind"
    FOLD = "fold"
    CHECK = "check"
    CALL = "call"
    BET = "bet"
    RAISE = "raise"
    RETURN = "return"
    STRADDLE = "straddle"
    POSTED_BLIND = "posted_blind"  # live, from a player who is not in the blinds
    BIG_BLIND_ANTE = "big_blind_ante"
    DEAD_BLIND = "dead_blind"

    @cached_property
    def is_decision(self) -> bool:
        """Whether a player chose it: a fold, check, call, bet or raise."""
        return self in (Kind.FOLD, Kind.CHECK, Kind.CALL, Kind.BET, Kind.RAISE)

    @cached_property
    def is_raise(self) -> bool:
        """Whether it is a bet or a raise."""
        return self in (Kind.BET, Kind.RAISE)

    @cached_property
    def is_forced(self) -> bool:
        """Whether it is an ante, a blind or a straddle."""
        return not self.is_decision and self is not Kind.RETURN

    @cached_property
    def is_dead(self) -> bool:
        """Whether the chips go whole into the main pot."""
        return self in (Kind.BIG_BLIND_ANTE, Kind.DEAD_BLIND)


_KINDS = {
    rules.POST_ANTE: Kind.ANTE,
    rules.POST_SMALL_BLIND: Kind.SMALL_BLIND,
    rules.POST_BIG_BLIND: Kind.BIG_BLIND,
    rules.FOLD: Kind.FOLD,
    rules.CHECK: Kind.CHECK,
    rules.CALL: Kind.CALL,
    rules.BET: Kind.BET,
    rules.RAISE: Kind.RAISE,
    rules.RETURN: Kind.RETURN,
    rules.POST_STRADDLE: Kind.STRADDLE,
    rules.POST_EXTRA_BLIND: Kind.POSTED_BLIND,
    rules.POST_BIG_BLIND_ANTE: Kind.BIG_BLIND_ANTE,
    rules.POST_DEAD_BLIND: Kind.DEAD_BLIND,
}
KINDS = tuple(_KINDS[number] for number in range(len(Kind)))
"""By the number that the rules give each, which saved states hold."""


class Correction(StrEnum):
    """Why an action was not played as it was said."""

    FREE_FOLD = "folded with nothing owed"
    NOT_AN_AMOUNT = "bet a negative amount or no number"
    ABOVE_STACK = "bet more than the stack"
    PAST_CAP = "raised past the cap"
    NOT_REOPENED = "raised when betting was not reopened"
    BELOW_CALL = "bet less than the bet to match"
    BELOW_MIN_RAISE = "raised less than the minimum"
    ERROR = "failed to act"

    @property
    def played_as(self) -> str:
        """What such an action becomes, in words."""
        return _PLAYED_AS.get(self, "a fold")


_CORRECTIONS = {
    rules.AS_SAID: None,
    rules.FREE_FOLD: Correction.FREE_FOLD,
    rules.NOT_AN_AMOUNT: Correction.NOT_AN_AMOUNT,
    rules.ABOVE_STACK: Correction.ABOVE_STACK,
    rules.PAST_CAP: Correction.PAST_CAP,
    rules.NOT_REOPENED: Correction.NOT_REOPENED,
    rules.BELOW_CALL: Correction.BELOW_CALL,
    rules.BELOW_MIN_RAISE: Correction.BELOW_MIN_RAISE,
    rules.AGENT_ERROR: Correction.ERROR,
}
CORRECTIONS = tuple(_CORRECTIONS[number] for number in range(len(Correction) + 1))
"""By the number that the rules give each, which checkpoints hold."""

_PLAYED_AS = {
    Correction.FREE_FOLD: "a check",
    Correction.ABOVE_STACK: "an all-in",
    Correction.PAST_CAP: "a call",
    Correction.NOT_REOPENED: "a call",
    Correction.ERROR: "a check or a fold",
}


class Move(NamedTuple):
    """A forced bet, a decision or a returned bet.

    Attributes:
        round: The round in which it was made.
        seat: The seat.
        kind: What it did.
        amount: What left the stack, or for a returned bet came back to it.
        total: The seat's bet on this street afterwards.
        all_in: Whether it left the seat without chips.
        tried: What the agent said, if anything.
        correction: Why that was not played as it was said, or None.
    """

    round: Round
    seat: int
    kind: Kind
    amount: float
    total: float
    all_in: bool
    tried: Action | None
    correction: Correction | None

    @property
    def action(self) -> Action:
        """For a decision, the action as it was played."""
        if not self.kind.is_decision:
            raise InputError(f"a move of the kind {self.kind} is no decision")
        if self.kind.is_raise:
            return Bet(self.total)
        return Fold() if self.kind is Kind.FOLD else Call()


class Pot(NamedTuple):
    """The main pot or a side pot.

    Attributes:
        amount: Its size before rake.
        eligible: The seats that can win it.
        awards: Each winner as (seat, amount after rake). Empty until it is settled.
    """

    amount: float
    eligible: tuple[int, ...]
    awards: tuple[tuple[int, float], ...]

    @property
    def rake(self) -> float:
        """What the house took from this pot; 0 until it is settled."""
        if not self.awards:
            return 0.0
        awarded = sum(Decimal(repr(amount)) for _, amount in self.awards)
        return float(Decimal(repr(self.amount)) - awarded)


class TournamentInfo(NamedTuple):
    """Where a tournament stands at the start of a hand. `state.dealt_in` is who is left.

    Attributes:
        payouts: The prizes, first place first.
        level: The level of the blinds, from 1.
        hand: The number of this hand, from 1.
        hands_left_in_level: The hands until the blinds rise, this one included.
    """

    payouts: tuple[float, ...]
    level: int
    hand: int
    hands_left_in_level: int
