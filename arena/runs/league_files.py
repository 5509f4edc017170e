"""A league's output directory."""

import json
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import asdict
from os import PathLike
from typing import Any

import arena
from arena._util import output_kinds
from arena._util.outputs import OutputDirectory
from arena.errors import InputError
from arena.matches.league_result import League
from arena.matches.league_store import IS_LEAGUE
from arena.runs.scored import MARKDOWN, REPORT, RESULTS, RESULTS_VERSION, open_directory

STORE = "league.sqlite"
_IS_LEAGUE_RESULT = output_kinds.marked(rb'\{\s*"version": \d+,\s*"arena": "[^"]*",\s*"league"|\Z')


def open_league_directory(
    folder: PathLike[str] | None, force: bool, held: ExitStack
) -> OutputDirectory | None:
    if folder is None and force:
        raise InputError("--force needs an output directory (-o)")
    if (directory := open_directory(folder, force, **{STORE: IS_LEAGUE})) is None:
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


def write_league_files(
    directory: OutputDirectory, result: League, settings: Mapping[str, Any]
) -> None:
    """Only results.json has the seed, so that the others can be published between runs."""
    from arena.report.league import league_html, league_markdown

    saved = {"version": RESULTS_VERSION, "arena": arena.__version__, "league": True}
    saved |= asdict(result) | {"settings": settings}
    directory[RESULTS].write(f"{json.dumps(saved, indent=2, ensure_ascii=False)}\n".encode())
    directory[MARKDOWN].write(league_markdown(result, settings).encode())
    directory[REPORT].write(league_html(result, settings).encode())
