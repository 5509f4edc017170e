"""Bytes as a history file: each hand is replayed or refused with a cause, and nothing else."""

import io
from contextlib import suppress

from arena import InputError, assert_valid_hand_history
from arena._util.text import narrow_blocks
from arena.histories.ohh.source import Blocks, split_hands
from arena.histories.ohh.writer import encode_hand
from arena.histories.reader import Entry
from arena.histories.replay import replay
from arena.histories.text import hand_lines
from arena.stats.ledger_builder import LedgerBuilder

MAX_UNPACKED = 100_000


def check(data):
    text = next(filter(None, Blocks(io.BytesIO(data))), b"") if data[:1] == b"\x1f" else data
    text = b"".join(narrow_blocks([text[:MAX_UNPACKED]]))
    pieces = list(split_hands([text]))
    in_blocks = split_hands(text[start : start + 97] for start in range(0, len(text), 97))
    assert pieces == list(in_blocks), "the result depends on where the blocks end"
    for piece in pieces[:4]:
        with suppress(InputError):
            hand_lines(Entry("fuzz", piece).record())
        try:
            played = replay(Entry("fuzz", piece).record())
        except InputError:
            continue
        assert_valid_hand_history(piece.text)
        assert len(played.before) == len(played.state.actions)
        encode_hand(played.state, played.names, 1)
        LedgerBuilder().add(played.state, played.names, played.rake)
