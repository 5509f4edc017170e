"""A league's output directory."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

from arena._util import output_kinds
from arena._util.outputs import OutputDirectory, refuse_if_read
from arena.errors import InputError
from arena.report.failures import Failure
from arena.runs.directory import (
    MARKDOWN,
    REPORT,
    RESULT_FILES,
    RESULTS,
    check_flags,
    open_directory,
    write_results,
)
from arena.runs.league.result import League
from arena.runs.league.store import IS_LEAGUE

STORE = "league.sqlite"
_IS_LEAGUE_RESULT = output_kinds.marked(rb'\{\s*"version": \d+,\s*"arena": "[^"]*",\s*"league"|\Z')


def open_league_directory(
    folder: PathLike[str] | None, force: bool, held: ExitStack
) -> OutputDirectory | None:
    """The entries load later, so pass their files to `protect_entries` then."""
    check_flags(folder, force)
    if (directory := open_directory(folder, force, (), RESULT_FILES | {STORE: IS_LEAGUE})) is None:
        return None
    held.enter_context(directory)
    store, results = directory[STORE], directory[RESULTS].path
    if store.is_stream:
        raise InputError(f"{store.name}: is not a regular file")
    if store.path.exists() and not IS_LEAGUE(store.path):
        store.write(b"")  # it is empty, or --force was given
    if results.is_file() and not (force or _IS_LEAGUE_RESULT(results)):
        raise InputError(f"{directory.name} holds another kind of run; --force replaces it")
    return directory


def protect_entries(directory: OutputDirectory, files: list[Path]) -> None:
    for name in RESULT_FILES:
        refuse_if_read(directory[name].path, files)


def write_league_files(
    directory: OutputDirectory,
    result: League,
    settings: Mapping[str, Any],
    failures: Mapping[str, Failure],
) -> None:
    """Only results.json has the seed, so that the others can be published between runs."""
    from arena.runs.league.report import league_html, league_markdown

    write_results(directory, {"league": True} | asdict(result) | {"settings": settings})
    directory[MARKDOWN].write(league_markdown(result, settings).encode())
    directory[REPORT].write(league_html(result, settings, failures).encode())
