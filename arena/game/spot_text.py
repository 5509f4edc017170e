"""Reads a call of `spot`, as the arena prints one, without running any of it."""

import ast
from typing import Any

from arena.errors import InputError
from arena.game.spots import spot
from arena.game.state import GameState

MAX_LENGTH = 10_000
_IMPORT = "from arena import spot"  # the replayer copies this with the call
_EXAMPLE = """spot("2.5 call check", hands=["AsKd", None], board="Kh8h3c")"""


def read_spot_line(line: str) -> GameState:
    source = line.strip().removeprefix(_IMPORT).lstrip("; \r\n")
    if len(source) > MAX_LENGTH:
        raise InputError(f"a spot line has at most {MAX_LENGTH:,} characters")
    try:
        match ast.parse(source, mode="eval").body:
            case ast.Call(ast.Name("spot"), arguments, keywords) if len(arguments) <= 1:
                actions, named = [*map(_value, arguments)], _keywords(keywords)
            case _:
                raise ValueError("not a call of spot")
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise InputError(
            f"{line!r:.80} is not a call of spot with plain values. Put one in single quotes: "
            f"'{_EXAMPLE}'"
        ) from None
    if actions and "actions" in named:
        raise InputError("the spot line gives its actions twice")
    return spot(*actions, **named)


def _keywords(keywords: list[ast.keyword]) -> dict[str, Any]:
    return {str(keyword.arg): _value(keyword.value) for keyword in keywords}


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Call(ast.Name("dict"), [], keywords):
            return _keywords(keywords)
    return ast.literal_eval(node)
