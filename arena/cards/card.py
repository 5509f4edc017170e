"""Playing cards and their two-letter names."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from arena.errors import InputError, InputTypeError

RANKS = "23456789TJQKA"
SUITS = "cdhs"


class Card(int):
    """One of the 52 cards: `Card("As")`. As an integer it is `4 * (rank - 2) + suit index`."""

    __slots__ = ()

    def __new__(cls, card: str | int) -> "Card":
        try:
            found = _LOOKUP.get(card.lower() if isinstance(card, str) else card)
        except TypeError:
            raise InputTypeError(f'{card!r:.200} is not a card: write one such as "As"') from None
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
    try:
        each = map(Card, cards)
    except TypeError:
        raise InputTypeError(
            f'expected cards, as in "AsKd" or ["As", "Kd"], not {cards!r:.200}'
        ) from None
    parsed: dict[Card, None] = {}
    for card in each:
        if card in parsed:
            raise InputError(f"the card {card} appears twice")
        parsed[card] = None
    return tuple(parsed)


def cards_by_seat(
    hands: Iterable[Cards | None] | Mapping[int, Cards],
) -> list[tuple[int, tuple[Card, ...]]]:
    """Each (seat, cards) of a list of hands or a mapping from seats. None stands for no cards."""
    if isinstance(hands, str) or not isinstance(hands, Iterable):
        raise InputTypeError(
            f'expected a hand for each seat, as in ["AsKd", None], not {hands!r:.200}'
        )
    pairs = hands.items() if isinstance(hands, Mapping) else enumerate(hands)
    return [(seat, () if cards is None else parse_cards(cards)) for seat, cards in pairs]


def format_cards(cards: Iterable[Card]) -> str:
    """Run cards together, as in "AsKd"."""
    return "".join(map(str, cards))
