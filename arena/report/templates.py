"""The HTML templates, and the scripts and styles that they put inline."""

import math
import re
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

import jinja2
from markupsafe import Markup

from arena.display.console import as_text, counted

KEPT_ENDING = 12  # characters of a text that is shortened
LONGEST_UNBROKEN = 15  # characters of a name, which fit on any phone
_WORD_START = re.compile(r"(?<=[_/])(?=[^\W_])|(?<=[a-z])(?=[A-Z])")


def template(name: str, *packages: str) -> jinja2.Template:
    """A template in the packages' assets, which may also use those of the report."""
    folders = [files(each) / "assets" for each in (*packages, "arena.report")]

    def asset(name: str) -> str:
        found = next(folder / name for folder in folders if (folder / name).is_file())
        return found.read_text(encoding="utf-8")

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(asset),
        autoescape=True,
        optimized=False,  # each template is used once
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["asset"] = asset
    environment.filters.update(
        short=short,
        breakable=_breakable,
        overlapping=_overlapping,
        along=_along,
        heat=_heat,
        figure=_figure,
        signed=lambda value: _figure(value, "+"),
        brief=lambda value: _figure(value, "+", most_digits=2),
        count="{:,}".format,
        counted=counted,
        lines=lambda text: as_text(text, keep="\n"),
    )
    return environment.get_template(name)


def short(text: object, limit: int = 80) -> str:
    """Users' text, bounded. A long one loses its middle, since names often differ at the end."""
    shown = as_text(str(text))
    if len(shown) <= limit:
        return shown
    ending = f"…{shown[-KEPT_ENDING:]}"
    return shown[: limit - len(ending)] + ending


def _breakable(name: object) -> Markup:
    """A name that, if it has to wrap, does so between its words."""
    text = short(name)
    words = _WORD_START.split(text) if len(text) > LONGEST_UNBROKEN else [text]
    return Markup("<wbr>").join(words)


def _overlapping(line: Any, field: Sequence[Any]) -> list[Any]:
    """The lines whose intervals overlap this one's. `not_separated_from` has only the nearest."""
    if not (line.ranked and line.interval):
        return []
    low, high = line.interval
    rivals = [other for other in field if other is not line and other.ranked and other.interval]
    return [other for other in rivals if other.interval[0] <= high and low <= other.interval[1]]


def _along(value: float, axis: tuple[float, float]) -> str:
    """How far a value lies along an axis, which is given by its start and its length."""
    start, length = axis
    return f"{min(max((value - start) / length, 0), 1):.2%}"


def _heat(value: float, top: float) -> float:
    """The strength of a cell's colour, from 0 to 1. The power keeps small values visible."""
    return round(math.pow(min(abs(value) / (top or 1), 1), 0.6), 2)


def _decimals(value: float) -> int:
    if abs(value) >= 100:
        return 0
    if abs(value) >= 10:
        return 1
    return 2 if abs(value) >= 0.1 else 3


def _figure(value: float, sign: str = "", most_digits: int = 3) -> str:
    text = f"{value:{sign},.{min(_decimals(value), most_digits)}f}"
    return text.replace("-", "\N{MINUS SIGN}") if text.strip("+-0.") else "0"
