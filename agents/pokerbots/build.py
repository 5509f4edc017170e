"""Builds a bot in a copy of its folder, once for all the processes of a command."""

import os
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

from arena._util.scratch import Scratch, remove_abandoned_scratch
from arena.agents.pokerbots.folder import files_in
from arena.agents.remote.bot_process import ProcessTree
from arena.confinement.policy import Policy
from arena.confinement.programs import start_program
from arena.errors import InputError

BUILD_SECONDS = 300
_QUOTED_BYTES = 1500


class Build:
    """A temporary folder for the copy. It lasts as long as the object that made it.

    A process that is sent this object uses the same folder, or one of its own if it cannot
    reach that, as on a cluster. The arena's cache would not do, since a league's entries read it.
    """

    def __init__(self, command: list[str]) -> None:
        self._command = command
        remove_abandoned_scratch()
        self._make_folder()

    def _make_folder(self) -> None:
        self._scratch: Scratch | None = Scratch()
        self._root = Path(self._scratch.path).resolve()

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_scratch": None}

    def built_copy(self, source: Path, policy: Policy | None) -> Path:
        """The folder that the bot runs in. The first call builds it."""
        if not os.access(self._root, os.W_OK):
            self._make_folder()
        copy, done = self._root / "bot", self._root / "done"
        with FileLock(self._root / "lock"):
            if not done.exists():
                _copy_files(source, copy)
                if policy:
                    policy = policy._replace(writable=[*policy.writable, str(copy)])
                self._run_command(copy, policy)
                done.touch()
        return copy

    def _run_command(self, folder: Path, policy: Policy | None) -> None:
        with (self._root / "output").open("wb") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            try:
                process = start_program(self._command, folder, policy, **streams)
            except OSError as error:
                program = self._command[0]
                raise InputError(f"its build cannot run {program}: {error.strerror}") from None
        tree = ProcessTree(process)
        try:
            status = process.wait(BUILD_SECONDS)
        except subprocess.TimeoutExpired:
            raise InputError(f"its build took over {BUILD_SECONDS} s{self.last_output()}") from None
        finally:
            tree.kill()
        if status:
            raise InputError(f"its build failed with status {status}{self.last_output()}")

    def last_output(self) -> str:
        """How the build's output ended, as the end of a message."""
        with (self._root / "output").open("rb") as output:
            output.seek(max(output.seek(0, os.SEEK_END) - _QUOTED_BYTES, 0))
            text = output.read(_QUOTED_BYTES).decode(errors="replace").strip()
        return f". The build's output ended with:\n{text}" if text else ""


def _copy_files(source: Path, copy: Path) -> None:
    shutil.rmtree(copy, ignore_errors=True)  # what an interrupted build left
    try:
        for file in files_in(source):
            target = copy / file.relative_to(source)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, target)  # with its time, by which make tells what is out of date
        for folder in source.iterdir():
            if folder.is_dir() and not folder.name.startswith("."):
                (copy / folder.name).mkdir(exist_ok=True)  # a build may expect an empty bin/
    except OSError as error:
        raise InputError(f"cannot copy {error.filename} to build it: {error.strerror}") from None
