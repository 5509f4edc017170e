"""Bytes to text: UTF-8, UTF-16, UTF-32 or Windows-1252, with or without a BOM."""

import codecs
from collections.abc import Iterable, Iterator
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


def narrow_blocks(head: bytes, blocks: Iterable[bytes]) -> Iterator[bytes]:
    """A stream that starts with `head`, recoded as UTF-8 if it is UTF-16 or UTF-32.

    ASCII then has its usual bytes. Split it into records, and pass each to `decode_text`.
    """
    encoding = detect_encoding(head)
    if encoding.startswith("utf-8"):
        return iter(blocks)
    return (text.encode() for text in codecs.iterdecode(blocks, encoding, "replace"))
