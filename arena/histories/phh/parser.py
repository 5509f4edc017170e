"""Reads one hand of PHH."""

import datetime
import re
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Any
from zoneinfo import ZoneInfo

import msgspec
import rtoml
from msgspec import Meta, Struct, field

from arena.histories.hand_info import (
    SITE,
    HandInfo,
    Tournament,
    currency_code,
    currency_of_symbol,
    format_date,
    read_table_name,
)
from arena.histories.parsed_hand import (
    NO_LIMIT_HOLDEM,
    UNFINISHED,
    Amount,
    InvalidHand,
    ParsedHand,
    Player,
    Vocabulary,
)
from arena.histories.phh.actions import big_blind_of, forced_bets, streets_of
from arena.histories.phh.splitter import table_name
from arena.histories.source import hand_text
from arena.histories.validation import check_spelling, explain

_GAME_NUMBER = re.compile(
    rb"""(?:^|[\r\n])[ \t]*hand[ \t]*=[ \t]*["']?([^"'#\r\n]{0,99}[^"'#\s])"""
)
_TIME_FIELD = re.compile(rb"[\r\n][ \t]*((?:year|month|day|time|time_zone)[ \t]*=[^\r\n]{1,100})")
_OTHER_VARIANTS = {
    "FT": "fixed limit",
    "NS": "short deck",
    "PO": "Omaha",
    "FO/8": "OmahaHiLo",
    "F7S": "Stud",
    "F7S/8": "StudHiLo",
    "FR": "Razz",
    "N2L1D": "Draw",
    "F2L3D": "Draw",
    "FB": "Badugi",
}
_VARIANTS = Vocabulary("variant", {"NT": ""} | _OTHER_VARIANTS)
_NO_BREAK_SPACE_AFTER_KEY = re.compile(rb"variant\xc2?\xa0")
_TOURNAMENT = re.compile(r"Tournament #(\w+)")
_OUR_OPENING = re.compile(rb'variant = "NT"\s+ante_trimming_status = \w+\s+antes = ')
_MAX_PLAYERS = 100


class _Hand(Struct):
    """A field of type Any only describes the hand, and may hold anything."""

    variant: str
    antes: list[Amount]
    starting_stacks: Annotated[list[Annotated[float, Meta(ge=0)]], Meta(max_length=_MAX_PLAYERS)]
    actions: list[str]
    blinds_or_straddles: list[Annotated[float, Meta(ge=-1e27, le=1e27)]] | None = None
    min_bet: Amount | None = None
    ante_trimming_status: bool = False
    players: list[str | int] | None = None
    seats: list[int] | None = None
    finishing_stacks: list[Annotated[float, Meta(ge=0)]] | None = None
    winnings: list[Amount] | None = None
    house_chips: Amount = field(default=0, name="_house_chips")
    big_blind: Amount = field(default=0, name="_big_blind")
    other_boards: list[str] = field(default_factory=list, name="_other_boards")
    cashouts: list[Amount] | None = field(default=None, name="_cashouts")


_BY_PLAYER = (
    *("antes", "blinds_or_straddles", "players", "seats"),
    *("finishing_stacks", "winnings", "cashouts"),
)
_NEEDED = [each.encode_name for each in msgspec.structs.fields(_Hand)]
_DESCRIPTIVE = {
    *("author", "event", "url", "venue", "address", "city", "region", "postal_code", "country"),
    *("time", "time_zone", "time_zone_abbreviation", "day", "month", "year", "hand", "level"),
    *("seat_count", "table", "currency", "currency_symbol", "time_limit", "time_banks"),
    *("bring_in", "small_bet", "big_bet"),
}
_KNOWN_KEYS = {*_NEEDED, *_DESCRIPTIVE}


def game_number(data: bytes) -> bytes:
    """The field `hand`, or else the name of the hand's table in the file."""
    return found[1] if (found := _GAME_NUMBER.search(data)) else table_name(data)


