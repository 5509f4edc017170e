"""Numbers and switches as people pass them to a function or type them on the command line."""

import re
from contextlib import suppress
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

from arena.errors import InputError, InputTypeError

MAX_SEED = 2**64 - 1

_COUNT = re.compile(r"([+-]?)(\d[\d,.]*|\.\d+)(?:e([+-]?\d{1,2})|([km]))?")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:,\d{3})+|(?:\.\d{3}){2,})")
_SPACERS = re.compile(r"(?<=\d)(?:_(?=\d)|[\s'](?=\d{3}(?!\d)|[km]))")
_EXPONENTS = {"k": 3, "m": 6, None: 0}


def real_number(name: str, value: Any) -> float:
    """A plain int or float for any real number, NumPy's and Decimal included. NaN passes."""
    if type(value) in (int, float):
        plain: float = value
        return plain
    if getattr(value, "ndim", None) == 0:  # a NumPy scalar, or an array that holds one
        value = value.item()
    if isinstance(value, Real | Decimal) and not isinstance(value, bool):
        with suppress(ValueError, OverflowError):
            return int(value) if isinstance(value, Integral) else float(value)
    raise InputTypeError(f"{name} must be a number, not {value!r:.60}")


def whole_number(name: str, value: Any, least: int | None = None, most: int | None = None) -> int:
    """A plain int for any number that is whole and within the limits."""
    error: type[InputError] = InputTypeError
    with suppress(InputTypeError):
        if abs(real_number(name, value)) < 1e100 and int(value) == value:
            if _is_within(int(value), least, most):
                return int(value)
            error = InputError
    raise error(f"{name} must be a whole number{_limits(least, most)}, not {value!r:.60}")


def switch(flag: str, value: Any) -> bool:
    """Refuses what is true only by accident, such as "no"."""
    if value not in (True, False, None):
        raise InputTypeError(f"{flag} must be True or False, not {value!r:.60}")
    return bool(value)


def parse_count(text: str, least: int | None = None, most: int | None = None) -> int:
    """Read a count such as 5000, 5,000, 5k, 2.5M or 1e6."""
    wrong = InputError(f'"{text:.60}" is not a whole number such as 5000, 5,000, 5k or 1e6')
    found = _COUNT.fullmatch(_SPACERS.sub("", text.strip().lower()))
    if not found or len(text) > 100:
        raise wrong
    sign, digits, exponent, suffix = found.groups()
    scaled = bool(exponent or suffix)
    if _GROUPED.fullmatch(digits) and not (scaled and digits.count(",") == 1):
        digits = digits.replace(",", "").replace(".", "")
    elif "," in digits or (re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", digits) and not scaled):
        mark = "comma" if "," in digits else "point"
        raise InputError(
            f'"{text}" is ambiguous: its {mark} could mark decimals or thousands; '
            "write the number with digits only"
        )
    elif digits.count(".") > 1:
        raise wrong
    value = Decimal(f"{sign}{digits}e{exponent or _EXPONENTS[suffix]}")
    if value != int(value):
        raise wrong
    if not _is_within(int(value), least, most):
        raise InputError(f"{text} is not a whole number{_limits(least, most)}")
    return int(value)


def _is_within(number: int, least: int | None, most: int | None) -> bool:
    return (least is None or number >= least) and (most is None or number <= most)


def _limits(least: int | None, most: int | None) -> str:
    if least is None:
        return "" if most is None else f" up to {most:,}"
    if most is None:
        return f" from {least:,}"
    return f" from {least:,} to {most:,}"
