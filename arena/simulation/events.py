"""What historians are told. Each event comes with the state just after it."""

from typing import NamedTuple, TypeAlias

from arena.cards.card import Card
from arena.game.records import Correction, Kind, Round


class GameStart(NamedTuple):
    """A hand begins.

    Attributes:
        small_blind: The small blind of the rules.
        big_blind: The big blind of the rules.
        ante: The ante of each player.
        dealer: The seat that has the button.
    """

    small_blind: float
    big_blind: float
    ante: float
    dealer: int


class PlayerSit(NamedTuple):
    """One for every seat, also for one that has no chips and sits out.

    Attributes:
        seat: The seat.
        name: The name of its agent.
        stack: Its chips.
    """

    seat: int
    name: str
    stack: float


class HoleCards(NamedTuple):
    """A seat is dealt its cards.

    Attributes:
        seat: The seat.
        cards: The two cards, or `()` where they are hidden from this historian.
    """

    seat: int
    cards: tuple[Card, ...]


class RoundAdvance(NamedTuple):
    """The hand enters another round.

    Attributes:
        round: The new round.
    """

    round: Round


class ForcedBet(NamedTuple):
    """A seat posts an ante, a blind or a straddle.

    Attributes:
        seat: The seat.
        kind: Which forced bet it is.
        amount: What left the stack.
        all_in: Whether that was the whole stack.
    """

    seat: int
    kind: Kind
    amount: float
    all_in: bool


class PlayedAction(NamedTuple):
    """A decision as it was really played.

    Attributes:
        round: The betting round.
        seat: The seat that acted.
        kind: A fold, check, call, bet or raise.
        amount: What left the stack.
        old_pot: The pot before the action.
        new_pot: The pot after it.
        old_bet: The table's bet to match before the action.
        new_bet: The bet to match after it.
        old_min_raise: The least that a raise had to add before the action.
        new_min_raise: The least that a raise must add after it.
        old_total: This seat's bet on the street before the action.
        new_total: Its bet on the street after it.
        active: The seats that have not folded and can still bet.
        all_in: The seats that are all-in.
    """

    round: Round
    seat: int
    kind: Kind
    amount: float
    old_pot: float
    new_pot: float
    old_bet: float
    new_bet: float
    old_min_raise: float
    new_min_raise: float
    old_total: float
    new_total: float
    active: tuple[int, ...]
    all_in: tuple[int, ...]


class FailedAction(NamedTuple):
    """An action was corrected, or an agent failed to give one.

    Attributes:
        seat: The seat.
        tried: What `act` returned; None if it did not return.
        correction: Why that was not played.
        result: What was played instead. It is also the next event.
        error: The agent's error in words, or None. Another agent's historian is told only that it
            failed.
    """

    seat: int
    tried: object
    correction: Correction
    result: PlayedAction
    error: str | None


class BoardCard(NamedTuple):
    """One card is dealt to the board. A flop is three of these events.

    Attributes:
        card: The card.
    """

    card: Card


class ReturnedBet(NamedTuple):
    """The part of a bet that nobody matched goes back to its owner.

    Attributes:
        seat: The seat.
        amount: What came back.
    """

    seat: int
    amount: float


class Award(NamedTuple):
    """One winner's share of one pot.

    Attributes:
        seat: The winner.
        amount: Its share.
        pot: The pot's number. 0 is the main pot.
        pot_size: The whole of that pot.
    """

    seat: int
    amount: float
    pot: int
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
