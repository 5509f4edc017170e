"""Sorts what a directory holds into configs, bots and the rest, without running anything."""

import logging
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from arena.agents.loading.script_scan import reasons_to_skip
from arena.errors import InputError


class Listing:
    def __init__(self, directory: Path) -> None:
        try:
            visible = sorted(file for file in directory.iterdir() if not file.name.startswith("."))
            self.folders = [at for at in visible if at.is_dir() and at.name != "__pycache__"]
        except OSError as error:
            raise InputError(f"{error.filename}: cannot read it: {error.strerror}") from None
        self.files = [file for file in visible if not file.is_dir()]
        self.configs = list(filter(_is_config, self.files))
        scripts = [file for file in self.files if file.suffix.lower() == ".py"]
        self.skipped: dict[Path, str] = {}
        """The Python files that are not to be imported, each with the reason."""
        sources = {}
        for file in scripts:
            if file.exists() and not file.is_file():
                self.skipped[file] = "not a regular file"
            else:
                with suppress(OSError):  # it counts as a bot, and loading it says what is wrong
                    sources[file] = file.read_bytes()
        self.skipped |= reasons_to_skip(sources)
        self.bots = [file for file in scripts if file not in self.skipped]


def _is_config(file: Path) -> bool:
    is_output = file.name == "results.json" and file.with_suffix(".md").exists()
    return file.suffix.lower() == ".json" and not is_output


def note_skipped(reasons: Mapping[Path, str]) -> None:
    files: dict[str, list[str]] = defaultdict(list)
    for file, reason in sorted(reasons.items()):
        files[reason].append(repr(str(file)))
    for reason, names in files.items():
        verb = "is" if len(names) == 1 else "are"
        logging.getLogger("arena").warning("%s %s not seated: %s", ", ".join(names), verb, reason)
