"""Finds the text of each hand in a stream of PokerStars or GGPoker text."""

import re
from collections.abc import Iterable, Iterator

from arena.histories.source import Piece, PieceBuilder, lines_of

FIRST_LINE = re.compile(
    rb"(?:PokerStars(?: [A-Za-z]+){0,3}|Poker) (?:Hand|Game) #(\w{1,40}): ", re.IGNORECASE
)
_TABLE = re.compile(rb"\s*Table '.*is the button\s*")
_DATE = re.compile(rb"[0-9]{4}/[0-9]{1,2}/[0-9]{1,2}")
_PADDING = b' \t"\xef\xbb\xbf'


def split_hands(blocks: Iterable[bytes]) -> Iterator[Piece]:
    """Text before the first hand and after a summary, as in an e-mail, is passed over."""
    builder, in_hand, has_table = PieceBuilder(), False, False
    problem = None
    for line in lines_of(blocks):
        if b"#" in line:
            start = _start_of_hand(line)
            is_table = start is None and bool(_TABLE.fullmatch(line))
            if start is not None or (is_table and (has_table or not in_hand)):
                builder.add(line[: start or 0])
                piece, line = builder.take(problem), line[start or 0 :]
                if in_hand:
                    yield piece
                in_hand, has_table = True, False
                problem = "the hand's first line is missing or damaged" if is_table else None
            has_table |= is_table
        builder.add(line)
    if in_hand:
        yield builder.take(problem)


def _start_of_hand(line: bytes) -> int | None:
    if not (found := FIRST_LINE.search(line)):
        return None
    before = line[: found.start()]
    # Files that were joined without a line ending. Chat may quote a first line, but not so.
    is_joined = before.endswith(b"\xef\xbb\xbf") or before.startswith(b"Seat ")
    if is_joined and b' said, "' not in before and _DATE.search(line, found.end()):
        return found.start()
    return None if before.strip(_PADDING) else found.start()
