"""A hand's first two lines: the game, the stakes, the time and the table."""

import re
from functools import lru_cache
from typing import NamedTuple

from arena.histories.hand_info import (
    SITE,
    HandInfo,
    Tournament,
    currency_code,
    currency_of_symbol,
    read_table_name,
)
from arena.histories.parsed_hand import NO_LIMIT_HOLDEM, UNREAD, InvalidHand, UnreadHand
from arena.histories.pokerstars.names import unescape
from arena.histories.pokerstars.times import date_in, without_clock

# The last two are € and £, in a file that was converted to UTF-8 twice.
SYMBOL = r"[^\w\s.,()/+-]{0,3}|R\$|Rs\. ?|kr|\xe2\u201a\xac|\xc2\xa3"
DIGITS = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,8}|[0-9]{1,27})(?:\.[0-9]{1,30})?"
MONEY = rf"(?:{SYMBOL})({DIGITS})"
ROMAN = {"C": 100, "XC": 90, "L": 50, "XL": 40, "X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}

_FIRST = re.compile(r"([^#]*?) ?(?:Hand|Game) ?# ?([\w-]+) ?: +(.*)", re.IGNORECASE)
_STAKES = re.compile(rf"\((?:[^()]*, )?({SYMBOL})({DIGITS}) ?/ ?{MONEY}([^()]*)(?:\({MONEY}\))?\)")
_CAP = re.compile(rf"{MONEY} Cap")
_TOURNAMENT = re.compile(
    rf"Tournament #(\w+),(?: ({SYMBOL})({DIGITS})\+(?:{MONEY}\+)?{MONEY}(?: ([A-Z]{{3}}) )?)?",
    re.IGNORECASE,
)
_PRICE = re.compile(rf"([$€£¥])({DIGITS})")  # GGPoker has it in the tournament's title
_LEVEL = re.compile(r"Level ?([0-9]{1,5}|[CLXVI]{1,20})\b")
_TABLE = re.compile(
    r"Table (?:ID )?'(.*)'(?: ?\([0-9]+\))?(?: +([0-9]{1,3})-max)?(?: +\(([\w ]+)\))?"
    r"(?: +Seat #([0-9]{1,3}) is the button)?",
    re.IGNORECASE,
)
_HOLDEM = r"(?:texas )?hold ?['\u2019`\xb4]? ?em"
_SHORT_DECK = r"6\+|(?:six|6)[ -]?plus|short[ -]?deck"
_NO_LIMIT = r"(?:no[ -]?limit|\bnl\b)"
_NO_LIMIT_HOLDEM = re.compile(rf"{_HOLDEM}[ (,-]*{_NO_LIMIT}|{_NO_LIMIT}[ ),-]*{_HOLDEM}")
_ABBREVIATION = re.compile(r"\bnlh[e]?\b")
_HOLDEM_VARIANT = re.compile(
    rf"(?:({_SHORT_DECK})|split|showtime|swap|fusion|pineapple) (?:{_NO_LIMIT} )?{_HOLDEM}"
)
_GAME_WORDS = {
    "omaha hi/lo": "OmahaHiLo",
    r"omaha|\bplo|courchevel": "Omaha",
    "stud hi/lo": "StudHiLo",
    r"stud\b": "Stud",
    "razz": "Razz",
    "badugi": "Badugi",
    "draw": "Draw",
    _SHORT_DECK: "short deck",
    "pineapple": "another game",
    "pot limit": "pot limit",
    "em limit|fixed limit|(?<!no.)limit (?:texas )?hold": "fixed limit",
}
_OTHER_GAMES = {re.compile(words): game for words, game in _GAME_WORDS.items()}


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
    if not (found := _FIRST.fullmatch(" ".join(first[:1000].split()))):
        raise InvalidHand(f'cannot read the line "{first:.80}"')
    brand, number, rest = found.groups()
    table = _table_header(brand, without_clock(rest), second[:3000])
    return Header(number, table.info._replace(date=date_in(rest)), *table[2:])


@lru_cache(maxsize=1024)
def _table_header(brand: str, rest: str, second: str) -> Header:
    """All but the hand's number and time."""
    site = _site(brand)
    unsupported = _other_game(rest.lower())
    table = _TABLE.match(second)
    all_stakes = list(_STAKES.finditer(rest))
    stakes = all_stakes[-1] if all_stakes else None
    if unsupported == UNREAD or not (unsupported or _is_our_dialect(site, second, table)):
        raise UnreadHand(UNREAD)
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
    info = HandInfo(
        site=SITE if read_table_name(name) else site,
        table=name,
        currency=currency,
        tournament=tournament,
        table_size=int(table[2] or 0) if table else 0,
        small_blind=small or 0,
    )
    button = int(table[4]) if table and table[4] else None
    game = unsupported or NO_LIMIT_HOLDEM
    return Header("", info, game, unsupported, small, big, cap, button)


def _site(brand: str) -> str:
    if brand.lower().startswith("pokerstars"):
        return "PokerStars"
    return "GGPoker" if brand.lower() == "poker" else brand


def _is_our_dialect(site: str, second: str, table: re.Match[str] | None) -> bool:
    """Other formats and other languages can share the first line, but not the second."""
    if table and table[4]:
        return True
    is_translated = "'" in second and "#" in second and "Seat #" not in second
    return site in ("PokerStars", "GGPoker") and not is_translated


def _other_game(text: str) -> str:
    """The game, or "" for no-limit hold'em. Titles and mixed games name others before it."""
    if variant := _HOLDEM_VARIANT.search(text):
        return "short deck" if variant[1] else "another game"
    *holdem, rest = _NO_LIMIT_HOLDEM.split(text)
    for words, game in _OTHER_GAMES.items():
        if words.search(rest):
            return game
    return "" if holdem or _ABBREVIATION.search(text) else UNREAD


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
        amount_of(buy_in or "0"),
        amount_of(fee or "0"),
        currency_code(code) or currency_of_symbol(symbol),
        bounty=amount_of(bounty or "0"),
    )


def _level(text: str) -> int:
    if text.isdigit():
        return int(text)
    return sum(ROMAN[numeral] for numeral in re.findall("|".join(ROMAN), text))
