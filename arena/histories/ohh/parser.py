"""Reads one `{"ohh": ...}`, in the forms that real files have."""

import re
from collections import defaultdict
from datetime import datetime
from functools import cache, lru_cache
from typing import Any

import msgspec
from msgspec import Struct

from arena.histories.hand_info import SPEEDS, HandInfo, Tournament, currency_code, format_date
from arena.histories.parsed_hand import (
    Action,
    Amount,
    InvalidHand,
    ParsedHand,
    Player,
    RecordedPot,
    Street,
    Vocabulary,
    Win,
    exact_sum,
)
from arena.histories.source import hand_text
from arena.histories.validation import check_spelling, explain

GAME_NUMBER = re.compile(rb'"game_number"\s*:\s*"?([^"\\,}\s]{1,100})')
_DATE = re.compile(rb'"start_date_utc"\s*:\s*"([^"]{1,50})"')
_GAMES = Vocabulary(
    "game_type",
    {"Holdem": ""} | {game: game for game in ("Omaha", "OmahaHiLo", "Stud", "StudHiLo", "Draw")},
)
_LIMITS = Vocabulary("bet_type", {"NL": "", "PL": "pot limit", "FL": "fixed limit"})


# These list every key of the standard, so that a regular hand decodes in one strict call.
# A field of type Any may hold anything.
class _Player(Player, forbid_unknown_fields=True):
    display: Any = None
    is_sitting_out: Any = None
    player_bounty: Any = None


class _Action(Action, forbid_unknown_fields=True):
    pass


class _Street(Street, forbid_unknown_fields=True):
    actions: list[_Action]  # type: ignore[assignment]
    id: Any = None


class _Win(Win, forbid_unknown_fields=True):
    cashout_amount: Amount | None = None
    bonus_amount: Amount | None = None
    cashout_fee: Any = None
    contributed_rake: Any = None


class _Pot(RecordedPot, forbid_unknown_fields=True):
    player_wins: list[_Win]  # type: ignore[assignment]
    number: Any = None


class _BetLimit(Struct, forbid_unknown_fields=True, gc=False):
    bet_type: str
    bet_cap: Amount | None = None


class _Hand(Struct, forbid_unknown_fields=True, gc=False):
    game_type: str
    bet_limit: _BetLimit
    players: list[_Player]
    rounds: list[_Street]
    pots: list[_Pot]
    game_number: str | None = None
    site_name: str | None = None
    table_name: str | None = None
    start_date_utc: str | None = None
    dealer_seat: int | None = None
    small_blind_amount: Amount | None = None
    big_blind_amount: Amount | None = None
    ante_amount: Amount | None = None
    currency: Any = None
    hero_player_id: Any = None
    table_size: Any = None
    tournament: Any = None
    tournament_info: Any = None
    tournament_bounties: Any = None
    spec_version: Any = None
    internal_version: Any = None
    network_name: Any = None
    table_handle: Any = None
    table_skin: Any = None
    flags: Any = None


class _Wrapper(Struct, forbid_unknown_fields=True, gc=False):
    ohh: _Hand


_PARTS: dict[str, type[Struct]] = {
    "ohh": _Hand,
    "bet_limit": _BetLimit,
    "players": _Player,
    "rounds": _Street,
    "actions": _Action,
    "pots": _Pot,
    "player_wins": _Win,
}
_decode = msgspec.json.Decoder(_Wrapper, strict=False).decode


def parse_hand(data: bytes) -> ParsedHand:
    text = data if data.isascii() else hand_text(data)
    try:
        hand = _decode(text).ohh
    except (msgspec.DecodeError, RecursionError):
        hand = _decode_irregular(text)
    return ParsedHand(
        number=hand.game_number or "",
        info=_info(hand),
        game=f"{hand.bet_limit.bet_type} {hand.game_type}",
        unsupported=_GAMES[hand.game_type] or _LIMITS[hand.bet_limit.bet_type],
        dealer_seat=hand.dealer_seat,
        small_blind=hand.small_blind_amount,
        big_blind=hand.big_blind_amount,
        ante=hand.ante_amount,
        cap=hand.bet_limit.bet_cap,
        players=hand.players,  # type: ignore[arg-type]
        streets=hand.rounds,  # type: ignore[arg-type]
        pots=hand.pots,  # type: ignore[arg-type]
        cashouts=_cashouts(hand.pots),
    )


