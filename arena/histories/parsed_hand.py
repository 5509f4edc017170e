"""A hand as its file states it, right or wrong. Every format's parser gives this one model.

The parts use the field names and words of Open Hand History, which decodes straight into them.
"""

from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated, TypeVar

from msgspec import Meta, Struct

from arena.errors import InputError, did_you_mean
from arena.histories.hand_info import HandInfo

MAX_NAME_LENGTH = 1000
NO_LIMIT_HOLDEM = "NL Holdem"
UNFINISHED = "an unfinished hand"
UNREAD = "an unknown format or language"
STREET_NAMES = ("Preflop", "Flop", "Turn", "River", "Showdown")

T = TypeVar("T")
Amount = Annotated[float, Meta(ge=0, le=1e27)]
CardNames = list[str] | Annotated[str, Meta(max_length=0)] | None


class InvalidHand(InputError):
    """A hand that is unreadable, or that contradicts itself or the rules."""


class UnsupportedHand(InputError):
    """A hand that may be right, in a form of poker that the engine does not play."""


class UnreadHand(UnsupportedHand):
    """A hand in a format or language that no parser here knows."""


class Player(Struct, gc=False):
    id: int
    seat: int
    name: str
    starting_stack: Amount
    cards: CardNames = None


class Action(Struct, gc=False):
    action: str
    player_id: int | None = None
    amount: Amount | None = None  # what it adds
    is_allin: bool | None = None
    cards: CardNames = None
    action_number: int | None = None


class Street(Struct, gc=False):
    """A street that comes a second or third time belongs to a further board."""

    street: str
    actions: list[Action]
    cards: CardNames = None


class Win(Struct, gc=False):
    player_id: int
    win_amount: Amount


class RecordedPot(Struct, gc=False):
    amount: Amount
    player_wins: list[Win]
    rake: Amount | None = None
    jackpot: Amount | None = None  # and any other fees


class ParsedHand(Struct, kw_only=True, gc=False):
    number: str
    info: HandInfo
    game: str = NO_LIMIT_HOLDEM
    unsupported: str = ""  # why the engine cannot play it
    dealer_seat: int | None
    small_blind: float | None
    big_blind: float | None
    ante: float | None = None
    cap: float | None = None  # the most that a player can put in
    players: list[Player]
    streets: list[Street]
    raises_are_totals: bool = False  # a bet's or raise's amount is the total for the street
    calls_are_implied: bool = False  # "Call" is a check or a call, of whatever is due
    may_be_unfinished: bool = False  # the format allows a record to stop before the hand does
    may_be_averaged: bool = False  # an all-in may be paid its mean over the cards to come
    # The result is the first of these that is given; with none, the cards decide.
    pots: list[RecordedPot] | None = None
    final_stacks: dict[int, float] | None = None  # by player id, as are the next two
    winnings: dict[int, float] | None = None
    cashouts: dict[int, float] | None = None  # what a player got in place of their winnings
    returned: float | None = None  # the uncalled bets, if the format lists them

    @property
    def has_result(self) -> bool:
        return self.pots is not None or bool(self.final_stacks or self.winnings or self.cashouts)


class Vocabulary(dict[str, T]):
    """The values of one field. Letter case, spaces and punctuation make no difference."""

    def __init__(self, field: str, meanings: Mapping[str, T]) -> None:
        super().__init__(meanings)
        self._field = field
        self._by_letters = {_letters(word): meaning for word, meaning in meanings.items()}

    def __missing__(self, word: str) -> T:
        if _letters(word) not in self._by_letters:
            hint = did_you_mean(word[:80], self)
            raise InvalidHand(f'unknown {self._field} "{word:.80}": {hint}')
        return self._by_letters[_letters(word)]


def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, word.lower()))


def split_cards(text: str) -> list[str]:
    """The names in "AsKd", without the unknown ones, which are written with a question mark."""
    text = text.replace("10", "T")
    names = [text[at : at + 2] for at in range(0, len(text), 2)]
    return [name for name in names if "?" not in name]


def known_cards(names: list[str]) -> list[str]:
    """The names without those that stand for a card that was not shown, such as XX and ??."""
    return [name for name in names if name.strip("Xx?*_-")]


def board_streets(cards: list[str]) -> list[Street]:
    """The streets that deal these last cards of a board."""
    parts = {"Flop": cards[:-2], "Turn": cards[-2:-1], "River": cards[-1:]}
    return [Street(name, [], part) for name, part in parts.items() if part]


def exact_sum(*amounts: float) -> float:
    """The sum of the amounts as they are written, so that 0.1 and 0.2 make 0.3."""
    cents = 0
    for amount in amounts:
        if not -1e12 < amount < 1e12 or (whole := round(100 * amount)) / 100 != amount:
            return float(sum(Decimal(repr(each)) for each in amounts))  # the slow way
        cents += whole
    return cents / 100


def amount_text(amount: float) -> str:
    """For people to read."""
    return f"{amount:,.12g}"


def exact_text(amount: float) -> str:
    """For a file: every digit, and no exponent."""
    text = repr(amount)
    return f"{Decimal(text):f}" if "e" in text else text.removesuffix(".0")
