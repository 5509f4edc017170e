"""The small values that a GameState is read as. The enums follow the order in rules.pxd."""

import difflib
import warnings
from decimal import Decimal
from enum import IntEnum, StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from arena.errors import InputError, did_you_mean
from arena.game.actions import Action, Bet, Call, Fold

POSITIONS = ("UTG", *(f"UTG+{n}" for n in range(1, 10)), "LJ", "HJ", "CO", "BTN", "SB", "BB")
"""Every position's name, in the order of play before the flop. Heads-up, the button is "SB"."""


class Round(IntEnum):
    """Equal to its number, which gives the order, and to its name in any case: "preflop"."""

    STARTING = 0
    ANTE = 1
    DEAL_PREFLOP = 2
    PREFLOP = 3
    DEAL_FLOP = 4
    FLOP = 5
    DEAL_TURN = 6
    TURN = 7
    DEAL_RIVER = 8
    RIVER = 9
    SHOWDOWN = 10
    COMPLETE = 11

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
        return self in (Kind.FOLD, Kind.CHECK, Kind.CALL, Kind.BET, Kind.RAISE)

    @cached_property
    def is_raise(self) -> bool:
        """Whether it is a bet or a raise."""
        return self in (Kind.BET, Kind.RAISE)

    @cached_property
    def is_forced(self) -> bool:
        return not self.is_decision and self is not Kind.RETURN

    @cached_property
    def is_dead(self) -> bool:
        """Whether the chips go whole into the main pot."""
        return self in (Kind.BIG_BLIND_ANTE, Kind.DEAD_BLIND)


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


CORRECTIONS = (None, *Correction)
"""By the number that the rules give each, which checkpoints hold."""

_PLAYED_AS = {
    Correction.FREE_FOLD: "a check",
    Correction.ABOVE_STACK: "an all-in",
    Correction.PAST_CAP: "a call",
    Correction.NOT_REOPENED: "a call",
    Correction.ERROR: "a check or a fold",
}


class Move(NamedTuple):
    """A forced bet, a decision or a returned bet."""

    round: Round
    seat: int
    kind: Kind
    amount: float  # what left the stack, or for a returned bet came back to it
    total: float  # the seat's bet on this street afterwards
    all_in: bool
    tried: Action | None  # what the agent said, if anything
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
    amount: float  # before rake
    eligible: tuple[int, ...]
    awards: tuple[tuple[int, float], ...]  # (seat, amount after rake); empty until it is settled

    @property
    def rake(self) -> float:
        """What the house took from this pot; 0 until it is settled."""
        if not self.awards:
            return 0.0
        awarded = sum(Decimal(repr(amount)) for _, amount in self.awards)
        return float(Decimal(repr(self.amount)) - awarded)


class TournamentInfo(NamedTuple):
    """Where a tournament stands at the start of a hand. `state.dealt_in` is who is left."""

    payouts: tuple[float, ...]  # first place first
    level: int  # of the blinds, from 1
    hand: int  # from 1
    hands_left_in_level: int  # this one included
