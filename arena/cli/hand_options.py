"""The flags of the commands that read or write hand histories."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from arena.cli.options import declare_parameters, shared_option
from arena.runs.options import HISTORY_FORMAT, WORKER_PROCESSES

Format = Annotated[str | None, shared_option("--format", HISTORY_FORMAT)]


def _stake(*flags: str, metavar: str, what: str, default: int) -> Any:
    option = typer.Option(*flags, metavar=metavar, help=f"{what} in ACPC logs. Default: {default}.")
    return Annotated[float | None, option]


_FILES = Annotated[
    list[str],
    typer.Argument(
        metavar="FILE",
        help="Histories (OHH, PHH, PokerStars, GGPoker, ACPC), plain or gzipped; "
        "directories of them; or - for stdin.",
    ),
]
_WORKERS = Annotated[int | None, shared_option("--workers", WORKER_PROCESSES)]
_STAKES = {
    "small_blind": _stake(metavar="CHIPS", what="The small blind", default=50),
    "big_blind": _stake(metavar="CHIPS", what="The big blind", default=100),
    "stack_bb": _stake("--stack", metavar="BB", what="Each stack", default=200),
}


def reads_histories(workers: bool = True) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command the files and the flags for reading, which reach it as its `histories`."""
    flags = {"workers": _WORKERS} | _STAKES if workers else _STAKES

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def with_flags(files: list[str], workers: int | None = None, **given: Any) -> None:
            from arena.histories.acpc.parser import given_stakes
            from arena.histories.reader import history_files
            from arena.histories.summary import ReadSummary
            from arena.runs.hands.run import Histories

            stakes = given_stakes(**{name: given.pop(name) for name in _STAKES})
            summary = ReadSummary()
            found = history_files(files, summary.passed_over)
            command(Histories(found, stakes, workers, summary), **given)

        _, *own = inspect.signature(command).parameters.values()
        first = inspect.Parameter(
            "files", inspect.Parameter.POSITIONAL_OR_KEYWORD, annotation=_FILES
        )
        declare_parameters(with_flags, [first, *own], flags)
        return with_flags

    return decorate
