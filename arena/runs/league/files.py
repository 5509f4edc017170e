"""A league's output directory."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Any

from arena._util.outputs import refuse_if_read
from arena.errors import InputError
from arena.report.failures import Failure
from arena.runs.directory import RunDirectory, RunKind, open_directory, results_json
from arena.runs.league.options import LeagueOptions
from arena.runs.league.result import League
from arena.runs.league.store import IS_LEAGUE
from arena.runs.saved_results import LEAGUE_STORE, MARKDOWN, REPORT, RESULT_FILES, RESULTS

# Its store takes the place of a checkpoint, and a league that stops early has no result.
LEAGUE = RunKind("league", files=RESULT_FILES | {LEAGUE_STORE: IS_LEAGUE})


def open_league_directory(options: LeagueOptions, held: ExitStack) -> RunDirectory | None:
    """The entries load later, so pass their files to `protect_entries` then."""
    directory = open_directory(LEAGUE, options, inputs=(), held=held)
    if directory is None:
        return None
    store = directory.files[LEAGUE_STORE]
    if store.is_stream:
        raise InputError(f"{store.name}: is not a regular file")
    if store.path.exists() and not IS_LEAGUE(store.path):
        store.write(b"")  # it is empty, or --force was given
    return directory


def protect_entries(directory: RunDirectory, files: list[Path]) -> None:
    for name in RESULT_FILES:
        refuse_if_read(directory.files[name].path, files)


def write_league_files(
    directory: RunDirectory,
    result: League,
    settings: Mapping[str, Any],
    failures: Mapping[str, Failure],
) -> None:
    """Only results.json has the seed, so that the others can be published between runs."""
    from arena.runs.league.report import league_html, league_markdown

    saved = {"league": True, **asdict(result), "settings": settings}
    directory.write_finished(
        {
            RESULTS: results_json(LEAGUE.name, saved),
            MARKDOWN: league_markdown(result, settings),
            REPORT: league_html(result, settings, failures),
        }
    )
