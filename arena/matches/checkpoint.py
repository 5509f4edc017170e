"""The file from which `compare --resume` goes on."""

from pathlib import Path
from typing import Any, NamedTuple

from arena._util.archive import Arrays, open_archive, write_archive
from arena.errors import InputError

FORMAT, VERSION = "holdem-arena compare checkpoint", 1


class Checkpoint(NamedTuple):
    settings: dict[str, Any]
    agents: dict[str, dict[str, str]]  # each agent's fingerprint, by name and in order
    finished: bool
    book: Arrays
    insights: Arrays

    def save(self, path: Path) -> None:
        header = {"format": FORMAT, "version": VERSION, "finished": self.finished}
        header |= {"settings": self.settings, "agents": self.agents}
        parts = {"book": self.book, "insights": self.insights}
        arrays = {f"{part}.{name}": parts[part][name] for part in parts for name in parts[part]}
        write_archive(path, header, arrays, compress=True)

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
        with open_archive(path, FORMAT, VERSION) as archive:
            parts: dict[str, dict[str, Any]] = {"book": {}, "insights": {}}
            for member in archive.names:
                part, name = member.split(".")
                parts[part][name] = archive.array(member)
            header = archive.header
            return Checkpoint(header["settings"], header["agents"], header["finished"], **parts)
    except InputError as error:
        raise InputError(f"{error}; --force starts over") from None
