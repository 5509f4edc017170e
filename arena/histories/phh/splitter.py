"""Finds the text of each hand in a stream of PHH: the whole of it, or each top-level table."""

import re
from collections.abc import Iterable, Iterator

from arena.histories.source import Piece, PieceBuilder, lines_of

_BOM = rb"(?:\xef\xbb\xbf)?+"
# A table whose name has a dot or starts with an underscore is part of a hand.
_TABLE = re.compile(
    _BOM
    + rb"""[ \t]*\[[ \t]*(?:([A-Za-z0-9-][\w-]*)|"([^"\r\n]*)"|'([^'\r\n]*)')[ \t]*\]\s*(?:#|$)"""
)
_KEY = re.compile(_BOM + rb"[ \t]*([^\s#=]+)")
_TOKEN = re.compile(rb"""'''|\"\"\"|'[^']*+'|"(?:[^"\\]|\\.)*+"|#|['"]""")


def split_hands(blocks: Iterable[bytes]) -> Iterator[Piece]:
    """Files of one hand each that were joined are parted where their first key comes again."""
    builder, quotes = PieceBuilder(), b""
    first_key: bytes | None = None
    for line in lines_of(blocks):
        if not quotes and line.startswith(b"```"):  # the code fence of a chat or a README
            line = b"#" + line[1:]
        if not quotes and (key := _KEY.match(line)):
            if first_key is not None and (key[1] == first_key or _TABLE.match(line)):
                yield builder.take()
                first_key = None
            first_key = first_key or key[1]
        builder.add(line)
        if b"'''" in line or b'"""' in line:
            quotes = _open_quotes(line, quotes)
    if first_key is not None:
        yield builder.take()


def table_name(text: bytes) -> bytes:
    """The name of the table that holds this hand, if one does."""
    found = next(filter(None, map(_TABLE.match, text[:2000].splitlines())), None)
    return (found[1] or found[2] or found[3] or b"")[:100] if found else b""


def _open_quotes(line: bytes, quotes: bytes) -> bytes:
    """The quotes of the multi-line string that is open after this line, if any."""
    at = 0
    while True:
        if quotes:
            if (end := line.find(quotes, at)) < 0:
                return quotes
            at = end + 3
            while line[at : at + 1] == quotes[:1]:
                at += 1
        token = _TOKEN.search(line, at)
        if not token or len(token[0]) == 1:
            return b""
        at, quotes = token.end(), token[0] if token[0] in (b"'''", b'"""') else b""
