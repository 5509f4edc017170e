"""The table that a recorded hand was played at: its rules, its button and its chip."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from arena.game.records import Kind
from arena.game.stakes import MAX_SEATS
from arena.game.state import GameState
from arena.game.table_rules import TableRules
from arena.histories.forced_bets import ForcedBets, Post
from arena.histories.hand_info import read_table_name
from arena.histories.parsed_hand import InvalidHand
from arena.histories.steps import Steps

_ENGINE_DIGITS = 14  # it counts to 1e14 chips
_FLOAT32_ERROR = 2**-23
_USUAL_POSTS = {Kind.ANTE, Kind.BIG_BLIND_ANTE, Kind.SMALL_BLIND, Kind.BIG_BLIND}


class Precision(NamedTuple):
    """How exactly a history counts."""

    chip: float
    noise: int  # chips by which sums may be off, if the writer counted in floating point
    odd_chip: int  # chips that the site may have given to either of two tied winners


def own_opening(steps: Steps) -> GameState | None:
    """The first state of a hand that the arena played, whose table's name holds its rules."""
    hand = steps.hand
    if not read_table_name(table := hand.info.table or ""):
        return None
    ante = steps.largest_post(Kind.ANTE) if hand.ante is None else hand.ante
    rules = _own_rules(table, hand.small_blind or 0, hand.big_blind or 0, ante)
    seats = _seats(steps)
    return GameState.from_rules(rules, _stacks(steps, seats), _button(steps, seats))


@lru_cache(maxsize=64)
def _own_rules(table: str, small_blind: float, big_blind: float, ante: float) -> TableRules:
    named = read_table_name(table) or {}
    if "big_blind_ante" not in named:
        named = {"ante": ante} | named
    return TableRules(small_blind=small_blind, big_blind=big_blind, **named)


def site_openings(steps: Steps, precision: Precision) -> Iterator[GameState]:
    """The first states that a site's hand may have had, the likeliest first.

    One that plain table rules describe comes first; the replay passes over it if its forced bets
    are not the recorded ones. Sites differ on who acts first after an unusual post.
    """
    seats = _seats(steps)
    stacks, tolerance = _stacks(steps, seats), (precision.noise + 0.5) * precision.chip
    bets = ForcedBets(steps, seats, _button(steps, seats), tolerance)
    rules = TableRules(
        small_blind=bets.small_blind,
        big_blind=bets.big_blind,
        ante=bets.ante,
        big_blind_ante=bets.big_blind_ante,
        max_raises=None,
        chip=precision.chip,
    )
    for posts in bets.readings():
        yield from _openings(steps, bets, posts, rules, stacks)


def _openings(
    steps: Steps, bets: ForcedBets, posts: list[Post], rules: TableRules, stacks: list[float]
) -> Iterator[GameState]:
    """The first states with these posts, for each button and first player that they allow."""
    seats, big, small = steps.dealt_in, bets.big_blind_seat, bets.small_blind_seat
    buttons = [bets.button]
    firsts: list[int | None] = [None]
    if big is not None:
        if len(seats) == 2:
            buttons.insert(0, seats[seats.index(big) - 1])
        else:
            buttons.append(seats[seats.index(big if small is None else small) - 1])
        if len(seats) > 2 and small is None and buttons[0] == buttons[1]:
            rules = replace(rules, dead_small_blind=True)
        kinds = {post.kind for post in posts}
        if Kind.STRADDLE in kinds:
            firsts.append(seats[(seats.index(big) + 1) % len(seats)])
        if not steps.house and kinds <= _USUAL_POSTS:
            yield GameState.from_rules(rules, stacks, buttons[0])
    for dealer in dict.fromkeys(buttons):
        for first in firsts:
            yield GameState._recorded(stacks, rules, dealer, posts, steps.house, first)


def _seats(steps: Steps) -> list[int]:
    if len(seats := steps.dealt_in) < 2:
        raise InvalidHand("fewer than two players take part")
    return seats


def _stacks(steps: Steps, seats: list[int]) -> list[float]:
    stacks = [0.0] * len(steps.stacks)
    for seat in seats:
        if not (stack := steps.stacks[seat]):
            raise InvalidHand(f"{steps.names[seat]} takes part without any chips")
        stacks[seat] = stack
    return stacks


def _button(steps: Steps, seats: list[int]) -> int:
    """The last to act after the flop, also when the button lies on an empty seat."""
    number, numbers = steps.hand.dealer_seat, steps.seat_numbers
    if number is None:
        raise InvalidHand("dealer_seat is missing")
    if not 0 <= number <= max(MAX_SEATS, numbers[-1]):
        raise InvalidHand(f"dealer_seat: there is no seat {number}")
    for seat in reversed(seats):
        if numbers[seat] <= number:
            return seat
    return seats[-1]


def infer_precision(steps: Steps) -> Precision:
    hand, stacks = steps.hand, [steps.stacks[seat] for seat in steps.dealt_in]
    amounts = {steps.house, *stacks, *(step.amount for step in steps.forced + steps.decisions)}
    finest = _ENGINE_DIGITS - math.ceil(math.log10(max(*amounts, 1e-2)))  # in decimal places
    amounts.update(win.win_amount for pot in hand.pots or () for win in pot.player_wins)
    for results in (hand.final_stacks, hand.winnings, hand.cashouts):
        amounts.update(results.values() if results else ())
    decimals = min(2, finest)
    if finest >= 0 and all(amount % 1 == 0 for amount in amounts):
        return Precision(chip=10.0**-decimals, noise=0, odd_chip=10**decimals)
    if all(round(amount, decimals) == amount for amount in amounts):
        return Precision(chip=10.0**-decimals, noise=0, odd_chip=1)
    chip = 10.0 ** -min(8, finest)
    return Precision(chip, noise=math.ceil(4 * _FLOAT32_ERROR * sum(stacks) / chip), odd_chip=1)
