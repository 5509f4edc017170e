"""Hands as a Parquet table with one row per decision. It needs the extra `parquet`."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import pairwise
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from arena._util.outputs import Output
from arena.cards.card import DECK
from arena.game.records import POSITIONS, Kind, Round
from arena.histories.decision_rows import Rows

FORMAT_VERSION = 1
_BATCH_MOVES = 1 << 18  # in the histories of the rows that are built at once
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
_ROUNDS, _KINDS = (pa.array(map(str, values)) for values in (Round, Kind))
_POSITIONS = pa.array(POSITIONS)
_LETTERS = np.array([*map(str, DECK)], "S2")
_PAIRS = pa.array([f"{one}{other}" for one in DECK for other in DECK] + [None])


class ParquetFile:
    """The file appears when the block ends without an error."""

    def __init__(self, output: Output) -> None:
        self.hands = self.rows = 0
        self._waiting: list[pa.RecordBatch] = []
        self._waiting_bytes = 0
        with ExitStack() as stack:
            file = stack.enter_context(output.open())
            self._writer = stack.enter_context(pq.ParquetWriter(file, SCHEMA, compression="zstd"))
            self._open = stack.pop_all()

    def write(self, rows: Rows) -> None:
        for batch in _batches(rows, self.hands):
            self._waiting.append(batch)
            self._waiting_bytes += batch.get_total_buffer_size()
            if self._waiting_bytes >= _GROUP_BYTES:
                self._flush()
        self.hands += len(rows.hands)
        self.rows += len(rows.decisions)

    def _flush(self) -> None:
        waiting, self._waiting, self._waiting_bytes = self._waiting, [], 0
        try:
            if waiting:
                self._writer.write_table(pa.Table.from_batches(waiting))
        except OSError:
            with self._open:  # discards the file, and words the error
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: Any) -> None:
        if exception[0] is None:
            self._flush()
        self._open.__exit__(*exception)


def _batches(rows: Rows, first_hand: int) -> Iterator[pa.RecordBatch]:
    decisions = rows.decisions
    earlier = decisions["move"] - rows.hands["first_move"][decisions["hand"]]
    cuts = np.flatnonzero(np.diff(np.cumsum(earlier) // _BATCH_MOVES)) + 1
    for start, end in pairwise([0, *cuts, len(decisions)] if len(decisions) else []):
        columns = _columns(rows, decisions[start:end], first_hand)
        yield pa.record_batch([columns[name] for name in SCHEMA.names], schema=SCHEMA)


def _columns(rows: Rows, decisions: NDArray[Any], first_hand: int) -> dict[str, Any]:
    seats, moves, views = rows.seats, rows.moves, rows.views
    hand, move = rows.hands.take(decisions["hand"]), moves.take(decisions["move"])
    actor = hand["first_seat"] + move["seat"]
    profit, cannot_raise = seats["profit"][actor], decisions["can_raise"] == 0
    pair = seats["first_card"].astype(np.int32) * len(DECK) + seats["second_card"]
    hole_cards = _PAIRS.take(np.minimum(pair, len(_PAIRS) - 1))
    offsets, viewed = _ranges(decisions["first_view"], hand["seats"])
    in_hand = views["in_hand"][viewed] != 0
    history = pa.StructArray.from_arrays(
        [_ROUNDS.take(moves["round"]), moves["seat"], _KINDS.take(moves["kind"]), moves["amount"]],
        fields=list(_MOVE),
    )
    return {
        "hand": decisions["hand"].astype(np.int64) + first_hand,
        "game_number": pa.array(rows.numbers, _TEXT).take(decisions["hand"]),
        "decision": decisions["number"],
        "player": pa.array(rows.names, _TEXT).take(actor),
        "obs_seat": move["seat"],
        "obs_position": _POSITIONS.take(decisions["position"]),
        "obs_street": _ROUNDS.take(move["round"]),
        "obs_hole_cards": hole_cards.take(actor),
        "obs_board": _boards(hand["board"], decisions["board_size"]),
        "obs_pot": decisions["pot"],
        "obs_to_call": decisions["to_call"],
        "obs_current_bet": decisions["current_bet"],
        "obs_can_raise": ~cannot_raise,
        "obs_min_bet": pa.array(decisions["min_bet"], mask=cannot_raise),
        "obs_max_bet": pa.array(decisions["max_bet"], mask=cannot_raise),
        "obs_stacks": pa.ListArray.from_arrays(offsets, views["stack"][viewed]),
        "obs_bets": pa.ListArray.from_arrays(offsets, views["bet"][viewed]),
        "obs_in_hand": pa.ListArray.from_arrays(
            _offsets(in_hand)[offsets], views["seat"][viewed[in_hand]]
        ),
        "obs_history": _lists(history, hand["first_move"], decisions["move"] - hand["first_move"]),
        "obs_dealer": hand["dealer"],
        "obs_small_blind": hand["small_blind"],
        "obs_big_blind": hand["big_blind"],
        "obs_ante": hand["ante"],
        "action": _KINDS.take(move["kind"]),
        "action_amount": move["amount"],
        "action_total": move["total"],
        "action_all_in": move["all_in"] != 0,
        "outcome_profit": profit,
        "outcome_profit_bb": profit / hand["big_blind"],
        "outcome_showdown": seats["showdown"][actor] != 0,
        "outcome_board": _boards(hand["board"], hand["board_size"]),
        "label_hole_cards": _lists(hole_cards, hand["first_seat"], hand["seats"]),
    }


def _offsets(lengths: NDArray[Any]) -> NDArray[np.int32]:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int32)]).astype(np.int32)


def _ranges(starts: NDArray[Any], lengths: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Where each range begins in the second array, which holds all of their indices."""
    offsets = _offsets(lengths)
    return offsets, np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


def _lists(values: pa.Array, starts: NDArray[Any], lengths: NDArray[Any]) -> pa.ListArray:
    offsets, indices = _ranges(starts, lengths)
    return pa.ListArray.from_arrays(offsets, values.take(indices))


def _boards(boards: NDArray[Any], sizes: NDArray[Any]) -> pa.StringArray:
    cards = np.ascontiguousarray(boards).view(np.uint8).reshape(-1, 8)
    letters = _LETTERS[cards[np.arange(8) < sizes[:, None]]].tobytes()
    offsets = pa.py_buffer(2 * _offsets(sizes))
    return pa.StringArray.from_buffers(len(sizes), offsets, pa.py_buffer(letters))
