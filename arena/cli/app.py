"""The `arena` command. It imports almost nothing until `main` is ready for Ctrl-C."""

import errno
import gc
import io
import os
import signal
import sys

TYPE_CHECKING = False  # importing `typing` would take longer than all the rest
if TYPE_CHECKING:
    import typer

SECTIONS = {
    "Find out how good a bot is": {
        "rate": "arena.cli.rate:rate",
        "compare": "arena.cli.compare:compare",
        "duel": "arena.cli.duel:duel",
    },
    "Find what to fix in it": {
        "leaks": "arena.cli.leaks:leaks",
        "play": "arena.cli.play:play",
        "chart": "arena.cli.chart:chart",
        "exploit": "arena.cli.exploit:exploit",
        "tune": "arena.cli.tune:tune",
    },
    "Run a competition": {
        "league": "arena.cli.league:league",
        "tournament": "arena.cli.tournament:tournament",
        "icm": "arena.cli.icm:icm",
    },
    "Write and read hand histories": {
        "generate": "arena.cli.generate:generate",
        "hands verify": "arena.cli.hands:verify",
        "hands stats": "arena.cli.hands:stats",
        "hands show": "arena.cli.hands_show:show",
        "hands export": "arena.cli.hands:export",
        "hands convert": "arena.cli.hands:convert",
    },
    "Study the game": {
        "equity": "arena.cli.equity:equity",
        "solve spot": "arena.cli.solve_spot:solve_spot",
        "solve pushfold": "arena.cli.pushfold:solve_pushfold",
        "solve kuhn": "arena.cli.solve:solve_kuhn",
        "solve leduc": "arena.cli.solve:solve_leduc",
    },
    "Train an opponent": {
        "train blueprint": "arena.cli.train_blueprint:train_blueprint",
        "train pushfold": "arena.cli.pushfold:train_pushfold",
    },
}
"""Every command, under its heading in `arena --help`."""

COMMANDS = {words: home for section in SECTIONS.values() for words, home in section.items()}
GROUPS = {
    "hands": "Read and convert hand histories.",
    "solve": "Find an equilibrium.",
    "train": "Train a strategy.",
}
_RUNS_WITH_WORKERS = {  # by command, the package in arena.runs
    **{name: name for name in ("compare", "duel", "generate", "leaks", "tournament")},
    "rate": "rating",
    "tune": "tuning",
}
_OTHER_WORKERS = ("--workers", "--cluster", "--help", "--replay")
INTERRUPTED = 130
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def build_app() -> "typer.Typer":
    from arena.cli.command_tree import build_tree

    return build_tree(SECTIONS, GROUPS)


def main() -> None:
    _on_stop(_exit_now)  # there is nothing to save yet
    gc.set_threshold(20_000)  # by default, collections are a fifth of the time that imports take
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin as NumPy loads
    if sys.stdout is None:
        sys.exit("error: standard output is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    from arena._util.child_cleanup import ChildCleanup
    from arena._util.interrupts import reliable_interrupts

    children = ChildCleanup()
    _fork_workers_early(sys.argv[1:])
    app, status = build_app(), 1
    try:
        with reliable_interrupts():
            status = _run(app)
    except KeyboardInterrupt:
        status = INTERRUPTED
    finally:
        _on_stop(lambda *_: children.exit_now(INTERRUPTED))
        children.exit_soon(status)
    sys.exit(status)


def _fork_workers_early(words: list[str]) -> None:
    """Imports are most of the cost of a short run. A worker that is forked now shares them."""
    if sys.platform != "linux" or not words or words[0] not in _RUNS_WITH_WORKERS:
        return
    if any(word.startswith(_OTHER_WORKERS) for word in words):
        return
    import importlib

    from arena._util.resources import available_cores
    from arena.workers.worker_process import fork_spare_workers

    gc.disable()  # imports make little garbage
    importlib.import_module(f"arena.runs.{_RUNS_WITH_WORKERS[words[0]]}.run")
    gc.freeze()  # or a collection would copy every page
    gc.enable()
    fork_spare_workers(available_cores())


def _on_stop(handler: "signal._HANDLER") -> None:
    for number in _STOP_SIGNALS:
        signal.signal(number, handler)


def _exit_now(*_: object) -> None:
    os._exit(INTERRUPTED)


def _run(app: "typer.Typer") -> int:
    from arena.errors import InputError, RunError

    try:
        try:
            app(prog_name="arena")
        finally:
            sys.stdout.flush()
            os.dup2(2, 1)  # what a bot prints at exit must not follow the result
    except SystemExit as end:  # how typer always ends
        return int(end.code or 0)
    except (InputError, RunError, OSError) as error:
        from arena.display.console import note

        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EFBIG):
            note(f"error: cannot write the result: {error}")
        else:
            note(f"error: {error}")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or a failed stdout fails again at exit
        return 2 if isinstance(error, InputError) else 1
    return 0
