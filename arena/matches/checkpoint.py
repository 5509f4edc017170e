"""The file from which `compare --resume` goes on: NumPy arrays and one JSON header."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.errors import InputError
from arena.files import atomic_writer

FORMAT = "holdem-arena compare checkpoint"
VERSION = 1
Arrays = dict[str, NDArray[Any]]


class Checkpoint(NamedTuple):
    settings: dict[str, Any]
    agents: dict[str, dict[str, str]]  # each agent's fingerprint, by name and in order
    finished: bool
    book: Arrays
    insights: Arrays

    def save(self, path: Path) -> None:
        header = {"format": FORMAT, "version": VERSION, "finished": self.finished}
        text = json.dumps(header | {"settings": self.settings, "agents": self.agents})
        arrays: dict[str, Any] = {"header": np.frombuffer(text.encode(), np.uint8)}
        for part, group in (("book", self.book), ("insights", self.insights)):
            arrays |= {f"{part}.{name}": array for name, array in group.items()}
        with atomic_writer(path) as file:
            np.savez_compressed(file, **arrays)

    def changes_in(self, settings: dict[str, Any], agents: dict[str, dict[str, str]]) -> list[str]:
        """In words, how a run that would resume differs from the one that was saved."""
        changes = [
            f"--{key.replace('_', '-')} was {was}, and is now {settings[key]}"
            for key, was in self.settings.items()
            if settings[key] != was
        ]
        if list(agents) != list(self.agents):
            changes.append(f"the field was {', '.join(self.agents)}; it is now {', '.join(agents)}")
        for name, parts in agents.items():
            was = self.agents.get(name, parts)
            changed = sorted(key for key in parts | was if parts.get(key) != was.get(key))
            changes += [f"the {key} of {name} has changed" for key in changed]
        return changes


def load_checkpoint(path: Path) -> Checkpoint:
    try:
        with np.load(path, allow_pickle=False) as file:
            header = json.loads(file["header"].tobytes())
            if header["format"] != FORMAT:
                raise KeyError("format")
            if header["version"] > VERSION:
                raise InputError(f"{path}: saved by a later release of holdem-arena; upgrade")
            book, insights = (
                {name.removeprefix(part): file[name] for name in file if name.startswith(part)}
                for part in ("book.", "insights.")
            )
        return Checkpoint(header["settings"], header["agents"], header["finished"], book, insights)
    except InputError:
        raise
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error):
        cause = "damaged, or not a checkpoint of `arena compare`; --force starts over"
        raise InputError(f"{path}: {cause}") from None
