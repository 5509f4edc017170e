"""The format cannot quote, so what could pass for its own text is percent-encoded in a name."""

import re
from functools import lru_cache
from urllib.parse import unquote

_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]|^\s|\s\Z|%(?=[0-9A-F]{2})|:(?=\s|\Z)|\*(?=\*\*)"
    r"|(?:(?<=Seat)|(?<=Dealt)|(?<=Table)|(?<=Total)|(?<=Board)|(?<=Uncalled)|(?<=PokerStars)"
    r"|(?<=Cash)|(?<=Hand))\s(?=[0-9'#\[]|to\b|pot\b|bet\b|Drop\b|cancelled|was run|Hand|Game|Zoom)"
    r"|(?<=^PokerStars)\s|#(?=\w+(?::| is the button))|\[(?=[2-9TJQKA][cdhs][ \]])"
    r"|\s(?=(?:collected|cashed out|said,|in chips|wins the|finished the)(?!\w))"
    r"|(?<=^collected)\s",
    re.IGNORECASE,
)


@lru_cache(maxsize=4096)
def escape(name: str) -> str:
    def encoded(found: re.Match[str]) -> str:
        return "".join(f"%{byte:02X}" for byte in found[0].encode())

    return _UNSAFE.sub(encoded, name) or "%"


def unescape(written: str) -> str:
    """A site's own name that only looks encoded stays as it is."""
    if "%" in written and escape(name := unquote(written)) == written:
        return name
    return written
