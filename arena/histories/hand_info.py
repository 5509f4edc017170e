"""Where and when a hand was played, and how the arena numbers and names its own."""

import hashlib
import re
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, NamedTuple

from arena.game.table_rules import TableRules

SITE = "holdem-arena"
ACPC_SITE = "ACPC"  # it has no cash-outs, so one there is an all-in that was paid its mean
NO_DATE = "2000-01-01T00:00:00Z"  # no clock, so that a seed always gives the same bytes
SPEEDS = ("Normal", "Semi-Turbo", "Turbo", "Super-Turbo", "Hyper-Turbo", "Ultra-Turbo")
CURRENCY_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "INR": "₹", "CNY": "¥"}
_CURRENCIES = {symbol: code for code, symbol in CURRENCY_SYMBOLS.items()}

# A game number has 18 digits, which fit a tracker's 64-bit key: 8 for the run, then 10 that count.
HANDS_PER_RUN = 10**10
_FIRST_RUN = 10**7
_RUNS = 9 * 10**7
_RUN_NUMBER = re.compile(r"[1-9][0-9]{17}")

# No format has fields for all of the rules, so the table's name holds them.
_AMOUNT = r"[0-9]{1,30}(?:\.[0-9]{1,30})?(?:e[-+][0-9]{1,2})?"
_OPTIONS = {
    "ante": "ante",
    "big_blind_ante": "big-blind ante",
    "straddle": "straddle",
    "rake_percent": "rake percent",
    "rake_cap": "rake cap",
}
_TABLE_NAME = re.compile(
    rf"Arena \(max raises (?P<max_raises>none|[0-9]{{1,10}}), chip (?P<chip>{_AMOUNT})"
    + "".join(rf"(?:, {words} (?P<{key}>{_AMOUNT}))?" for key, words in _OPTIONS.items())
    + r"(?P<dead_small_blind>, dead small blind)?\)"
)


class Finish(NamedTuple):
    """A player's place in a tournament, told in the hand that decides it."""

    seat: int  # as the state counts
    place: int
    prize: float = 0  # in the currency of the buy-in


class Tournament(NamedTuple):
    number: int | str
    level: int = 1
    buy_in: float = 0
    fee: float = 0
    currency: str = ""  # of the buy-in
    bounty: float = 0  # paid on top of the buy-in
    initial_stack: int = 0  # 0 if unknown
    type: str = ""  # "STT" for one table, "MTT" for more, or "" if unknown
    speed: str = "Normal"  # one of SPEEDS
    round_time: int = 0  # seconds per level; 0 if unknown, or if levels go by hands
    finishes: tuple[Finish, ...] = ()
    name: str = ""
    start: str = ""  # as `format_date` gives it, or "" if unknown
    flags: tuple[str, ...] = ()  # in the words of Open Hand History


class HandInfo(NamedTuple):
    site: str = SITE
    table: str | None = None  # None: name it after the hand's rules
    date: str = NO_DATE  # as `format_date` gives it, or "" if unknown
    currency: str = ""  # an ISO 4217 code, or "" for chips
    hero: str | None = None
    tournament: Tournament | None = None
    table_size: int = 0  # 0 if unknown
    small_blind: float = 0  # the table's, even if nobody posted it
    min_bet: float = 0  # only if the table allows a bet below its big blind


def format_date(moment: datetime) -> str:
    """In UTC, which a time without a zone is taken to be."""
    if moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return f"{moment.isoformat(timespec='seconds')}Z"


def currency_code(text: object) -> str:
    code = text.strip().upper() if isinstance(text, str) else ""
    is_code = len(code) == 3 and code.isascii() and code.isalpha()
    return code if is_code and code not in ("XPM", "PPC") else ""  # those two are play money


def currency_of_symbol(symbol: str) -> str:
    return _CURRENCIES.get(symbol, "")


def run_number(identity: object) -> int:
    """What to add to a run's hand numbers. `identity` is whatever sets it apart, such as a seed."""
    digest = hashlib.blake2b(ascii(identity).encode(), digest_size=8).digest()
    return (_FIRST_RUN + int.from_bytes(digest) % _RUNS) * HANDS_PER_RUN


def number_in_run(number: str) -> str:
    """17 for the game number of a run's 17th hand. Any other number stays as it is."""
    return str(int(number) % HANDS_PER_RUN) if _RUN_NUMBER.fullmatch(number) else number


def derived_number(number: str, identity: object) -> str:
    """A game number in the arena's form that ends in the digits of `number`."""
    digits = re.sub("[^0-9]", "", number)[-10:]
    return str(run_number(identity) + int(digits or 0))


@lru_cache(maxsize=64)
def table_name(rules: TableRules) -> str:
    parts = [f"max raises {'none' if rules.max_raises is None else rules.max_raises}"]
    parts.append(f"chip {rules.chip}")
    for key, words in _OPTIONS.items():
        # A history shows a plain ante, unless the big blind's is added to it.
        if (value := getattr(rules, key)) and (key != "ante" or rules.big_blind_ante):
            parts.append(f"{words} {repr(value).removesuffix('.0')}")
    if rules.dead_small_blind:
        parts.append("dead small blind")
    return f"Arena ({', '.join(parts)})"


@lru_cache(maxsize=64)
def read_table_name(name: str) -> dict[str, Any] | None:
    """Keywords for TableRules, if the arena named this table."""
    if not (found := _TABLE_NAME.fullmatch(name)):
        return None
    rules: dict[str, Any] = {key: float(found[key]) for key in ("chip", *_OPTIONS) if found[key]}
    rules["max_raises"] = None if found["max_raises"] == "none" else int(found["max_raises"])
    return rules | {"dead_small_blind": bool(found["dead_small_blind"])}
