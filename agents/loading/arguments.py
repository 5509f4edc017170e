"""Reads the arguments in a bot's name, such as `my_bot.py:MyBot(value=0.6)`. It runs nothing."""

import ast
import re
import warnings
from typing import Any, NamedTuple

from arena.errors import InputError

MAX_LENGTH = 100_000
_WITH_ARGUMENTS = re.compile(
    r"(?P<source>.*?\.py|[\w.]+):(?P<call>\w+\s*\(.*)", re.IGNORECASE | re.DOTALL
)
_EXAMPLE = "MyBot(value=0.6)"


class Arguments(NamedTuple):
    target: str  # "my_bot.py:MyBot"
    values: dict[str, Any]


def source_of(text: str) -> str:
    """The file or module in "source:Class", with or without arguments."""
    found = _WITH_ARGUMENTS.fullmatch(text)
    return found["source"] if found else text.rpartition(":")[0]


def split_arguments(text: str) -> Arguments | None:
    """The class and its arguments, or None if the text has no brackets after a class."""
    found = _WITH_ARGUMENTS.fullmatch(text)
    if not found:
        return None
    call = _parsed(found["call"].strip())
    if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
        raise InputError(f"expected a class and its arguments, such as {_EXAMPLE}")
    if call.args:
        raise InputError(f"give each argument its name, as in {_EXAMPLE}")
    values = {}
    for keyword in call.keywords:
        if keyword.arg is None:
            raise InputError(f"give each argument its name, as in {_EXAMPLE}")
        if keyword.arg in values:
            raise InputError(f"the argument {keyword.arg} appears twice")
        values[keyword.arg] = _literal(keyword.arg, keyword.value)
    return Arguments(f"{found['source']}:{call.func.id}", values)


def as_written(values: dict[str, Any]) -> str:
    """The text that `split_arguments` reads as these values, with its brackets."""
    return f"({', '.join(f'{name}={value!r}' for name, value in values.items())})"


def _parsed(call: str) -> ast.expr:
    if len(call) > MAX_LENGTH:
        raise InputError(f"the arguments are longer than the limit of {MAX_LENGTH:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):  # such as of a backslash in a path
            return ast.parse(call, mode="eval").body
    except SyntaxError as error:
        raise InputError(f"cannot read the arguments: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError):
        raise InputError("cannot read the arguments") from None


def _literal(name: str, value: ast.expr) -> Any:
    try:
        return ast.literal_eval(value)
    except (ValueError, TypeError, RecursionError):
        problem = f"{name} must be a literal: a number, quoted text, True, False, None or a list"
        if isinstance(value, ast.Name) and value.id.capitalize() in ("True", "False", "None"):
            problem += f"; write {value.id.capitalize()}"
        elif isinstance(value, ast.Name):
            problem += f'; for text, write {name}="{value.id:.80}"'
        raise InputError(problem) from None
