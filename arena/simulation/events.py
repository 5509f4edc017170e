"""What historians are told. Each event comes with the state just after it."""

from typing import NamedTuple, TypeAlias

from arena.cards.card import Card
from arena.game.records import Correction, Kind, Round


class GameStart(NamedTuple):
    small_blind: float
    big_blind: float
    ante: float
    dealer: int


class PlayerSit(NamedTuple):
    """One for every seat, also for one that has no chips and sits out."""

    seat: int
    name: str
    stack: float


class HoleCards(NamedTuple):
    seat: int
    cards: tuple[Card, ...]  # empty where they are hidden from this historian


class RoundAdvance(NamedTuple):
    round: Round


class ForcedBet(NamedTuple):
    seat: int
    kind: Kind
    amount: float
    all_in: bool


class PlayedAction(NamedTuple):
    """A decision as it was really played."""

    round: Round
    seat: int
    kind: Kind
    amount: float  # what left the stack
    old_pot: float
    new_pot: float
    old_bet: float  # the table's bet to match
    new_bet: float
    old_min_raise: float
    new_min_raise: float
    old_total: float  # this seat's bet on the street
    new_total: float
    active: tuple[int, ...]
    all_in: tuple[int, ...]


class FailedAction(NamedTuple):
    """A correction or an agent's error. The PlayedAction in `result` is the next event."""

    seat: int
    tried: object  # what `act` returned; None if it did not return
    correction: Correction
    result: PlayedAction
    error: str | None


class BoardCard(NamedTuple):
    card: Card


class ReturnedBet(NamedTuple):
    seat: int
    amount: float


class Award(NamedTuple):
    """One winner's share of one pot."""

    seat: int
    amount: float
    pot: int  # 0 is the main pot
    pot_size: float


Event: TypeAlias = (
    GameStart
    | PlayerSit
    | HoleCards
    | RoundAdvance
    | ForcedBet
    | PlayedAction
    | FailedAction
    | BoardCard
    | ReturnedBet
    | Award
)
