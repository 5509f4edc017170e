"""The formats of hand histories: how each is recognised, split into hands, parsed and written."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from arena.errors import InputError, did_you_mean
from arena.histories.acpc import parser as acpc
from arena.histories.finished_hand import FinishedHand
from arena.histories.ohh import parser as ohh
from arena.histories.ohh import splitter as ohh_splitter
from arena.histories.ohh import writer as ohh_writer
from arena.histories.other_formats import holds_hands
from arena.histories.parsed_hand import ParsedHand, UnsupportedHand
from arena.histories.phh import parser as phh
from arena.histories.phh import splitter as phh_splitter
from arena.histories.phh import writer as phh_writer
from arena.histories.pokerstars import parser as pokerstars
from arena.histories.pokerstars import splitter as pokerstars_splitter
from arena.histories.pokerstars import times as pokerstars_times
from arena.histories.pokerstars import writer as pokerstars_writer
from arena.histories.source import MAX_HAND_BYTES, Piece, with_plain_spaces

SNIFFED_BYTES = 1 << 16
PARQUET = "parquet"


class Reading(NamedTuple):
    title: str
    split: Callable[[Iterable[bytes]], Iterator[Piece]]
    parse: Callable[[bytes, acpc.Stakes], ParsedHand]
    # These two are found without parsing.
    game_number: Callable[[bytes], bytes]
    date: Callable[[bytes], str]  # as in HandInfo


class Writing(NamedTuple):
    encode: Callable[[FinishedHand], bytes]
    hand_end: bytes  # ends each hand, and is nowhere else in it


def _first_group(pattern: re.Pattern[bytes]) -> Callable[[bytes], bytes]:
    return lambda text: found[1] if (found := pattern.search(text)) else b""


READERS = {
    "ohh": Reading(
        "Open Hand History",
        ohh_splitter.split_hands,
        lambda text, _: ohh.parse_hand(text),
        _first_group(ohh.GAME_NUMBER),
        ohh.date_of,
    ),
    "phh": Reading(
        "PHH",
        phh_splitter.split_hands,
        lambda text, _: phh.parse_hand(text),
        phh.game_number,
        phh.date_of,
    ),
    "pokerstars": Reading(
        "PokerStars text",
        pokerstars_splitter.split_hands,
        lambda text, _: pokerstars.parse_hand(text),
        pokerstars_splitter.game_number,
        pokerstars_times.date_of,
    ),
    "acpc": Reading(
        "an ACPC log",
        acpc.split_hands,
        acpc.parse_hand,
        _first_group(acpc.GAME_NUMBER),
        lambda text: "",
    ),
}
WRITERS = {
    "ohh": Writing(ohh_writer.encode, b"\n\n"),
    "phh": Writing(phh_writer.encode, phh_writer.HAND_END),
    "pokerstars": Writing(pokerstars_writer.encode, pokerstars_writer.HAND_END),
}
_BY_EXTENSION = {".phh": "phh", ".phhs": "phh", ".txt": "pokerstars", ".parquet": PARQUET}
_OHH_KEY = re.compile(rb'"ohh"(?!\s*[,}\]])', re.IGNORECASE)
_JSON_START = re.compile(rb"(?:\xef\xbb\xbf)?[\s\[]*+\{")
_LINE_START = re.compile(
    rb'(?:\A|[\r\n])(?:\xef\xbb\xbf)?[ \t"]*+(?:'
    rb'(?P<phh>(?:variant|starting_stacks|blinds_or_straddles)"?[ \t]*=)|(?P<acpc>STATE:[0-9]+:)|'
    rb"(?P<pokerstars>" + pokerstars_splitter.FIRST_LINE.pattern + rb"))",
    re.IGNORECASE,
)


def sniff(head: bytes) -> str | None:
    """The format of a text that starts like this.

    PokerStars text also stands for hands that are not read, since its splitter counts those.
    """
    if not _JSON_START.match(head) and (found := _LINE_START.search(with_plain_spaces(head))):
        return found.lastgroup
    if _JSON_START.match(head):
        return "ohh" if _OHH_KEY.search(head) else None
    if _OHH_KEY.search(head):
        return "ohh"
    return "pokerstars" if holds_hands(with_plain_spaces(head)) else None


def format_to_write(name: str, given: str | None, parquet: bool = False) -> str:
    """The format that was asked for, or else that of the file's extension, or else OHH."""
    valid = [*WRITERS, PARQUET] if parquet else [*WRITERS]
    if given is not None:
        if (chosen := str(given).lower().replace("phhs", "phh")) not in valid:
            raise InputError(f'unknown format "{given!s:.40}": {did_you_mean(chosen, valid)}')
        return chosen
    extension = "." + name.lower().removesuffix(".gz").rpartition(".")[2] if "." in name else ""
    if (chosen := _BY_EXTENSION.get(extension, "ohh")) not in valid:
        raise InputError(
            f"{name}: this writes histories; `arena hands export` makes Parquet of them"
        )
    return chosen


def encode(hand: FinishedHand, format: str) -> bytes:
    """Raises UnsupportedHand for a hand that no reader here would take."""
    text = WRITERS[format].encode(hand)
    if len(text) > MAX_HAND_BYTES - 100:  # room for the name of a PHH table
        raise UnsupportedHand(f"a text of more than {MAX_HAND_BYTES >> 20} MB")
    return text
