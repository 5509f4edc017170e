"""Reads back the record that the collector keeps of an example hand. Amounts are in big blinds."""

from collections.abc import Iterator
from typing import NamedTuple

from arena.cards.card import DECK, Card
from arena.game.records import POSITIONS, Correction, Kind, Round

CORRECTIONS = (None, *Correction)
_KINDS = tuple(Kind)


class RecordedSeat(NamedTuple):
    agent: int
    position: str
    cards: tuple[Card, ...]  # () if unknown
    stack: float
    won: float  # less rake


class RecordedMove(NamedTuple):
    seat: int
    street: int  # 0 before the flop
    kind: Kind
    amount: float
    correction: Correction | None
    tried: float  # the total that a corrected bet named, or 0


class RecordedHand(NamedTuple):
    label: str
    dealer: int
    board: tuple[Card, ...]
    seats: dict[int, RecordedSeat]  # those dealt in
    moves: list[RecordedMove]


def _number(data: Iterator[int]) -> int:
    number = shift = 0
    while (byte := next(data)) > 127:
        number, shift = number | (byte & 127) << shift, shift + 7
    return number | byte << shift


def read_hand(record: bytes) -> RecordedHand:
    data = iter(record)

    def take(count: int) -> list[int]:
        return [_number(data) for _ in range(count)]

    hand_id, big_blind, dealer, seat_count, board_size = take(5)
    board = tuple(DECK[card] for card in take(board_size))
    seats, moves = {}, []
    for seat in range(seat_count):
        agent, position, first, second, *chips = take(6)
        cards = (DECK[first], DECK[second]) if first < len(DECK) else ()
        stack, won = (amount / big_blind for amount in chips)
        if stack:
            seats[seat] = RecordedSeat(agent, POSITIONS[position], cards, stack, won)
    for _ in range(_number(data)):
        seat, round_, kind, correction, added = take(5)
        street = max(round_ - Round.PREFLOP, 0) // 2
        tried = _number(data) / big_blind if correction else 0
        amount = added / big_blind
        moves.append(
            RecordedMove(seat, street, _KINDS[kind], amount, CORRECTIONS[correction], tried)
        )
    return RecordedHand(
        bytes(data).decode(errors="replace") or str(hand_id), dealer, board, seats, moves
    )
