"""A run's output directory, and the rules of `--resume` and `--force`.

- A directory holds one kind of run. Only `--force` puts another kind there.
- A finished result stays until its successor is whole. Until then the successor is in `unfinished`.
- An unfinished run that could be resumed is replaced only with `--force`.
"""

import json
from collections.abc import Collection, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import arena
from arena._util import output_kinds
from arena._util.files import as_path
from arena._util.options import options_among
from arena._util.outputs import Kind, OutputDirectory, refuse_if_read
from arena.display.console import note
from arena.errors import InputError
from arena.runs.chat_requests import CHAT_ANSWERS
from arena.runs.checkpoint import Checkpoint, CheckpointFormat, load_checkpoint
from arena.runs.options import ResumeOptions
from arena.runs.saved_results import (
    CHECKPOINT,
    RATING_TABLE,
    RESULT_FILES,
    RESULTS,
    RESULTS_VERSION,
    kind_of_run_in,
    refuse_to_replace,
    remove_leftovers,
    saved_results_in,
)
from arena.solvers import generation

UNFINISHED = "unfinished"


@dataclass(frozen=True)
class RunKind:
    name: str  # for messages, and the "kind" in results.json
    checkpoint: CheckpointFormat | None = None
    may_grow: str | None = None  # the setting that a resume may raise, to extend the run
    files: Mapping[str, Kind] = field(default_factory=lambda: RESULT_FILES)  # some in a subfolder


def open_directory(
    kind: RunKind, options: Mapping[str, Any], inputs: Collection[Path], held: ExitStack
) -> "RunDirectory | None":
    """The directory that the options name, if any. `inputs` are the files that the run reads."""
    chosen = options_among(ResumeOptions, options)
    if chosen["resume"] and chosen["force"]:
        raise InputError("--resume goes on with a run and --force starts over: choose one")
    if chosen["output_dir"] is not None:
        path = as_path("the output directory", chosen["output_dir"])
        return RunDirectory(kind, path, inputs, held, chosen["force"], chosen["resume"])
    if chosen["resume"]:
        raise InputError("--resume needs an output directory (--output-dir)")
    if chosen["force"] and "save_hands" not in options:
        raise InputError("--force needs an output directory (--output-dir)")
    if chosen["force"] and options["save_hands"] is None:
        raise InputError("--force needs an output directory (--output-dir), or --save-hands")
    return None


def results_json(kind: str, result: Mapping[str, Any]) -> str:
    """The text of results.json. Its first two keys are what a later run recognises it by."""
    saved = {"version": RESULTS_VERSION, "arena": arena.__version__, "kind": kind, **result}
    return json.dumps(saved, indent=2, ensure_ascii=False) + "\n"


class RunDirectory:
    """Holds the right to write a run's files for as long as `held` is open."""

    def __init__(
        self,
        kind: RunKind,
        path: Path,
        inputs: Collection[Path],
        held: ExitStack,
        force: bool,
        resume: bool,
    ) -> None:
        self.kind, self.resume = kind, resume
        self._inputs, self._held = inputs, held
        # The command that began a successor was allowed to replace what it found.
        was_begun = resume and kind_of_run_in(path / UNFINISHED) == kind.name
        if not (force or was_begun):
            refuse_to_replace(path, unless=kind.name)
            refuse_to_replace(path / UNFINISHED, unless=kind.name)
            for folder in _subfolders(path, kind.files):
                refuse_to_replace(folder, unless=RATING_TABLE)
        self.files = self._open(path, force or was_begun)
        self.name, self._force = self.files.name, force

        self.saved: Checkpoint | None = None
        """The run to go on with."""
        own = self._checkpoint_in(self.files.path)
        earlier = saved_results_in(self.files.path)
        self._has_finished = bool((own and own.finished) or (earlier and not earlier.partial))
        latest = self._checkpoint_in(self.files.path / UNFINISHED) or own
        has_progress = (latest and latest.done) or (self.files.path / CHAT_ANSWERS).exists()
        if resume:
            self.saved = latest
            if latest is None:
                note(f"there is no checkpoint in {self.name}, so the run starts afresh")
            else:
                held.enter_context(generation.using(latest.settings[generation.SAVED_AS]))
        elif latest and has_progress and not latest.finished and not force:
            raise InputError(
                f"{self.name} holds an unfinished run: --resume goes on with it, "
                "--force starts over"
            )
        self.checkpoint_path = self._so_far.path / CHECKPOINT

    def _open(self, path: Path, force: bool) -> OutputDirectory:
        kinds = dict(self.kind.files)
        if format := self.kind.checkpoint:
            # A file to resume from is read in full, and any damage is named then.
            is_ours = output_kinds.archive_of(format.name)
            kinds[CHECKPOINT] = Path.is_file if self.resume else is_ours
        for name in kinds:
            refuse_if_read(path / name, self._inputs)
        for folder in _subfolders(path, kinds):
            self._held.callback(_remove_if_empty, folder)
            with suppress(OSError):  # the outputs name what is wrong with it
                folder.mkdir(parents=True, exist_ok=True)
        return self._held.enter_context(OutputDirectory(path, kinds, force=force))

    def _checkpoint_in(self, folder: Path) -> Checkpoint | None:
        format, path = self.kind.checkpoint, folder / CHECKPOINT
        if format is None or not path.is_file():
            return None
        try:
            return load_checkpoint(path, format)
        except InputError:
            successor = self.files.path / UNFINISHED
            is_superseded = folder != successor and (successor / CHECKPOINT).is_file()
            if self._force or is_superseded:
                return None
            raise

    @cached_property
    def _so_far(self) -> OutputDirectory:
        """Where the run keeps its files until it is whole."""
        if not self._has_finished:
            return self.files
        path = self.files.path / UNFINISHED
        self._held.callback(_remove_if_empty, path)
        return self._open(path, self._force)

    def save(self, checkpoint: Checkpoint) -> None:
        assert self.kind.checkpoint is not None
        checkpoint.save(self._so_far[CHECKPOINT].path, self.kind.checkpoint)

    def write_partial(self, pages: Mapping[str, str]) -> None:
        """Save the files of a run that has stopped early, by name."""
        self._write(self._so_far, pages)
        if self._has_finished:
            here = Path(self.name, UNFINISHED)
            note(f"The finished result in {self.name} stays. This run so far is in {here}.")

    def write_finished(self, pages: Mapping[str, str]) -> None:
        """Save the files of a whole run, by name, in place of what the directory held."""
        if self._has_finished and self.kind.checkpoint:
            self.files[CHECKPOINT].write(self._so_far[CHECKPOINT].path.read_bytes())
        self._write(self.files, pages)
        remove_leftovers(self.files.path / UNFINISHED, keep=())
        _remove_if_empty(self.files.path / UNFINISHED)

    def _write(self, folder: OutputDirectory, pages: Mapping[str, str]) -> None:
        for name, text in pages.items():
            if name != RESULTS:
                folder[name].write(text.encode())
        remove_leftovers(folder.path, keep=[*pages, CHECKPOINT] if self.kind.checkpoint else pages)
        folder[RESULTS].write(pages[RESULTS].encode())  # last, as it says what the folder holds


def _subfolders(path: Path, files: Collection[str]) -> set[Path]:
    return {(path / name).parent for name in files} - {path}


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
