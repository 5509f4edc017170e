"""Replayed hands as a Parquet table with one row a decision. It needs the extra `parquet`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from arena._util.files import atomic_writer
from arena.cards.card import format_cards
from arena.histories.replay import Replay

FORMAT_VERSION = 1
_BATCH_WEIGHT = 32_768  # rows and their past moves, while they are still Python objects
_GROUP_BYTES = 16 << 20
_TEXT, _AMOUNT, _SEAT = pa.string(), pa.float64(), pa.int8()
_MOVE = pa.struct([("street", _TEXT), ("seat", _SEAT), ("kind", _TEXT), ("amount", _AMOUNT)])
SCHEMA = pa.schema(
    {
        "hand": pa.int64(),
        "game_number": _TEXT,
        "decision": pa.int32(),
        "player": _TEXT,
        # What the actor could see
        "obs_seat": _SEAT,
        "obs_position": _TEXT,
        "obs_street": _TEXT,
        "obs_hole_cards": _TEXT,
        "obs_board": _TEXT,
        "obs_pot": _AMOUNT,
        "obs_to_call": _AMOUNT,
        "obs_current_bet": _AMOUNT,
        "obs_can_raise": pa.bool_(),
        "obs_min_bet": _AMOUNT,
        "obs_max_bet": _AMOUNT,
        "obs_stacks": pa.list_(_AMOUNT),
        "obs_bets": pa.list_(_AMOUNT),
        "obs_in_hand": pa.list_(_SEAT),
        "obs_history": pa.list_(_MOVE),
        "obs_dealer": _SEAT,
        "obs_small_blind": _AMOUNT,
        "obs_big_blind": _AMOUNT,
        "obs_ante": _AMOUNT,
        # What it did
        "action": _TEXT,
        "action_amount": _AMOUNT,
        "action_total": _AMOUNT,
        "action_all_in": pa.bool_(),
        # What it could not know
        "outcome_profit": _AMOUNT,
        "outcome_profit_bb": _AMOUNT,
        "outcome_showdown": pa.bool_(),
        "outcome_board": _TEXT,
        "label_hole_cards": pa.list_(_TEXT),
    },
    metadata={"holdem_arena_decisions_version": str(FORMAT_VERSION)},
)
_HISTORY = SCHEMA.get_field_index("obs_history")

Row = tuple[Any, ...]


def export_decisions(hands: Iterable[tuple[str, Replay]], path: Path) -> int:
    """Write the decisions of `(game number, hand)` pairs, and return how many there were."""
    rows = (row for index, hand in enumerate(hands) for row in _rows(index, *hand))
    written = 0
    with atomic_writer(path) as file, pq.ParquetWriter(file, SCHEMA, compression="zstd") as writer:
        for group in _groups(_batches(rows)):
            writer.write_table(group)
            written += group.num_rows
    return written


def _rows(index: int, game_number: str, played: Replay) -> Iterator[Row]:
    final, moves = played.state, played.state.moves
    hands = [format_cards(cards) or None for cards in final.hands]
    history = [(str(m.round), m.seat, m.kind.value, m.amount) for m in moves]
    table = final.dealer, final.small_blind, final.big_blind, final.ante
    profits, board = played.profits, format_cards(final.board)
    shown_down = final.in_hand if final.went_to_showdown else ()
    places = (place for place, move in enumerate(moves) if move.tried is not None)
    for decision, (place, state) in enumerate(zip(places, played.before, strict=True)):
        move, can_raise = moves[place], state.can_raise
        seat = move.seat
        yield (
            *(index, game_number, decision, played.names[seat]),
            *(
                seat,
                state.position(),
                history[place][0],
                hands[seat],
                board[: 2 * len(state.board)],
            ),
            *(state.pot, state.to_call, state.current_bet, can_raise),
            *((state.min_bet, state.max_bet) if can_raise else (None, None)),
            *(state.stacks, state.bets, state.in_hand, history[:place], *table),
            *(move.kind.value, move.amount, move.total, move.all_in),
            *(profits[seat], profits[seat] / final.big_blind, seat in shown_down, board, hands),
        )


def _batches(rows: Iterable[Row]) -> Iterator[pa.RecordBatch]:
    waiting, weight = [], 0
    for row in rows:
        waiting.append(row)
        weight += 1 + len(row[_HISTORY])
        if weight >= _BATCH_WEIGHT:
            yield pa.record_batch([*zip(*waiting, strict=True)], schema=SCHEMA)
            waiting, weight = [], 0
    if waiting:
        yield pa.record_batch([*zip(*waiting, strict=True)], schema=SCHEMA)


def _groups(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    waiting, size = [], 0
    for batch in batches:
        waiting.append(batch)
        size += batch.nbytes
        if size >= _GROUP_BYTES:
            yield pa.Table.from_batches(waiting)
            waiting, size = [], 0
    if waiting:
        yield pa.Table.from_batches(waiting)
