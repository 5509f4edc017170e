"""Playing cards and their two-letter names."""

from collections.abc import Iterable
from typing import TypeAlias

from arena.errors import InputError

RANKS = "23456789TJQKA"
SUITS = "cdhs"


class Card(int):
    """One of the 52 cards: `Card("As")`. As an integer it is `4 * (rank - 2) + suit index`."""

    __slots__ = ()

    def __new__(cls, card: str | int) -> "Card":
        found = _LOOKUP.get(card.lower() if isinstance(card, str) else card)
        if found is None:
            raise InputError(f"{card!r} is not a card: write a rank of {RANKS}, a suit of {SUITS}")
        return found

    @property
    def rank(self) -> int:
        """2 for a deuce, up to 14 for an ace."""
        return (self >> 2) + 2

    @property
    def suit(self) -> str:
        """One of "c", "d", "h" and "s"."""
        return SUITS[self & 3]

    def __str__(self) -> str:
        return RANKS[self >> 2] + SUITS[self & 3]

    def __repr__(self) -> str:
        return f"Card('{self}')"

    def __format__(self, format_spec: str) -> str:
        return format(str(self), format_spec)

    def __bool__(self) -> bool:
        return True  # the deuce of clubs is 0, but no less a card


Cards: TypeAlias = str | Iterable[Card | str | int]
"""Cards run together in a string ("AsKd"), or one by one."""

DECK = tuple(int.__new__(Card, code) for code in range(52))
_LOOKUP: dict[str | int, Card] = {key: card for card in DECK for key in (card, str(card).lower())}


def parse_cards(cards: Cards) -> tuple[Card, ...]:
    """Read distinct cards, as in "AsKd", "As Kd" or ["As", "Kd"]."""
    if isinstance(cards, str):
        letters = "".join(cards.replace(",", " ").split()).replace("10", "T")
        cards = (letters[start : start + 2] for start in range(0, len(letters), 2))
    parsed: list[Card] = []
    for card in map(Card, cards):
        if card in parsed:
            raise InputError(f"the card {card} appears twice")
        parsed.append(card)
    return tuple(parsed)


def format_cards(cards: Iterable[Card]) -> str:
    """Run cards together, as in "AsKd"."""
    return "".join(map(str, cards))
