"""Options that mean the same in every command."""

import inspect
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar

import typer

from arena._util.numbers import MAX_SEED, parse_count
from arena.errors import InputError

Number = TypeVar("Number", int, float)

Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Force = Annotated[bool, typer.Option("--force", help="Replace files that already exist.")]


def count_option(
    *flags: str, help: str, least: int | None = None, most: int | None = None, metavar: str = "N"
) -> Any:
    """In place of `typer.Option` for an int, which may then be typed 5,000, 5k or 1e6."""

    def count(text: str | int) -> int:
        try:
            return parse_count(str(text), least, most)
        except InputError as error:
            raise typer.BadParameter(str(error)) from None

    return typer.Option(*flags, parser=count, metavar=metavar, help=help)


Seed = Annotated[
    int | None,
    count_option(
        "-s",
        "--seed",
        least=0,
        most=MAX_SEED,
        help="The same seed gives the same result. Default: a new one, which is printed.",
    ),
]


def declare_parameters(
    command: Callable[..., None], own: Iterable[inspect.Parameter], flags: Mapping[str, Any]
) -> None:
    """Have Typer see a wrapper as taking `own`, then `flags`, which are annotations by name."""
    added = (
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for name, kind in flags.items()
    )
    parameters = [*own, *added]
    vars(command)["__signature__"] = inspect.Signature(parameters)
    command.__annotations__ = {each.name: each.annotation for each in parameters}


def number_or_none(flag: str, text: str, kind: type[Number]) -> Number | None:
    try:
        if text.strip().lower() == "none":
            return None
        return kind(parse_count(text) if kind is int else text)
    except ValueError:
        wanted = "a whole number" if kind is int else "a number"
        raise InputError(f'{flag} must be {wanted} or "none", not "{text}"') from None


@contextmanager
def prints_to_stderr() -> Iterator[None]:
    """While users' code runs, send all that it prints to stderr, so that results stay clean."""
    sys.stdout.flush()
    results = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(results, 1)
        os.close(results)
