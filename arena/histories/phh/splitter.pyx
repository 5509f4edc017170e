"""Finds the text of each hand in a stream of PHH: the whole of it, or each top-level table."""

from arena.histories.lines cimport PieceBuilder

import re

from arena.histories.lines import lines_of

_BOM = rb"(?:\xef\xbb\xbf)?+"
# A table whose name has a dot or starts with an underscore is part of a hand.
_TABLE = re.compile(
    _BOM
    + rb"""[ \t]*\[[ \t]*(?:([A-Za-z0-9-][\w-]*)|"([^"\r\n]*)"|'([^'\r\n]*)')[ \t]*\]\s*(?:#|$)"""
)
_KEY = re.compile(_BOM + rb"[ \t]*([^\s#=]+)")
_TOKEN = re.compile(rb"""'''|\"\"\"|'[^']*+'|"(?:[^"\\]|\\.)*+"|#|['"]""")


cdef bytes first_word(bytes line):
    """A line's key, or the start of its table's name. None for a blank line or a comment."""
    cdef Py_ssize_t end = 0
    while end < len(line) and (c"a" <= line[end] <= c"z" or line[end] == c"_"):
        end += 1
    if 0 < end < len(line) and line[end] == c" ":  # nearly every line, without a pattern
        return line[:end]
    return found[1] if (found := _KEY.match(line)) else None


cdef bint has_triple_quotes(bytes line) except -1:
    cdef unsigned char byte, last = 0, before_last = 0
    for byte in line:
        if byte in b"'\"" and byte == last == before_last:
            return True
        before_last, last = last, byte
    return False


def split_hands(blocks):
    """Files of one hand each that were joined are parted where their first key comes again."""
    cdef PieceBuilder builder = PieceBuilder()
    cdef bytes line, word, first_key = None, quotes = b""
    for line in lines_of(blocks):
        if not quotes and line.startswith(b"```"):  # the code fence of a chat or a README
            line = b"#" + line[1:]
        if not quotes and (word := first_word(line)):
            is_table = word.startswith(b"[") and _TABLE.match(line)
            if first_key is not None and (word == first_key or is_table):
                yield builder.take()
                first_key = None
            first_key = first_key or word
        builder.add(line)
        if has_triple_quotes(line):
            quotes = _open_quotes(line, quotes)
    if first_key is not None:
        yield builder.take()


def table_name(text):
    """The name of the table that holds this hand, if one does."""
    found = next(filter(None, map(_TABLE.match, text[:2000].splitlines())), None)
    return (found[1] or found[2] or found[3] or b"")[:100] if found else b""


def _open_quotes(line, quotes):
    """The quotes of the multi-line string that is open after this line, if any."""
    at = 0
    while True:
        if quotes:
            if (end := line.find(quotes, at)) < 0:
                return quotes
            at = end + 3
            while line[at:at + 1] == quotes[:1]:
                at += 1
        token = _TOKEN.search(line, at)
        if not token or len(token[0]) == 1:
            return b""
        at, quotes = token.end(), token[0] if token[0] in (b"'''", b'"""') else b""
