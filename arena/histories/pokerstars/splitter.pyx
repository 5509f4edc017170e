"""Finds the text of each hand in a stream of PokerStars text, under any site's name.

Hands in other formats and languages are found too, so that they can be counted as unread.
"""

from arena.histories.lines cimport PieceBuilder

import re

from arena.histories.lines import lines_of
from arena.histories.other_formats import starts_a_hand
from arena.histories.parsed_hand import UNREAD
from arena.histories.source import with_plain_spaces

FIRST_LINE = re.compile(
    rb"(?:PokerStars(?: {1,3}[A-Za-z]+){0,3}|Poker) {1,3}(?:Hand|Game) {1,3}#(\w{1,40}): ",
    re.IGNORECASE,
)
_GAME_NUMBER = re.compile(rb"(?:Hand|Game) {0,3}# {0,3}([\w-]{1,40}) {0,3}: ", re.IGNORECASE)
_OTHER_BRAND = re.compile(
    rb"(?:[\w.&'!()\x80-\xff-]{1,30} {1,3}){0,5}"
    + _GAME_NUMBER.pattern
    + rb".*[0-9] {0,3}/ {0,3}\S{0,4} {0,3}[0-9]",
    re.IGNORECASE,
)
_TABLE = re.compile(rb"\s*Table +(?:ID +)?'.*is +the +button\s*")
_DATE = re.compile(rb"[0-9]{4}/[0-9]{1,2}/[0-9]{1,2}")
_BOM = b"\xef\xbb\xbf"
_PADDING = b' \t"' + _BOM
_HEADING_LINES = 4  # some formats name a hand on several of its first lines


def game_number(text):
    return found[1] if (found := _GAME_NUMBER.search(with_plain_spaces(text))) else b""


cdef inline bint is_part_of_summary(bytes line) except -1:
    return line.startswith((b"Seat ", b"Total pot ", b"Board [", b"\n", b"\r"))


def split_hands(blocks):
    """Text before the first hand and after a summary, as in an e-mail, is passed over."""
    cdef PieceBuilder builder = PieceBuilder()
    cdef bytes line, plain
    cdef bint in_hand = False, has_table = False
    cdef bint in_play = False  # between a table's line and the summary
    problem = None
    lines_in_hand = 0
    for line in lines_of(blocks):
        if c"#" not in line and (in_play or (has_table and is_part_of_summary(line))):
            if c"*" in line and line.find(b"SUMMARY") >= 0 and line.find(b"***") >= 0:
                in_play = False
            builder.add(line)
            continue
        plain = with_plain_spaces(line)
        start, new_problem = _start_of_hand(plain), None
        is_table = start is None and c"#" in line and _TABLE.fullmatch(plain) is not None
        if is_table and (has_table or not in_hand):
            start, new_problem = 0, "the hand's first line is missing or damaged"
        elif start is None and not (is_table or plain.startswith(b"Seat ")):
            is_heading = in_hand and not has_table and lines_in_hand < _HEADING_LINES
            if not is_heading and starts_a_hand(plain, is_sure=in_play):
                start, new_problem = 0, UNREAD
        if start is not None:
            builder.add(line[:start])
            piece, line = builder.take(problem), line[start:]
            if in_hand:
                yield piece
            in_hand, in_play, has_table = True, False, False
            problem, lines_in_hand = new_problem, 0
        if is_table:
            in_play = has_table = True
        if not line.isspace():
            lines_in_hand += 1
        builder.add(line)
    if in_hand:
        yield builder.take(problem)


cdef object _start_of_hand(bytes line):
    """Where the first line of a hand starts in this line, if it does."""
    if c"#" not in line or line.startswith(b"Table '"):
        return None
    if found := FIRST_LINE.search(line):
        before = line[:found.start()]
        if not before.strip(_PADDING):
            return found.start()
        # Files that were joined without a line ending. Chat may quote a first line, but not so.
        is_joined = (
            before.endswith(_BOM) or before.startswith(b"Seat ") or b"PokerStars" in found[0]
        )
        if is_joined and b' said, "' not in before and _DATE.search(line, found.end()):
            return found.start()
    padding = len(line) - len(line.lstrip(_PADDING))
    return padding if _OTHER_BRAND.match(line, padding, padding + 400) else None
