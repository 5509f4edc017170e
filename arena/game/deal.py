"""Cards fixed in advance."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain

from arena._util.numbers import whole_number
from arena.cards.card import Card, Cards, cards_by_seat, format_cards, parse_cards
from arena.cards.sizes import MAX_SEATS
from arena.errors import InputError
from arena.game.state import GameState


@dataclass(frozen=True, init=False)
class Deal:
    """Cards fixed in advance, as in `Deal(["AsKd", None], "2c3d4h")`. What is left out is drawn.

    Attributes:
        hands: Hole cards by seat; `()` for a seat whose cards are drawn.
        board: The first board cards, up to five.
    """

    hands: tuple[tuple[Card, ...], ...]
    board: tuple[Card, ...]

    def __init__(
        self, hands: Iterable[Cards | None] | Mapping[int, Cards] = (), board: Cards | None = None
    ) -> None:
        seated = {whole_number("a seat", seat, 0): cards for seat, cards in cards_by_seat(hands)}
        if (seats := max(seated, default=-1) + 1) > MAX_SEATS:
            raise InputError(f"the deal has {seats} hands, and a table at most {MAX_SEATS} seats")
        object.__setattr__(self, "hands", tuple(seated.get(seat, ()) for seat in range(seats)))
        object.__setattr__(self, "board", parse_cards(() if board is None else board))
        for seat, hand in enumerate(self.hands):
            if len(hand) not in (0, 2):
                raise InputError(f"seat {seat} needs two cards, not {len(hand)}")
        if len(self.board) > 5:
            raise InputError(f"a board has at most five cards, not {len(self.board)}")
        parse_cards(chain(*self.hands, self.board))


def complete_from(deal: Deal, state: GameState) -> Deal:
    """The cards of both, with an entry for every seat. They must agree where both have some."""
    if len(deal.hands) > state.seats:
        raise InputError(f"the deal has {len(deal.hands)} hands for {state.seats} seats")
    fixed = deal.hands + ((),) * (state.seats - len(deal.hands))
    pairs = [*zip(state.hands, fixed, strict=True)]
    common = min(len(state.board), len(deal.board))
    for held, wanted in [*pairs, (state.board[:common], deal.board[:common])]:
        if held and wanted and set(held) != set(wanted):
            raise InputError(
                f"the deal has {format_cards(wanted)} where the state has {format_cards(held)}"
            )
    return Deal([held or wanted for held, wanted in pairs], state.board + deal.board[common:])
