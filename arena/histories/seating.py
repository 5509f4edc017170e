"""The table that a recorded hand was played at."""

import math
from typing import NamedTuple

from arena.game.records import Kind
from arena.game.stakes import MAX_SEATS
from arena.game.state import GameState
from arena.histories.ohh.header import SITE, read_table_name
from arena.histories.ohh.record import InvalidHand, UnsupportedHand, amount_text
from arena.histories.parsed_hand import ParsedHand

_FLOAT32_ERROR = 2**-23


class Scale(NamedTuple):
    """How exactly a record counts."""

    chip: float
    noise: int  # chips by which sums may be off, if the writer counted in floating point
    odd_chip: int  # chips that the site may have given to either of two tied winners

    def chips(self, amount: float | None) -> int:
        return round((amount or 0) / self.chip)

    def same(self, one: float, other: float) -> bool:
        return one == other or abs(self.chips(one) - self.chips(other)) <= self.noise

    def text(self, chips: int) -> str:
        return amount_text(chips * self.chip)


def set_table(outline: ParsedHand) -> tuple[GameState, Scale]:
    """The state before any card, and its scale. A player who never appears is sitting out."""
    record = outline.record
    own = read_table_name(record.table_name or "") if record.site_name == SITE else None
    max_raises, scale = (own[0], Scale(own[1], 0, 0)) if own else (None, _infer_scale(outline))
    seats = sorted(outline.dealt_in)
    if len(seats) < 2:
        raise InvalidHand("fewer than two players take part")
    for seat in seats:
        if not outline.stacks[seat]:
            raise InvalidHand(f"{outline.names[seat]} takes part without any chips")
    ante = record.ante_amount or _largest(outline, Kind.ANTE)
    small_blind = record.small_blind_amount or _largest(outline, Kind.SMALL_BLIND)
    button, dead_small_blind = _button(outline, seats), False
    if not own:
        _check_forced_bets(outline, ante)
        big_blind_seat = _posters(outline, Kind.BIG_BLIND)[0]
        before = seats[seats.index(big_blind_seat) - 1]
        if not _posters(outline, Kind.SMALL_BLIND):
            small_blind, dead_small_blind = 0, before == button and len(seats) > 2
        if len(seats) == 2:
            button = before
    state = GameState(
        [stack if seat in seats else 0 for seat, stack in enumerate(outline.stacks)],
        small_blind=small_blind,
        big_blind=record.big_blind_amount or _largest(outline, Kind.BIG_BLIND),
        ante=ante,
        dealer=button,
        max_raises=max_raises,
        chip=scale.chip,
    )
    return state._with_dead_small_blind() if dead_small_blind else state, scale


def _largest(outline: ParsedHand, kind: Kind) -> float:
    return max((step.amount for step in outline.forced if step.kind is kind), default=0)


def _posters(outline: ParsedHand, kind: Kind) -> list[int]:
    return [step.seat for step in outline.forced if step.kind is kind and step.amount]


def _button(outline: ParsedHand, seats: list[int]) -> int:
    """The last to act after the flop, also when the button lies on an empty seat."""
    if (number := outline.record.dealer_seat) is None:
        raise InvalidHand("ohh.dealer_seat is missing")
    if not 0 <= number <= max(MAX_SEATS, outline.seat_numbers[-1]):
        raise InvalidHand(f"ohh.dealer_seat: there is no seat {number}")
    return max((seat for seat in seats if outline.seat_numbers[seat] <= number), default=seats[-1])


def _check_forced_bets(outline: ParsedHand, ante: float) -> None:
    if not _posters(outline, Kind.BIG_BLIND):
        raise UnsupportedHand("no big blind")
    if any(len(_posters(outline, blind)) > 1 for blind in (Kind.SMALL_BLIND, Kind.BIG_BLIND)):
        raise UnsupportedHand("a dead or extra blind")
    if ante and set(_posters(outline, Kind.ANTE)) != outline.dealt_in:
        raise UnsupportedHand("an ante that not everyone posts")


def _infer_scale(outline: ParsedHand) -> Scale:
    amounts = {step.amount for step in outline.forced + outline.decisions}
    amounts.update(outline.stacks[seat] for seat in outline.dealt_in)
    wins = {win.win_amount for pot in outline.record.pots for win in pot.player_wins}
    finest = 14 - math.ceil(math.log10(max(*amounts, 1e-2, 0)))  # the engine counts to 1e14 chips
    places = min(2, finest)
    if all(round(amount, places) == amount for amount in amounts | wins):
        whole = all(amount.is_integer() for amount in amounts | wins)
        return Scale(10.0**-places, 0, 10 ** max(places, 0) if whole else 1)
    chip = 10.0 ** -min(8, finest)
    return Scale(chip, math.ceil(4 * _FLOAT32_ERROR * sum(outline.stacks) / chip), 1)
