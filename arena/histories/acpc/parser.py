"""Reads the lines `STATE:number:betting:cards:profits:names` of a dealer's log."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from arena.errors import InputError
from arena.histories.hand_info import ACPC_SITE, HandInfo
from arena.histories.lines import PieceBuilder, lines_of
from arena.histories.parsed_hand import (
    STREET_NAMES,
    Action,
    InvalidHand,
    ParsedHand,
    Player,
    Street,
    exact_sum,
    split_cards,
)
from arena.histories.source import NOT_A_HAND, Piece, hand_text

GAME_NUMBER = re.compile(rb"STATE:([0-9]{1,20}):", re.IGNORECASE)
_AMOUNT = r"[-+]?[0-9]{1,20}(?:\.[0-9]*)?(?:e[-+]?[0-9])?"
_STATE = re.compile(
    r"STATE:([0-9]{1,20}):((?:[fck/]|[rb][0-9]{0,20})*+):([^:]*):"
    rf"({_AMOUNT}(?:\|{_AMOUNT})++):(.*)",
    re.IGNORECASE,
)
_ACTION = re.compile(r"([fckrb])([0-9]*)")


class Stakes(NamedTuple):
    """A log does not state these. The defaults are the competition's."""

    small_blind: float = 50
    big_blind: float = 100
    stack_bb: float = 200


def given_stakes(
    small_blind: float | None, big_blind: float | None, stack_bb: float | None
) -> Stakes | None:
    """The competition's stakes with these changes, or None if there are none."""
    given = {"small_blind": small_blind, "big_blind": big_blind, "stack_bb": stack_bb}
    changes = {name: value for name, value in given.items() if value is not None}
    stakes = Stakes(**changes)
    if not (0 <= stakes.small_blind <= stakes.big_blind < 1e12 and stakes.big_blind):
        raise InputError("the big blind must be above 0, and the small blind at most as large")
    if not 0 < stakes.stack_bb < 1e12:
        raise InputError("the stack must be above 0 and below 1e12")
    return stakes if changes else None


def split_hands(blocks: Iterable[bytes]) -> Iterator[Piece]:
    builder = PieceBuilder()
    for line in lines_of(blocks):
        builder.add(line)
        start = line.removeprefix(b"\xef\xbb\xbf").lstrip()[:6].upper()
        piece = builder.take(None if start == b"STATE:" else NOT_A_HAND)
        if start and start != b"SCORE:" and not start.startswith((b"#", b"```")):
            yield piece


def parse_hand(data: bytes, stakes: Stakes) -> ParsedHand:
    if not (found := _STATE.fullmatch(hand_text(data).partition(" # ")[0].strip())):
        raise InvalidHand("the line is not STATE:number:betting:cards:profits:names")
    number, betting, cards, results, listed = found.groups()
    names, profits = listed.split("|"), [float(each) for each in results.split("|")]
    holes, *boards = cards.split("/")
    hands = [split_cards(held) for held in holes.split("|")]
    if not len(names) == len(profits) == len(hands):
        raise InvalidHand(f"{len(names)} names, {len(profits)} profits and {len(hands)} hands")
    rounds = betting.lower().split("/")
    unsupported = ""
    if any(len(held) == 1 for held in hands) or len(rounds) > 4:
        unsupported = "a game other than hold'em"
    elif re.search("[rb](?![0-9])", betting.lower()):
        unsupported = "fixed limit"
    elif abs(sum(profits)) > 1e-3:
        raise InvalidHand(f"the profits add up to {sum(profits):g}, not 0")
    stack = stakes.stack_bb * stakes.big_blind
    small, big = (1, 0) if len(names) == 2 else (0, 1)
    opening = [
        Action("Post SB", small, min(stakes.small_blind, stack)),
        Action("Post BB", big, min(stakes.big_blind, stack)),
        *(Action("Dealt Cards", player, cards=held) for player, held in enumerate(hands)),
    ]
    streets = list(_streets(rounds[:4], boards, stakes.big_blind))
    streets[0].actions[:0] = opening
    return ParsedHand(
        number=number,
        info=HandInfo(ACPC_SITE, "", "", small_blind=stakes.small_blind),
        unsupported=unsupported,
        dealer_seat=len(names),
        small_blind=stakes.small_blind,
        big_blind=stakes.big_blind,
        players=[Player(player, player + 1, name, stack) for player, name in enumerate(names)],
        streets=streets,
        raises_are_totals=True,
        calls_are_implied=True,
        may_be_averaged=True,
        final_stacks={n: max(exact_sum(stack, profit), 0) for n, profit in enumerate(profits)},
    )


def _streets(rounds: list[str], boards: list[str], big_blind: float) -> Iterator[Street]:
    """A raise names the player's total for the whole hand, and nobody is named at all."""
    earlier, highest = 0.0, big_blind
    for index in range(min(max(len(rounds), len(boards) + 1), 4)):
        actions: list[Action] = []
        betting = rounds[index] if index < len(rounds) else ""
        dealt = boards[index - 1] if 0 < index <= len(boards) else ""
        for letter, digits in _ACTION.findall(betting):
            action = Action({"f": "Fold", "c": "Call", "k": "Call"}.get(letter, "Raise"))
            if digits:
                highest = float(digits)
                action.amount = max(highest - earlier, 0)
            action.action_number = len(actions)
            actions.append(action)
        earlier = highest
        yield Street(STREET_NAMES[index], actions, split_cards(dealt))
