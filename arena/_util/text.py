"""Bytes to text: UTF-8, UTF-16, UTF-32 or Windows-1252, with or without a BOM."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain
from json import detect_encoding

from arena.errors import InputError


def decode_text(data: bytes) -> str:
    """The text of a whole file or message, without its BOM."""
    from charset_normalizer import from_bytes

    # The library scores prose, which players' names are not. With a sample of one byte, it takes
    # the first of the two encodings that decodes all of the data.
    encodings = [detect_encoding(data).removesuffix("-sig"), "cp1252"]
    match = from_bytes(data, steps=1, chunk_size=1, threshold=2, cp_isolation=encodings).best()
    if match is None:
        raise InputError("not readable as text; save it as UTF-8")
    return str(match)


def without_surrogates(text: str) -> str:
    """With "?" for what UTF-8 cannot encode, such as the stray bytes of a file's name."""
    return text.encode(errors="replace").decode()


def narrow_blocks(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """A stream in which ASCII has its usual bytes: UTF-16 and UTF-32 are recoded as UTF-8.

    Split it into records, and pass each to `decode_text`.
    """
    rest, head = iter(blocks), b""
    while len(head) < len(codecs.BOM_UTF32) and (block := next(rest, None)) is not None:
        head += block
    encoding, whole = detect_encoding(head), chain([head], rest)
    if encoding.startswith("utf-8"):
        return whole
    return (text.encode() for text in codecs.iterdecode(whole, encoding, "replace"))