def parse_hand(data: bytes) -> ParsedHand:
    if not data.isascii() and _NO_BREAK_SPACE_AFTER_KEY.search(data):  # copied from a web page
        data = hand_text(data).replace("\xa0", " ").encode()
    fields = _fields(data)
    try:
        hand = msgspec.convert(fields, _Hand, strict=False)
    except msgspec.ValidationError as error:
        raise InvalidHand(explain(error, fields)) from None
    unsupported, count = _VARIANTS[hand.variant], len(hand.starting_stacks)
    if count < 2:
        raise InvalidHand("fewer than two players take part")
    for name in _BY_PLAYER:
        if (values := getattr(hand, name)) is not None and len(values) != count:
            raise InvalidHand(f"{name} has {len(values)} entries for {count} players")
    if not unsupported and (hand.blinds_or_straddles is None or hand.min_bet is None):
        raise InvalidHand(
            f"{'min_bet' if hand.min_bet is None else 'blinds_or_straddles'} is missing"
        )
    game = hand.variant if unsupported else NO_LIMIT_HOLDEM
    if max(hand.starting_stacks + (hand.finishing_stacks or [])) > 1e27:
        unsupported = unsupported or "unknown stacks"
    seats, names = _seat_numbers(hand.seats, count), hand.players or [""] * count
    big_blind = hand.big_blind or big_blind_of(hand, _is_ours(hand, data))
    posts, small_blind = forced_bets(hand, big_blind)
    cashouts = {index: amount for index, amount in enumerate(hand.cashouts or ()) if amount}
    info = _info(fields, small_blind)
    if hand.min_bet and hand.min_bet < big_blind:
        info = info._replace(min_bet=hand.min_bet)
    if not hand.actions:
        unsupported = unsupported or UNFINISHED
    return ParsedHand(
        number=game_number(data).decode(errors="replace"),
        info=info,
        game=game,
        unsupported=unsupported,
        dealer_seat=seats[-1],
        small_blind=small_blind,
        big_blind=big_blind,
        ante=hand.antes[0] if len(set(hand.antes)) == 1 else None,
        players=[
            Player(index, seats[index], str(names[index]) or f"p{index + 1}", stack)
            for index, stack in enumerate(hand.starting_stacks)
        ],
        streets=streets_of(hand, posts, strict=not unsupported),
        raises_are_totals=True,
        calls_are_implied=True,
        may_be_unfinished=True,
        final_stacks=None if cashouts else _result(hand.finishing_stacks),
        winnings=_result(hand.winnings),
        cashouts=cashouts,
    )


def _result(amounts: list[float] | None) -> dict[int, float] | None:
    """The amounts by player. Converters write zeros for a result that they do not know."""
    return dict(enumerate(amounts)) if amounts and any(amounts) else None


def _fields(data: bytes) -> dict[str, Any]:
    text = hand_text(data).replace("\r\n", "\n").replace("\r", "\n")
    try:
        fields = rtoml.loads(text)
    except ValueError as error:
        cause = re.sub(r"(column \d+)$", r"\1 of the hand", f"{error!s:.200}")
        raise InvalidHand(f"not valid TOML: {cause}") from None
    if len(fields) == 1 and isinstance(table := next(iter(fields.values())), dict):
        fields = table
    if _KNOWN_KEYS.issuperset(fields):
        return fields
    for key in list(fields)[:100]:
        if key not in _KNOWN_KEYS and not key.startswith("_"):
            check_spelling(key, tuple(name for name in _NEEDED if name not in fields))
    return fields


def _seat_numbers(given: list[int] | None, count: int) -> list[int]:
    """The file's, if they go clockwise as its players do."""
    if given and min(given) >= 1 and max(given) <= _MAX_PLAYERS:
        start = given.index(min(given))
        if given[start:] + given[:start] == sorted(set(given)):
            return given
    return list(range(1, count + 1))


def _is_ours(hand: _Hand, data: bytes) -> bool:
    has_our_fields = all([hand.players, hand.seats, hand.finishing_stacks, hand.winnings])
    return has_our_fields and _OUR_OPENING.search(data, 0, 200) is not None


def _text(fields: dict[str, Any], key: str) -> str:
    value = fields.get(key)
    return str(value) if isinstance(value, (str, int)) else ""


def _whole(fields: dict[str, Any], key: str) -> int:
    value = fields.get(key)
    return value if isinstance(value, int) and 0 <= value < 10**6 else 0


def _info(fields: dict[str, Any], small_blind: float) -> HandInfo:
    event, table = _text(fields, "event"), _text(fields, "table")
    tournament, currency = None, ""
    if found := _TOURNAMENT.fullmatch(event):
        tournament = Tournament(found[1], _whole(fields, "level") or 1)
    elif "currency" in fields or "currency_symbol" in fields:
        symbol = _text(fields, "currency_symbol")
        currency = currency_code(_text(fields, "currency")) or currency_of_symbol(symbol)
    return HandInfo(
        site=SITE if read_table_name(table) else _text(fields, "venue") or event,
        table=table,
        date=_date(fields),
        currency=currency,
        hero=_text(fields, "_hero") or None,
        tournament=tournament,
        table_size=_whole(fields, "seat_count"),
        small_blind=small_blind,
    )


def date_of(data: bytes) -> str:
    """The hand's time, found without parsing the rest of it."""
    return _date_in(b"\n".join(_TIME_FIELD.findall(data)))


@lru_cache(maxsize=16)  # many collections give all their hands one time, or only the day
def _date_in(lines: bytes) -> str:
    try:
        return _date(rtoml.loads(lines.decode()))
    except ValueError:
        return ""


def _date(fields: dict[str, Any]) -> str:
    with suppress(KeyError, TypeError, ValueError, OverflowError, OSError):
        day = datetime.date(fields["year"], fields["month"], fields["day"])
        zone = ZoneInfo(fields.get("time_zone", "UTC"))
        return format_date(
            datetime.datetime.combine(day, fields.get("time", datetime.time()), zone)
        )
    return ""
