"""A hand that the engine has played to its end: what a replay gives, and what a writer takes."""

import math
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from msgspec import Struct

from arena._util.names import unique_names
from arena._util.text import without_surrogates
from arena.game.records import Pot
from arena.game.state import GameState
from arena.histories.hand_info import HandInfo, table_name
from arena.histories.parsed_hand import MAX_NAME_LENGTH, UnsupportedHand


class FinishedHand(Struct, gc=False):
    state: GameState  # hole cards that the history lacks are ()
    names: Sequence[str]
    number: str
    info: HandInfo = HandInfo()
    seat_numbers: Sequence[int] | None = None  # None: from 1, without gaps
    rake: list[float] | None = None  # by seat, what the engine awards beyond what the pots paid
    cashouts: dict[int, float] | None = None  # by seat, what it got in place of its winnings
    mucked: tuple[int, ...] = ()  # seats that gave up the showdown
    key: int = 0  # the same in every copy of the hand; 0 if copies cannot be told from others
    has_result: bool = True  # False: the history gives none, so any rake is unknown

    @property
    def winnings(self) -> list[float]:
        """What the pots paid each seat."""
        awards = self.state.winnings
        if self.rake is None:
            return list(awards)
        return [self.rounded(award - rake) for award, rake in zip(awards, self.rake, strict=True)]

    @property
    def withheld(self) -> list[float] | None:
        """By seat, what the engine awards beyond what the player got, cash-outs included."""
        if not self.cashouts:
            return self.rake
        withheld = list(self.rake or [0.0] * self.state.seats)
        for seat, amount in self.cashouts.items():
            withheld[seat] = self.rounded(self.state.winnings[seat] - amount)
        return withheld

    @property
    def profits(self) -> tuple[float, ...]:
        if (withheld := self.withheld) is None:
            return self.state.profits
        pairs = zip(self.state.profits, withheld, strict=True)
        return tuple(self.rounded(profit - amount) for profit, amount in pairs)

    @property
    def table(self) -> str:
        if self.info.table is not None:
            return self.info.table
        return "Arena" if self.state._posts else table_name(self.state.rules)

    def seat_number(self, seat: int) -> int:
        return seat + 1 if self.seat_numbers is None else self.seat_numbers[seat]

    def rounded(self, amount: float) -> float:
        """A sum or difference of this hand's amounts, without floating-point error."""
        return float(round(amount / self.state.chip) * Decimal(repr(self.state.chip)))

    def pots_by_board(self) -> list[list[Pot]]:
        """The pots as they were paid. What a seat lost to rake is spread over its awards.

        They are merged into one if the recorded wins fit no division among them.
        """
        boards = [list(pots) for pots in self.state.pots_by_board]
        if self.rake is None:
            return boards
        paid = _share_out(boards, self.winnings, self.state.winnings, self._paid_in())
        return paid or [[self.whole_pot()]]

    def _paid_in(self) -> float:
        """The smallest amount that the site paid in: whole chips, or else the state's chip."""
        amounts = [*self.winnings, *(pot.amount for pot in self.state.pots)]
        return 1 if all(amount % 1 == 0 for amount in amounts) else self.state.chip

    def whole_pot(self) -> Pot:
        total = self.rounded(sum(pot.amount for pot in self.state.pots))
        wins = tuple((seat, amount) for seat, amount in enumerate(self.winnings) if amount)
        return Pot(total, self.state.in_hand, wins)


def _share_out(
    boards: list[list[Pot]], wins: Sequence[float], awards: Sequence[float], unit: float
) -> list[list[Pot]] | None:
    """The pots with each seat's `wins` in place of the engine's `awards`, in whole `unit`s.

    Each share is rounded down. What a seat is still owed then comes from the pots that have odd
    units left, the side pots first, since their winners have the fewest other pots to draw on.
    """
    owed = [round(win / unit) for win in wins]
    is_raked = sum(owed) < round(sum(awards) / unit)
    room = [round(sum(pot.amount for pot in parts) / unit) for parts in zip(*boards, strict=True)]
    shares: list[list[dict[int, int]]] = [[{} for _ in pots] for pots in boards]
    for pots, board_shares in zip(boards, shares, strict=True):
        for index, pot in enumerate(pots):
            for seat, award in pot.awards:
                kept = min(wins[seat] / awards[seat], 1) if is_raked and award else 1
                share = min(math.floor(round(award * kept / unit, 4)), owed[seat])
                board_shares[index][seat] = share
                owed[seat] -= share
                room[index] -= share
    for most in (1, sum(owed)):  # one odd unit to each winner, and then whatever fits
        for index in reversed(range(len(room))):
            for board_shares in shares:
                for seat in sorted(board_shares[index], key=lambda seat: -owed[seat]):
                    extra = min(most, owed[seat], room[index])
                    board_shares[index][seat] += extra
                    owed[seat] -= extra
                    room[index] -= extra
    if any(owed):
        return None
    exact_unit = Decimal(repr(unit))
    for pots, board_shares in zip(boards, shares, strict=True):
        for index, by_seat in enumerate(board_shares):
            paid = tuple((seat, float(share * exact_unit)) for seat, share in by_seat.items())
            pots[index] = pots[index]._replace(awards=paid)
    return boards


@lru_cache(maxsize=4096)
def writable_names(names: tuple[str, ...]) -> tuple[str, ...]:
    """The names of one table, distinct and fit for a file."""
    # Half of a surrogate pair, as in an undecodable file name, cannot be encoded.
    distinct = unique_names(map(without_surrogates, names))
    if max(map(len, distinct)) > MAX_NAME_LENGTH:
        raise UnsupportedHand(f"a name of more than {MAX_NAME_LENGTH:,} characters")
    return tuple(distinct)
