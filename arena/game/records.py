"""The small values that a GameState is read as. The enums follow the order in rules.pxd."""

from enum import IntEnum, StrEnum
from typing import NamedTuple

from arena.game.actions import Action

POSITIONS = ("UTG", *(f"UTG+{n}" for n in range(1, 10)), "LJ", "HJ", "CO", "BTN", "SB", "BB")
"""Every position's name, in the order of play before the flop. Heads-up, the button is "SB"."""


class Round(IntEnum):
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

    def __str__(self) -> str:
        return self.name.title().replace("_", "")

    def __format__(self, format_spec: str) -> str:
        return format(str(self), format_spec)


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


class Pot(NamedTuple):
    amount: float
    eligible: tuple[int, ...]
    awards: tuple[tuple[int, float], ...]  # (seat, amount); empty until the hand is settled
