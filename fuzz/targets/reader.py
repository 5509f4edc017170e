"""Bytes as a history file: each hand is replayed or refused with a cause, and nothing else."""

import io
from contextlib import suppress
from itertools import islice

from arena import InputError, assert_valid_hand_history
from arena._util.text import narrow_blocks
from arena.game.spots import spot_lines
from arena.histories.acpc.parser import Stakes
from arena.histories.convert import Conversion
from arena.histories.formats import READERS, WRITERS, sniff
from arena.histories.reader import Entry
from arena.histories.source import Blocks
from arena.histories.summary import LeftOut, replay_entry
from arena.histories.tasks import rows_that_fit
from arena.histories.text import hand_lines, in_full
from arena.stats.ledger_builder import LedgerBuilder

MAX_UNPACKED = 100_000


def check(data, format="ohh"):
    text = next(filter(None, Blocks(io.BytesIO(data))), b"") if data[:1] == b"\x1f" else data
    text = b"".join(narrow_blocks([text[:MAX_UNPACKED]]))
    split = READERS[format].split
    pieces = list(split([text]))
    in_blocks = split(text[start : start + 97] for start in range(0, len(text), 97))
    assert pieces == list(in_blocks), "the result depends on where the blocks end"
    for piece in islice(pieces, 4):
        entry = Entry("fuzz", format, piece, Stakes())
        with suppress(InputError):
            hand_lines(entry.parse())
        if isinstance(hand := replay_entry(entry), LeftOut):
            continue
        if sniff(piece.text) == format:
            assert_valid_hand_history(piece.text)
        hand_lines(in_full(hand), spot_lines(hand.state))
        LedgerBuilder().add(hand.state, hand.names, hand.withheld)
        rows_that_fit([hand])
        for other in WRITERS:
            Conversion(other)([hand])
