"""Reads the JSON of a config, within limits, however it was saved."""

import json
from pathlib import Path
from typing import Any

from arena._util.text import decode_text
from arena.errors import InputError

MAX_BYTES = 4_000_000
MAX_DEPTH = 32
_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"


def read_json(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None
    _check_size(len(data))
    return parse_json(decode_text(data))


def parse_json(text: str) -> Any:
    _check_size(len(text))
    if not text.strip():
        raise InputError("it is empty")
    try:
        data = json.loads(text.removeprefix("\ufeff"), object_pairs_hook=_without_repeats)
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"not valid JSON at {place}: {error.msg}") from None
    except InputError:
        raise
    except ValueError:
        raise InputError("it holds a number with too many digits") from None
    check_depth(data)
    return data


def check_depth(data: Any, depth: int = 1) -> None:
    if isinstance(data, dict | list):
        if depth > MAX_DEPTH:
            raise InputError(_TOO_DEEP)
        for child in data.values() if isinstance(data, dict) else data:
            check_depth(child, depth + 1)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"larger than the limit of {MAX_BYTES // 10**6} MB for a config")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise InputError(f'the key "{key:.80}" appears twice')
        found[key] = value
    return found
