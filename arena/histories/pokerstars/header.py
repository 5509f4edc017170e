"""A hand's first two lines: the game, the stakes, the time and the table."""

import re
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from arena.histories.hand_info import (
    SITE,
    HandInfo,
    Tournament,
    currency_code,
    currency_of_symbol,
    format_date,
    read_table_name,
)
from arena.histories.parsed_hand import NO_LIMIT_HOLDEM, InvalidHand
from arena.histories.pokerstars.names import unescape

EASTERN = "America/New_York"
# The last two are € and £, in a file that was converted to UTF-8 twice.
SYMBOL = r"[^\w\s.,()/+-]{0,3}|R\$|kr|\xe2\u201a\xac|\xc2\xa3"
DIGITS = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,8}|[0-9]{1,27})(?:\.[0-9]{1,30})?"
MONEY = rf"(?:{SYMBOL})({DIGITS})"
ROMAN = {"C": 100, "XC": 90, "L": 50, "XL": 40, "X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}

_FIRST = re.compile(r"(PokerStars|Poker) [^#]*#(\w+): +(.*)", re.IGNORECASE)
_STAKES = re.compile(rf"\(({SYMBOL})({DIGITS})/{MONEY}([^()]*)(?:\({MONEY}\))?\)")
_CAP = re.compile(rf"{MONEY} Cap")
_TOURNAMENT = re.compile(
    rf"Tournament #(\w+),(?: ({SYMBOL})({DIGITS})\+(?:{MONEY}\+)?{MONEY}(?: ([A-Z]{{3}}) )?)?",
    re.IGNORECASE,
)
_PRICE = re.compile(rf"([$€£¥])({DIGITS})")  # GGPoker has it in the tournament's title
_LEVEL = re.compile(r"Level ?([0-9]{1,5}|[CLXVI]{1,20})\b")
_TIME = re.compile(r"(\d{4})/(\d\d?)/(\d\d?)[ -]+(\d\d?):(\d\d?):(\d\d?)(?: \(?(\w+))?", re.ASCII)
_TABLE = re.compile(
    r"Table '(.*)'(?: +([0-9]{1,3})-max)?(?: +\(([\w ]+)\))?(?: +Seat #([0-9]{1,3}) is the button)?"
)
_HOLDEM = re.compile(r"(?<!6\+ )(?<!split )(?<!showtime )hold ?['\u2019`]?em[ (]+no[ -]limit")
_OTHER_GAMES = {
    "omaha hi/lo": "OmahaHiLo",
    "omaha|plo|courchevel": "Omaha",
    "stud hi/lo": "StudHiLo",
    "stud": "Stud",
    "razz": "Razz",
    "badugi": "Badugi",
    "draw": "Draw",
    r"6\+|short ?deck": "short deck",
    "pot limit": "pot limit",
    "em limit|fixed limit": "fixed limit",
}


class Header(NamedTuple):
    number: str
    info: HandInfo
    game: str
    unsupported: str
    small_blind: float | None
    big_blind: float | None
    cap: float | None
    button: int | None


def amount_of(digits: str) -> float:
    return float(digits.replace(",", ""))


def parse_header(first: str, second: str) -> Header:
    if not (found := _FIRST.fullmatch(first[:1000])):
        raise InvalidHand(f'cannot read the line "{first:.80}"')
    brand, number, rest = found.groups()
    unsupported = _other_game(rest.lower())
    table, stakes = _TABLE.match(second[:3000]), [None, *_STAKES.finditer(rest)][-1]
    if not (unsupported or (table and table[4])):
        raise InvalidHand(f'the second line should name the table and the button: "{second:.80}"')
    if not (unsupported or stakes):
        raise InvalidHand(f'cannot read the blinds in "{rest:.120}"')
    tournament, currency, cap = _tournament(rest), "", None
    small, big = (amount_of(stakes[2]), amount_of(stakes[3])) if stakes else (None, None)
    if stakes and not tournament:
        currency = currency_code(stakes[4].strip()[-3:]) or currency_of_symbol(stakes[1])
        cap = amount_of(capped[1]) if (capped := _CAP.search(stakes[4])) else None
    name = unescape(table[1]) if table else ""
    site = "GGPoker" if brand.lower() == "poker" else "PokerStars"
    info = HandInfo(
        site=SITE if read_table_name(name) else site,
        table=name,
        date=_date(rest),
        currency=currency,
        tournament=tournament,
        table_size=int(table[2] or 0) if table else 0,
        small_blind=small or 0,
    )
    button = int(table[4]) if table and table[4] else None
    game = unsupported or NO_LIMIT_HOLDEM
    return Header(number, info, game, unsupported, small, big, cap, button)


def _other_game(text: str) -> str:
    if _HOLDEM.search(text):
        return ""
    named = (game for words, game in _OTHER_GAMES.items() if re.search(words, text))
    return next(named, "another game")


def _tournament(text: str) -> Tournament | None:
    if not (found := _TOURNAMENT.search(text)):
        return None
    number, symbol, buy_in, bounty, fee, code = found.groups("")
    if not buy_in and (in_title := _PRICE.search(text)):
        symbol, buy_in = in_title.groups()
    level = _LEVEL.search(text)
    return Tournament(
        number,
        _level(level[1]) if level else 1,
        round(amount_of(buy_in or "0") + amount_of(bounty or "0"), 2),
        amount_of(fee or "0"),
        currency_code(code) or currency_of_symbol(symbol),
    )


def _level(text: str) -> int:
    return (
        int(text)
        if text.isdigit()
        else sum(map(ROMAN.__getitem__, re.findall("|".join(ROMAN), text)))
    )


def _date(text: str) -> str:
    """PokerStars gives Eastern time last. GGPoker names no zone."""
    if times := _TIME.findall(text):
        *parts, zone = times[-1]
        year, month, day, hour, minute, second = map(int, parts)
        with suppress(ValueError, OverflowError):
            where = ZoneInfo(EASTERN) if zone == "ET" else None
            return format_date(datetime(year, month, day, hour, minute, second, tzinfo=where))
    return ""
