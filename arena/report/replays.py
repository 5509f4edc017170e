"""Example hands as the frames that the report's replayer steps through."""

from collections.abc import Callable
from typing import Any

import orjson

from arena.cards.card import Card
from arena.cards.equity import equity
from arena.game.records import Kind
from arena.stats.example_hands import RecordedHand, RecordedMove, read_hand
from arena.stats.report_cells import Example, ReportCells
from arena.stats.spots import STREETS

MAX_BYTES = 2_000_000
EQUITY_TRIALS = 10_000
_VERBS = {
    Kind.ANTE: "posts an ante of {amount}",
    Kind.SMALL_BLIND: "posts the small blind of {amount}",
    Kind.BIG_BLIND: "posts the big blind of {amount}",
    Kind.FOLD: "folds",
    Kind.CHECK: "checks",
    Kind.CALL: "calls {amount}",
    Kind.BET: "bets {amount}",
    Kind.RAISE: "raises to {total}",
    Kind.RETURN: "takes back {amount}",
}


def script_json(data: Any) -> str:
    """JSON that cannot end or upset the script element that holds it."""
    return orjson.dumps(data, option=orjson.OPT_SERIALIZE_NUMPY).decode().replace("<", "\\u003c")


class Replays:
    """The hands that the page links to. Once they fill their share of it, no more are taken."""

    def __init__(self, insights: ReportCells, name_of: Callable[[int], str]) -> None:
        self.hands: list[dict[str, Any]] = []
        self._records, self._name_of = insights.hands, name_of
        self._numbers: dict[int, int] = {}
        self._size = 0

    def links(self, agent: int, examples: list[Example]) -> list[dict[str, Any]]:
        return [link for example in examples if (link := self._link(agent, example))]

    def _link(self, agent: int, example: Example) -> dict[str, Any] | None:
        hand = read_hand(self._records[example.hand])
        if example.hand not in self._numbers:
            if self._size > MAX_BYTES:
                return None
            self._numbers[example.hand] = len(self.hands)
            self.hands.append(_replay(hand, self._name_of))
            self._size += len(script_json(self.hands[-1]).encode())
        seat = next(number for number, at in hand.seats.items() if at.agent == agent)
        street = hand.moves[example.move].street if example.move else 3
        own = hand.seats[seat]
        paid = sum(_signed(move) for move in hand.moves if move.seat == seat)
        return {
            "hand": self._numbers[example.hand],
            "seat": list(hand.seats).index(seat),
            "step": example.move + street if example.move else 0,  # each street adds a step
            "cards": [str(card) for card in sorted(own.cards, reverse=True)],
            "board": [str(card) for card in hand.board[: street + 2 if street else 0]],
            "profit": own.won - paid,
        }


def _signed(move: RecordedMove) -> float:
    return -move.amount if move.kind is Kind.RETURN else move.amount


def _amount(big_blinds: float) -> str:
    return f"{big_blinds:,.2f}".rstrip("0").rstrip(".")


def _equities(hand: RecordedHand, live: list[int], board: tuple[Card, ...]) -> list[int | None]:
    """Percent for each seat whose cards are known. Unknown cards count as random ones."""
    held = [hand.seats[seat].cards for seat in live]
    shares = [1.0]
    if len(live) > 1 and any(held):
        trials = None if board and all(held) else EQUITY_TRIALS
        shares = equity([cards or "random" for cards in held], board, trials=trials, seed=0)
    known = {seat: share for seat, share, cards in zip(live, shares, held, strict=False) if cards}
    return [round(100 * known[seat]) if seat in known else None for seat in hand.seats]


def _replay(hand: RecordedHand, name_of: Callable[[int], str]) -> dict[str, Any]:
    """A step holds only what it changes."""
    places = {seat: place for place, seat in enumerate(hand.seats)}
    live, bets = list(hand.seats), dict.fromkeys(hand.seats, 0.0)
    steps: list[dict[str, Any]] = []
    street = 0

    def deal_up_to(last: int) -> None:
        nonlocal street
        while street < last:
            street += 1
            bets.update(dict.fromkeys(bets, 0.0))
            shares = _equities(hand, live, hand.board[: street + 2])
            steps.append({"text": STREETS[street], "shown": street + 2, "equity": shares})

    for move in hand.moves:
        deal_up_to(move.street)
        bets[move.seat] += _signed(move) * (move.kind is not Kind.ANTE)
        text = _VERBS[move.kind].format(amount=_amount(move.amount), total=_amount(bets[move.seat]))
        step = {"seat": places[move.seat], "kind": move.kind, "text": text, "paid": _signed(move)}
        if move.correction:
            tried = f" (it said Bet to {_amount(move.tried)} bb)" if move.tried else ""
            step["note"] = f"{move.correction.capitalize()}{tried}"
        if move.kind is Kind.FOLD:
            live.remove(move.seat)
            step["equity"] = _equities(hand, live, hand.board[: street + 2 if street else 0])
        steps.append(step)
    deal_up_to(len(hand.board) - 2)
    won = [at.won for at in hand.seats.values()]
    steps.append({"text": "Showdown" if len(live) > 1 else "End", "won": won})
    return {
        "label": hand.label,
        "dealer": places[hand.dealer],
        "board": [str(card) for card in hand.board],
        "equity": _equities(hand, list(hand.seats), ()),
        "seats": [
            {
                "name": name_of(at.agent),
                "position": at.position,
                "cards": [str(card) for card in sorted(at.cards, reverse=True)],
                "stack": at.stack,
            }
            for at in hand.seats.values()
        ],
        "steps": steps,
    }
