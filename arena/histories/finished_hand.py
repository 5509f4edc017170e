"""A hand that the engine has played to its end: what a replay gives, and what a writer takes."""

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
    def true_rake(self) -> list[float] | None:
        """The part of `withheld` that the house took from the pots, without any odd chips."""
        if self.rake is None or not self.rounded(total := sum(self.rake)):
            return None
        paid = sum(amount for amount in self.rake if amount > 0)
        return [max(amount, 0) * total / paid for amount in self.rake] if total > 0 else None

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

        They are merged into one if that would overpay a pot, as a site's odd chips can.
        """
        boards = [list(pots) for pots in self.state.pots_by_board]
        if self.rake is None:
            return boards
        awarded, left = list(self.state.winnings), self.winnings
        for pots in boards:
            for index, pot in enumerate(pots):
                shares = []
                for seat, award in pot.awards:
                    share = self.rounded(left[seat] * award / awarded[seat]) if award else 0.0
                    shares.append((seat, share))
                    awarded[seat] = self.rounded(awarded[seat] - award)
                    left[seat] = self.rounded(left[seat] - share)
                pots[index] = pot._replace(awards=tuple(shares))
        if any(left) or any(pot.rake < 0 for pots in boards for pot in pots):
            return [[self.whole_pot()]]
        return boards

    def whole_pot(self) -> Pot:
        total = self.rounded(sum(pot.amount for pot in self.state.pots))
        wins = tuple((seat, amount) for seat, amount in enumerate(self.winnings) if amount)
        return Pot(total, self.state.in_hand, wins)


@lru_cache(maxsize=4096)
def writable_names(names: tuple[str, ...]) -> tuple[str, ...]:
    """The names of one table, distinct and fit for a file."""
    # Half of a surrogate pair, as in an undecodable file name, cannot be encoded.
    distinct = unique_names(map(without_surrogates, names))
    if max(map(len, distinct)) > MAX_NAME_LENGTH:
        raise UnsupportedHand(f"a name of more than {MAX_NAME_LENGTH:,} characters")
    return tuple(distinct)
