"""Messages about misspelt keys, and fields of the wrong type."""

import difflib
import re
from functools import lru_cache
from typing import Any

import msgspec

from arena.histories.parsed_hand import InvalidHand

_MISSING = re.compile(r"Object missing required field `(\w+)`")


def check_spelling(key: str, missing: tuple[str, ...]) -> None:
    """An unknown key means nothing, unless it is nearly one of the fields that are missing."""
    if meant := _nearest(key[:100].lower(), missing):
        raise InvalidHand(f'unknown key "{key:.80}": did you mean "{meant}"?')


@lru_cache(maxsize=1024)
def _nearest(key: str, fields: tuple[str, ...]) -> str | None:
    return next(iter(difflib.get_close_matches(key, fields, 1, 0.8)), None)


def explain(error: msgspec.ValidationError, document: Any) -> str:
    cause, _, path = str(error).partition(" - at `$")
    place, value = path.rstrip("`").lstrip("."), document
    for key, index in re.findall(r"\.(\w+)|\[(\d+)\]", path):
        value = value[key or int(index)]
    if not (missing := _MISSING.fullmatch(cause)):
        expected = cause.partition(", got")[0].replace("`", "").lower()
        return f"{place or 'the hand'}: {expected}, not {value!r:.60}"
    name = f"{place}.{missing[1]}".lstrip(".")
    keys = {key[:100].lower(): key for key in [*value][:100]}
    for near in difflib.get_close_matches(missing[1], keys, 1, 0.65):
        return f'{name} is missing: did you mean "{missing[1]}" by the key "{keys[near]:.80}"?'
    return f"{name} is missing"
