"""Recognises what a run of any release has left in a directory."""

import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from arena._util import output_kinds
from arena.errors import InputError

RESULTS_VERSION = 1
RESULTS, MARKDOWN, REPORT = "results.json", "results.md", "report.html"
RESULT_FILES = {
    RESULTS: output_kinds.RESULTS_JSON,
    MARKDOWN: output_kinds.RESULTS_MARKDOWN,
    REPORT: output_kinds.REPORT,
}
CHECKPOINT = "checkpoint.npz"
LEAGUE_STORE = "league.sqlite"
RATING_TABLE = "table of a rating"  # the kind of the results in a rating's subfolders


class SavedResults(NamedTuple):
    kind: str
    partial: bool


def saved_results_in(folder: Path) -> SavedResults | None:
    """What the folder's results.json is, if the arena wrote it."""
    path = folder / RESULTS
    with suppress(OSError, ValueError):
        if path.is_file() and output_kinds.RESULTS_JSON(path):
            saved = json.loads(path.read_bytes())
            kind = saved.get("kind") or _kind_before_it_was_saved(saved)
            return SavedResults(str(kind), bool(saved.get("partial")))
    return None


def _kind_before_it_was_saved(saved: Mapping[str, Any]) -> str:
    signs = {"league": "league", "verdict": "duel", "payouts": "tournament", "heads_up": "rating"}
    for key, kind in signs.items():
        if key in saved:
            return kind
    return "comparison" if "num_games" in saved.get("settings", {}) else RATING_TABLE


def kind_of_run_in(folder: Path) -> str | None:
    """The kind of run that a folder holds, also one that was stopped before it had results."""
    results = saved_results_in(folder)
    if results and not results.partial:
        return results.kind
    # A forced run that is killed leaves its checkpoint beside its predecessor's partial results.
    if kind := _kind_of_checkpoint(folder / CHECKPOINT):
        return kind
    if results:
        return results.kind
    with suppress(OSError):
        if (folder / LEAGUE_STORE).stat().st_size:
            return "league"
    return None


def refuse_to_replace(folder: Path, unless: str | None = None) -> None:
    """Refuse a folder that holds a run, unless it is of this kind."""
    found = kind_of_run_in(folder)
    if found not in (None, unless):
        raise InputError(
            f"{folder} holds another kind of run, a {found}: name another directory, "
            "or replace it with --force"
        )


def _kind_of_checkpoint(path: Path) -> str | None:
    """The formats are named "holdem-arena KIND checkpoint"."""
    match output_kinds.archive_format(path).split():
        case ["holdem-arena", "compare", "checkpoint"]:
            return "comparison"
        case ["holdem-arena", kind, "checkpoint"]:
            return kind
    return None


def remove_leftovers(folder: Path, keep: Collection[str]) -> None:
    """Delete an earlier run's results and checkpoint, except the files named in `keep`."""
    tables, results = [], saved_results_in(folder)
    if results and results.kind == "rating":
        tables = [each for each in folder.iterdir() if kind_of_run_in(each) == RATING_TABLE]
    for each in (folder, *tables):
        for name, is_ours in RESULT_FILES.items():
            path = each / name
            if str(path.relative_to(folder)) not in keep and path.is_file() and is_ours(path):
                path.unlink()
    for each in tables:
        with suppress(OSError):
            each.rmdir()
    if CHECKPOINT not in keep and _kind_of_checkpoint(folder / CHECKPOINT):
        (folder / CHECKPOINT).unlink()
