"""Values as JSON in UTF-8."""

from typing import Any

import msgspec


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays, and subclasses of the simple types."""
    if hasattr(value, "tolist"):
        return value.tolist()
    for simple in (int, float, str):
        if isinstance(value, simple):
            return simple(value)
    raise TypeError(f"a {type(value).__name__} cannot be written as JSON")


_encoder = msgspec.json.Encoder(enc_hook=_plain)


def compact_json(value: object) -> bytes:
    """On one line. A number that is not finite becomes null."""
    return _encoder.encode(value)


def indented_json(value: object) -> bytes:
    return msgspec.json.format(compact_json(value), indent=2)