def _decode_irregular(text: bytes | str) -> _Hand:
    """Keys that mean nothing here pass, unless they look misspelt. So do numbers as text."""
    from pydantic_core import from_json  # its errors give a line and a column

    try:
        document = from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise InvalidHand(f"not valid JSON: {error} of the hand") from None
    try:
        return msgspec.convert(_known_keys(document, _Wrapper), _Wrapper, strict=False).ohh
    except msgspec.ValidationError as error:
        raise InvalidHand(explain(error, document)) from None


def _known_keys(value: Any, part: type[Struct]) -> Any:
    if not isinstance(value, dict):
        return value
    fields, known = _fields(part), dict[str, Any]()
    for key, item in value.items():
        if key not in fields:
            check_spelling(key, tuple(f for f in fields if fields[f] is not Any and f not in value))
        elif key in _PARTS and isinstance(item, list):
            known[key] = [_known_keys(each, _PARTS[key]) for each in item]
        elif key in _PARTS:
            known[key] = _known_keys(item, _PARTS[key])
        else:
            is_text = fields[key] in (str, str | None) and type(item) in (int, float)
            known[key] = str(item) if is_text else item
    return known


@cache
def _fields(part: type[Struct]) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(part)}


def _info(hand: _Hand) -> HandInfo:
    hero = tournament = None
    if hand.hero_player_id is not None:
        wanted = hand.hero_player_id
        hero = next((each.name for each in hand.players if wanted in (each.id, str(each.id))), None)
    if isinstance(about := hand.tournament_info, dict) and about.get("tournament_number"):
        tournament = _tournament(about)
    return HandInfo(
        site=hand.site_name or "",
        table=hand.table_name or "",
        date=_date(hand.start_date_utc or ""),
        currency="" if tournament or hand.tournament is True else currency_code(hand.currency),
        hero=hero,
        tournament=tournament,
        table_size=int(_number(hand.table_size)),
        small_blind=hand.small_blind_amount or 0,
    )


def _tournament(about: dict[str, Any]) -> Tournament:
    speed = about["speed"] if isinstance(about.get("speed"), dict) else {}
    flags = about["flags"] if isinstance(about.get("flags"), list) else []
    return Tournament(
        str(about["tournament_number"]),
        buy_in=_number(about.get("buyin_amount")),
        fee=_number(about.get("fee_amount")),
        currency=currency_code(about.get("currency")),
        bounty=_number(about.get("bounty_fee_amount")),
        initial_stack=int(_number(about.get("initial_stack"))),
        type=about["type"] if about.get("type") in ("STT", "MTT") else "",
        speed=speed["type"] if speed.get("type") in SPEEDS else "Normal",
        round_time=int(_number(speed.get("round_time"))),
        name=str(about.get("name") or ""),
        start=_date(str(about.get("start_date_utc"))),
        flags=tuple(flag for flag in flags if isinstance(flag, str)),
    )


def _number(value: Any) -> float:
    """For fields that only describe the hand, and so may be anything."""
    return value if type(value) in (int, float) and 0 <= value < 1e9 else 0


def date_of(data: bytes) -> str:
    """The hand's time, found without parsing the rest of it."""
    found = _DATE.search(data)
    if found and b'"tournament_info"' in data[: found.start()]:  # this may be the tournament's
        try:
            return parse_hand(data).info.date
        except InvalidHand:
            return ""
    return _date(found[1].decode(errors="replace")) if found else ""


@lru_cache(maxsize=2)
def _date(text: str) -> str:
    try:
        return format_date(datetime.fromisoformat(text))
    except (ValueError, OverflowError):
        return ""


def _cashouts(pots: list[_Pot]) -> dict[int, float] | None:
    """A cash-out is paid in place of its win, and a bonus on top of it."""
    wins = [win for pot in pots for win in pot.player_wins]
    if not (special := {win.player_id for win in wins if win.cashout_amount or win.bonus_amount}):
        return None
    got: dict[int, list[float]] = defaultdict(list)
    for win in wins:
        got[win.player_id] += [win.cashout_amount or win.win_amount, win.bonus_amount or 0]
    return {player: exact_sum(*got[player]) for player in special}
