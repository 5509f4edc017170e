"""Reads the JSON of a config, within limits, however it was saved."""

import json
import re
from pathlib import Path
from typing import Any

from arena._util.text import decode_text
from arena.errors import InputError

MAX_BYTES = 4_000_000
MAX_DEPTH = 32
_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
_SLIPS = {
    r"//|/\*|#": "JSON has no comments; remove this one",
    r",\s*[\]}]": "JSON allows no trailing comma; remove it",
    "['\u2018\u2019\u201c\u201d\u201e]": 'JSON takes only straight double quotes (")',
    "```": "a Markdown code fence; remove it at both ends",
    r"(True|False|None|TRUE|FALSE)\b": "JSON writes true, false and null",
    r"-?\.\d": "JSON needs a digit before the point, as in 0.5",
    "[\u00a0\u200b\u202f\ufeff]": "a non-breaking or invisible space; type it again",
}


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
        raise InputError(_explain(error)) from None
    except InputError:
        raise
    except ValueError:
        raise InputError("it holds a number with too many digits") from None
    check_depth(data)
    return data


def _explain(error: json.JSONDecodeError) -> str:
    text, position = error.doc, error.pos
    before = text[:position].rstrip()
    if before.endswith(",") and text.startswith(("]", "}"), position):
        position = len(before) - 1
    causes = (cause for slip, cause in _SLIPS.items() if re.compile(slip).match(text, position))
    found = json.JSONDecodeError(next(causes, error.msg), text, position)
    return f"not valid JSON at line {found.lineno}, column {found.colno}: {found.msg}"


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
