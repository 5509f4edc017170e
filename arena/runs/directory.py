"""A run's output directory, its results.json, and the rules of `--resume` and `--force`."""

import json
from collections.abc import Collection, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import arena
from arena._util import output_kinds
from arena._util.files import as_path
from arena._util.numbers import switch
from arena._util.outputs import Kind, OutputDirectory, refuse_if_read
from arena.agents.config import AgentConfig
from arena.display.console import note
from arena.errors import InputError

RESULTS_VERSION = 1
RESULTS, MARKDOWN, REPORT = "results.json", "results.md", "report.html"
RESULT_FILES = {
    RESULTS: output_kinds.RESULTS_JSON,
    MARKDOWN: output_kinds.RESULTS_MARKDOWN,
    REPORT: output_kinds.REPORT,
}
CHECKPOINT = "checkpoint.npz"
CHECKPOINT_SECONDS = 1.0


def check_flags(
    output_dir: object, force: bool, resume: bool = False, saves_hands: bool | None = None
) -> None:
    """`saves_hands` is None in a run that has no `--save-hands`."""
    force, resume = switch("--force", force), switch("--resume", resume)
    if resume and output_dir is None:
        raise InputError("--resume needs an output directory (-o)")
    if force and output_dir is None and not saves_hands:
        other = "" if saves_hands is None else ", or --save-hands"
        raise InputError(f"--force needs an output directory (-o){other}")
    if resume and force:
        raise InputError("--resume goes on with a run and --force starts over: choose one")


def open_directory(
    path: str | PathLike[str] | None,
    force: bool,
    inputs: Collection[Path],
    files: Mapping[str, Kind] = RESULT_FILES,
) -> OutputDirectory | None:
    if path is None:
        return None
    for name in files:
        refuse_if_read(as_path("the output directory", path) / name, inputs)
    return OutputDirectory(path, files, force=force)


def with_checkpoint(format: str, resume: bool) -> dict[str, Kind]:
    """The files of a run that can be resumed."""
    # A file to resume from is read in full, and any damage is named then.
    return RESULT_FILES | {CHECKPOINT: Path.is_file if resume else output_kinds.archive_of(format)}


def earlier_checkpoint(directory: OutputDirectory, resume: bool) -> Path | None:
    """The checkpoint that an earlier run has left, unless `--force` starts over."""
    path = directory[CHECKPOINT].path
    if path.is_file():
        return None if directory.force else path
    if resume:
        note(f"there is no checkpoint in {directory.name}, so the run starts afresh")
    return None


def refuse_if_unfinished(directory: OutputDirectory, played: int, planned: int) -> None:
    if 0 < played < planned:
        raise InputError(
            f"{directory.name} holds an unfinished run: --resume goes on with it, "
            "--force starts over"
        )


def refuse_if_changed(directory: OutputDirectory, changes: list[str]) -> None:
    if changes:
        raise InputError(f"cannot resume the run in {directory.name}: {'; '.join(changes)}")


def with_field(settings: dict[str, Any], configs: list[AgentConfig]) -> dict[str, Any]:
    field = [json.loads(each.model_dump_json(by_alias=True, fallback=repr)) for each in configs]
    return settings | {"field": field}


def write_results(directory: OutputDirectory, result: dict[str, Any]) -> None:
    """The first two keys are what a later run recognises the file by."""
    saved = {"version": RESULTS_VERSION, "arena": arena.__version__} | result
    directory[RESULTS].write(f"{json.dumps(saved, indent=2, ensure_ascii=False)}\n".encode())
