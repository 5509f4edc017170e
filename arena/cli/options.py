"""Options that mean the same in every command."""

import inspect
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, TypeVar

import typer

from arena._util.numbers import parse_count
from arena._util.options import Count, Option, Switch
from arena.errors import InputError
from arena.runs.options import REPLACE_FILE, SEED

Number = TypeVar("Number", int, float)

Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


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


def shared_option(flag: str, option: Option) -> Any:
    """In place of `typer.Option`, for an option that the runs declare."""
    flags = [option.short, flag] if option.short else [flag]
    if isinstance(option, Count):
        return count_option(*flags, help=option.help, least=option.least, most=option.most)
    if isinstance(option, Switch):
        return typer.Option(*flags, help=option.help)
    return typer.Option(*flags, help=option.help, metavar=option.metavar)


Force = Annotated[bool, shared_option("--force", REPLACE_FILE)]
Seed = Annotated[int | None, shared_option("--seed", SEED)]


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
