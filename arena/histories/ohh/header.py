"""The parts of a written hand that Python encodes: those that seldom change, and rare ones."""

import json
from functools import lru_cache
from typing import Any

from arena.histories.finished_hand import FinishedHand, writable_names
from arena.histories.hand_info import NO_DATE, HandInfo, Tournament

WRITER_VERSION = "1.1.0"  # rises only when the meaning of what is written changes


def _compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


@lru_cache(maxsize=64)
def heading(info: HandInfo, table: str) -> bytes:
    """A hand's text up to the value of its game number."""
    date, tournament = info.date or NO_DATE, info.tournament
    fields: dict[str, Any] = {
        "spec_version": "1.4.7",
        "site_name": info.site,
        "network_name": info.site,
        "internal_version": WRITER_VERSION,
        "tournament": tournament is not None,
        "start_date_utc": date,
        "table_name": table,
        "game_type": "Holdem",
        "bet_limit": {"bet_type": "NL", "bet_cap": 0},
        "currency": info.currency or "XPM",
    }
    if tournament:
        fields["tournament_info"] = {
            "tournament_number": str(tournament.number),
            "name": tournament.name or f"Tournament {tournament.number}",
            "start_date_utc": tournament.start or date,
            "currency": tournament.currency or "XPM",
            "buyin_amount": tournament.buy_in,
            "fee_amount": tournament.fee,
            "bounty_fee_amount": tournament.bounty,
            "initial_stack": tournament.initial_stack,
            "type": tournament.type or _likely_type(table, tournament),
            "flags": tournament.flags,
            "speed": {"type": tournament.speed, "round_time": tournament.round_time},
        }
    return _compact({"ohh": fields | {"game_number": 0}}).removesuffix("0}}").encode()


def _likely_type(table: str, tournament: Tournament) -> str:
    """The standard requires a type. PokerStars names a sit-and-go's only table "NUMBER 1"."""
    return "STT" if table == f"{tournament.number} 1" else "MTT"


def quoted(text: str) -> bytes:
    return json.dumps(text).encode()


@lru_cache(maxsize=4096)
def quoted_names(names: tuple[str, ...]) -> tuple[bytes, ...]:
    return tuple(map(quoted, writable_names(names)))


def recorded_pots(hand: FinishedHand) -> bytes:
    """The items of "pots", for a hand that a site paid otherwise than the engine awards."""
    cashouts, written = hand.cashouts or {}, []
    boards = [[hand.whole_pot()]] if cashouts else hand.pots_by_board()
    for number, parts in enumerate(zip(*boards, strict=True)):
        won = dict.fromkeys(cashouts, 0.0)
        for seat, amount in (award for part in parts for award in part.awards):
            won[seat] = hand.rounded(won.get(seat, 0) + amount)
        wins = [
            {"player_id": seat, "win_amount": won[seat]}
            | ({"cashout_amount": cashouts[seat]} if seat in cashouts else {})
            for seat in sorted(won)
        ]
        amount = hand.rounded(sum(part.amount for part in parts))
        rake = max(hand.rounded(amount - sum(won.values())), 0)
        written.append({"number": number, "amount": amount, "rake": rake, "player_wins": wins})
    return _compact(written)[1:-1].encode()
