"""Sorts a record into forced bets, cards and decisions, or says why it cannot be played."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from arena._util.names import unique_names
from arena.cards.card import DECK, Card, format_cards, parse_cards
from arena.errors import InputError
from arena.game.records import Kind, Round
from arena.game.stakes import MAX_SEATS
from arena.histories.ohh.record import (
    Act,
    CardNames,
    InvalidHand,
    Record,
    UnsupportedHand,
    Vocabulary,
    amount_text,
)


class Aside(Enum):
    """An action that moves no chips in the hand."""

    CARDS = auto()
    MUCK = auto()
    NOTE = auto()


class Unplayable(NamedTuple):
    reason: str


_GAMES = Vocabulary(
    "game_type",
    {"Holdem": None}
    | {game: Unplayable(game) for game in ("Omaha", "OmahaHiLo", "Stud", "StudHiLo", "Draw")},
)
_LIMITS = Vocabulary(
    "bet_type", {"NL": None, "PL": Unplayable("pot limit"), "FL": Unplayable("fixed limit")}
)
_STREETS = Vocabulary(
    "street",
    {str(street): street for street in (Round.PREFLOP, Round.FLOP, Round.TURN, Round.RIVER)}
    | {"Showdown": Round.SHOWDOWN},
)
_ACTIONS = Vocabulary[Kind | Aside | Unplayable](
    "action",
    {
        "Post Ante": Kind.ANTE,
        "Post SB": Kind.SMALL_BLIND,
        "Post BB": Kind.BIG_BLIND,
        "Fold": Kind.FOLD,
        "Check": Kind.CHECK,
        "Call": Kind.CALL,
        "Bet": Kind.BET,
        "Raise": Kind.RAISE,
        **dict.fromkeys(["Dealt Cards", "Dealt Card", "Shows Cards"], Aside.CARDS),
        "Mucks Cards": Aside.MUCK,
        **dict.fromkeys(["Added Chips", "Sits Down", "Stands Up", "Payout"], Aside.NOTE),
        "Straddle": Unplayable("a straddle"),
        **dict.fromkeys(["Post Dead", "Post Extra Blind"], Unplayable("a dead or extra blind")),
        **dict.fromkeys(["Add to Pot", "Added To Pot"], Unplayable("chips added to the pot")),
    },
)
_CARDS = {str(card): card for card in DECK}  # the usual spelling, found quickly
_FORCED = (Kind.ANTE, Kind.SMALL_BLIND, Kind.BIG_BLIND)
_NEW_CARDS = {Round.FLOP: 3, Round.TURN: 1, Round.RIVER: 1}


class Step(NamedTuple):
    street: Round
    seat: int
    kind: Kind
    amount: float
    act: Act


@dataclass
class ParsedHand:
    """Seats count from 0, in the order of the record's seat numbers."""

    record: Record
    names: list[str]
    seat_of: dict[int, int]  # by player id
    seat_numbers: list[int]
    stacks: list[float]
    dealt_in: set[int] = field(default_factory=set)
    mucked: set[int] = field(default_factory=set)
    hands: dict[int, tuple[Card, ...]] = field(default_factory=dict)
    board: dict[Round, tuple[Card, ...]] = field(default_factory=dict)
    forced: list[Step] = field(default_factory=list)
    decisions: list[Step] = field(default_factory=list)

    def blame(self, step: Step, cause: str) -> InvalidHand:
        number = "" if step.act.action_number is None else f" {step.act.action_number}"
        amount = f" {amount_text(step.amount)}" if step.amount else ""
        did = f"{self.names[step.seat]}: {step.act.action}{amount}"
        return InvalidHand(f"{step.street} action{number} ({did}): {cause}")

    def seat(self, player_id: int | None) -> int:
        if player_id is None or player_id not in self.seat_of:
            raise InvalidHand(f"no player has the player_id {player_id}")
        return self.seat_of[player_id]


def outline_of(record: Record) -> ParsedHand:
    _check_game(record)
    players = sorted(record.players, key=lambda player: player.seat)
    outline = ParsedHand(
        record,
        names=unique_names(player.name for player in players),
        seat_of={player.id: seat for seat, player in enumerate(players)},
        seat_numbers=[player.seat for player in players],
        stacks=[player.starting_stack for player in players],
    )
    if not len(outline.seat_of) == len(set(outline.seat_numbers)) == len(players):
        raise InvalidHand("two players have the same id or the same seat")
    for seat, player in enumerate(players):
        _note_hand(outline, seat, player.cards)
    for recorded in record.rounds:
        street = _STREETS[recorded.street]
        if recorded.cards:
            _note_board(outline, street, _cards(recorded.cards))
        for act in recorded.actions:
            _note_action(outline, street, act)
    return outline


def _check_game(record: Record) -> None:
    if other := _GAMES[record.game_type] or _LIMITS[record.bet_limit.bet_type]:
        raise UnsupportedHand(other.reason)
    if record.bet_limit.bet_cap:
        raise UnsupportedHand("a cap on the stakes")
    if len(record.players) > MAX_SEATS:
        raise UnsupportedHand(f"more than {MAX_SEATS} players")
    if any(win.cashout_amount for pot in record.pots for win in pot.player_wins):
        raise UnsupportedHand("a cash-out")


def _cards(names: Sequence[str]) -> tuple[Card, ...]:
    cards = tuple([_CARDS[name] for name in names if name in _CARDS])
    try:
        return cards if len(set(cards)) == len(names) else parse_cards(" ".join(names))
    except InputError as error:
        raise InvalidHand(f"{error!s:.200}") from None


def _note_board(outline: ParsedHand, street: Round, cards: tuple[Card, ...]) -> None:
    if street in outline.board:
        raise UnsupportedHand("a board run twice")
    if len(cards) != _NEW_CARDS.get(street):
        raise InvalidHand(f"{street} adds {_NEW_CARDS.get(street, 0)} card(s), not {len(cards)}")
    outline.board[street] = cards


def _note_hand(outline: ParsedHand, seat: int, names: CardNames) -> None:
    if not names:
        return
    cards, known, name = _cards(names), outline.hands.get(seat, ()), outline.names[seat]
    if len(cards) > 2:
        raise InvalidHand(f"{name} holds {len(cards)} cards")
    if len({*cards, *known}) > 2:
        raise InvalidHand(f"{name} holds both {format_cards(known)} and {format_cards(cards)}")
    outline.dealt_in.add(seat)
    if len(cards) > len(known):  # a player may show only one
        outline.hands[seat] = cards


def _note_action(outline: ParsedHand, street: Round, act: Act) -> None:
    kind = _ACTIONS[act.action]
    if isinstance(kind, Kind):
        step = Step(street, outline.seat(act.player_id), kind, act.amount or 0.0, act)
        outline.dealt_in.add(step.seat)
        if kind not in _FORCED:
            outline.decisions.append(step)
        elif outline.decisions or street is not Round.PREFLOP:
            raise outline.blame(step, "a forced bet comes after the betting has begun")
        else:
            outline.forced.append(step)
    elif isinstance(kind, Unplayable):
        raise UnsupportedHand(kind.reason)
    elif kind is not Aside.NOTE:
        seat = outline.seat(act.player_id)
        if act.amount:
            raise InvalidHand(f"{street}: the {act.action} of {outline.names[seat]} has an amount")
        _note_hand(outline, seat, act.cards)
        if kind is Aside.MUCK:
            outline.mucked.add(seat)
