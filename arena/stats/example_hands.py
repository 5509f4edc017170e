"""An example hand as bytes: a line of JSON that says whose hand it was, then its final state.

The line is a list: the hand's id, its agents, what was withheld, its source, and then each note.
"""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from arena._util.json_bytes import compact_json
from arena._util.text import without_surrogates
from arena.game.state import GameState
from arena.simulation.notes import Notes

MAX_TEXT = 40


class Source(NamedTuple):
    """What a hand history says of a hand, apart from its play."""

    label: str
    currency: str  # an ISO code, or "" for chips
    rake: Sequence[float] | None  # by seat, the part of `withheld` that was rake
    is_averaged: bool = False  # the rest of `withheld` is from paying an all-in its mean


class ExampleHand(NamedTuple):
    state: GameState
    hand_id: int
    agents: Sequence[int]  # by seat
    withheld: Sequence[float] | None  # by seat, what a history paid less than the rules award
    source: Source | None
    notes: Notes


def pack_example(
    state: GameState,
    hand_id: int,
    agents: Sequence[int],
    withheld: Sequence[float] | None = None,
    source: Source | None = None,
    notes: Notes | None = None,
) -> bytes:
    told = source and [
        _bounded(source.label),
        _bounded(source.currency),
        source.rake,
        source.is_averaged,
    ]
    header = [hand_id, agents, withheld, told]
    if notes:
        header += notes.items()
    return compact_json(header) + b"\n" + state.to_bytes()


def _bounded(text: str) -> str:
    return without_surrogates(text[:MAX_TEXT])


def unpack_example(packed: bytes) -> ExampleHand:
    header, _, state = packed.partition(b"\n")
    hand_id, agents, withheld, source, *notes = msgspec.json.decode(header)
    return ExampleHand(
        GameState.from_bytes(state),
        hand_id,
        agents,
        withheld,
        source and Source(*source),
        dict(notes),
    )
