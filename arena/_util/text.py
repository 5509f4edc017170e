"""Bytes to text: UTF-8, UTF-16, UTF-32 or Windows-1252, with or without a BOM."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from arena.errors import InputError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_SAMPLE_BYTES = 64


def _best_match(data: bytes) -> "CharsetMatch | None":
    from charset_normalizer import from_bytes

    # The library scores prose. Players' names are not prose, so the threshold is set to rule out
    # only text that is full of zero bytes, and the two common encodings win whenever they fit.
    matches = from_bytes(
        data, 1, _SAMPLE_BYTES, threshold=2, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    return min(matches, key=lambda match: min(_ENCODINGS.index(match.encoding), 2), default=None)


def decode_text(data: bytes) -> str:
    """The text of a whole file or message, without its BOM."""
    if (match := _best_match(data)) is None:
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
    while len(head) < _SAMPLE_BYTES and (block := next(rest, None)) is not None:
        head += block
    # Only ASCII and the bytes of a wide BOM, since the sample may end in the middle of a character.
    sample = bytes(byte if byte >= 0xFE else min(byte, ord("z")) for byte in head[:4])
    sample += bytes(min(byte, ord("z")) for byte in head[4:_SAMPLE_BYTES])
    match, whole = _best_match(sample), chain([head], rest)
    if match is None or match.encoding in ("utf_8", "cp1252"):
        return whole
    return (text.encode() for text in codecs.iterdecode(whole, match.encoding, "replace"))
