"""The parts of PokerStars text that are not a hand's moves: its first lines, and the finishes."""

import re
from datetime import datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

from arena.histories.finished_hand import FinishedHand
from arena.histories.hand_info import CURRENCY_SYMBOLS, NO_DATE, SITE, Tournament, derived_number
from arena.histories.parsed_hand import exact_text
from arena.histories.pokerstars.header import ROMAN
from arena.histories.pokerstars.names import escape
from arena.histories.pokerstars.times import EASTERN

_TRACKERS_NUMBER = re.compile("[1-9][0-9]{8,17}")  # a tracker knows a hand by this alone


def money_text(symbol: str, amount: float) -> str:
    text = exact_text(amount)
    return f"{symbol}{text}0" if text[-2:-1] == "." else symbol + text


def first_lines(hand: FinishedHand, stakes: str) -> list[str]:
    info, state, number = hand.info, hand.state, hand.number
    if not _TRACKERS_NUMBER.fullmatch(number):
        number = derived_number(number, hand.key or (info.site, state.to_bytes()))
    if event := info.tournament:
        title = f"Tournament #{_tournament_number(event)}, {_entry_price(event, info.site)}"
        game = f"{title} Hold'em No Limit - Level {_roman(event.level)} ({stakes})"
    else:
        game = f" Hold'em No Limit ({f'{stakes} {info.currency}'.strip()})"
    table = escape(hand.table or "Table")
    size = max(info.table_size, hand.seat_number(state.seats - 1))
    play = "" if info.currency or event else " (Play Money)"
    return [
        f"PokerStars Hand #{number}: {game} - {_eastern_time(info.date or NO_DATE)}",
        f"Table '{table}' {size}-max{play} Seat #{hand.seat_number(state.dealer)} is the button",
    ]


def finish_lines(event: Tournament, names: tuple[str, ...]) -> list[str]:
    symbol, lines = CURRENCY_SYMBOLS.get(event.currency, ""), []
    for finish in sorted(event.finishes, key=lambda finish: -finish.place):
        name, prize = names[finish.seat], money_text(symbol, finish.prize)
        if finish.place == 1:
            receives = f" and receives {prize}" if finish.prize else ""
            lines.append(f"{name} wins the tournament{receives} - congratulations!")
        else:
            place = _ordinal(finish.place)
            received = f" and received {prize}." if finish.prize else ""
            lines.append(f"{name} finished the tournament in {place} place{received}")
    return lines


def _entry_price(event: Tournament, site: str) -> str:
    if not event.buy_in:
        return "Freeroll " if site in (SITE, "PokerStars") else ""  # or else unknown
    symbol = CURRENCY_SYMBOLS.get(event.currency, "")
    parts = [event.buy_in, event.bounty, event.fee] if event.bounty else [event.buy_in, event.fee]
    return f"{'+'.join(money_text(symbol, part) for part in parts)} {event.currency}".strip()


@lru_cache(maxsize=1)
def _eastern_time(date: str) -> str:
    moment = datetime.fromisoformat(min(max(date, "1900-01-01T00:00:00Z"), "9000-01-01T00:00:00Z"))
    moment = moment.astimezone(ZoneInfo(EASTERN))
    return f"{moment:%Y/%m/%d} {moment.hour}:{moment:%M:%S} ET"


def _roman(number: int) -> str:
    text, left = "", number
    for letters, value in ROMAN.items():
        text, left = text + letters * (left // value), left % value
    return text if 0 < number < 400 else str(number)


def _ordinal(number: int) -> str:
    if number % 100 in (11, 12, 13):
        return f"{number}th"
    return str(number) + {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")


def _tournament_number(tournament: Tournament) -> str:
    number = str(tournament.number)
    return number if re.fullmatch("[0-9]{1,18}", number) else derived_number("", number)
