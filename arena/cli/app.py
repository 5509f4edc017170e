"""The `arena` command. Each subcommand imports what it needs only once it runs."""

import errno
import gc
import io
import os
import signal
import sys
from pkgutil import resolve_name
from typing import Annotated

import typer

import arena
from arena._util.child_cleanup import ChildCleanup
from arena.errors import InputError, RunError

COMMANDS = {
    "compare": "arena.cli.compare:compare",
    "duel": "arena.cli.duel:duel",
    "generate": "arena.cli.generate:generate",
    "chart": "arena.cli.chart:chart",
    "equity": "arena.cli.equity:equity",
    "hands verify": "arena.cli.hands:verify",
    "hands stats": "arena.cli.hands:stats",
    "hands show": "arena.cli.hands:show",
    "hands export": "arena.cli.hands:export",
    "solve kuhn": "arena.cli.solve:solve_kuhn",
    "solve leduc": "arena.cli.solve:solve_leduc",
    "solve pushfold": "arena.cli.pushfold:solve_pushfold",
    "train pushfold": "arena.cli.pushfold:train_pushfold",
    "exploit": "arena.cli.exploit:exploit",
    "train blueprint": "arena.cli.train_blueprint:train_blueprint",
}
GROUPS = {
    "hands": "Read Open Hand History files: verify, summarise, show or export them.",
    "solve": "Solve a small game exactly.",
    "train": "Train a strategy.",
}
INTERRUPTED = 130


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"holdem-arena {arena.__version__}")
        raise typer.Exit


def _arena(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A no-limit hold'em arena: seat your bots, and learn which is better and how surely."""


def _typer(summary: str | None = None) -> typer.Typer:
    return typer.Typer(
        help=summary,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # plain help prints in half the time
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )


def build_app() -> typer.Typer:
    app = _typer()
    app.callback()(_arena)
    groups = {name: _typer(summary) for name, summary in GROUPS.items()}
    for words, home in COMMANDS.items():
        group, _, name = words.rpartition(" ")
        (groups[group] if group else app).command(name)(resolve_name(home))
    for name, group_app in groups.items():
        app.add_typer(group_app, name=name)
    return app


def main() -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    gc.set_threshold(20_000)  # by default, collections are a fifth of the time that imports take
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin as NumPy loads
    if sys.stdout is None:
        sys.exit("error: standard output is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    leftovers, status = ChildCleanup(), 1
    try:
        status = _run()
    finally:
        leftovers.exit_soon(status)
    sys.exit(status)


def _run() -> int:
    try:
        try:
            build_app()(prog_name="arena")
        finally:
            sys.stdout.flush()
            os.dup2(2, 1)  # what a bot prints at exit must not follow the result
    except SystemExit as end:  # how typer always ends
        return int(end.code or 0)
    except (InputError, RunError, OSError) as error:
        from arena.report.console import note

        no_room = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EFBIG)
        note(f"error: {'cannot write the result: ' * no_room}{error}")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or a failed stdout fails again at exit
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0
