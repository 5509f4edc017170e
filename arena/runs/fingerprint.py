"""What identifies an agent's play, so that a resumed run can tell that nothing has changed."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from arena._util.output_kinds import is_arena_output
from arena.agents.config import AgentConfig
from arena.agents.loading.digest import stable_digest
from arena.agents.loading.needed_files import files_of
from arena.agents.loading.python_config import ObjectConfig
from arena.agents.opened_files import LISTING, stamp_of

Parts: TypeAlias = dict[str, str]
"""A digest of each part of an agent, keyed by what a message would call that part."""

# Saved with the parts: "at PATH" for each of the agent's files, with a digest or one of these.
_AT = "at "
_MISSING = "missing"
_WRITTEN = "written by the bot"
_EDITED = "edited while the bot played"
_HAS_PATHS = "has paths"  # a key that the first releases did not save


class Fingerprints:
    """Tells whether the agents of a saved run are still the same. Make it before they play."""

    def __init__(self, configs: Iterable[AgentConfig]) -> None:
        self._agents = {str(each.name): Fingerprint(each, files_of(each)) for each in configs}

    def resume(self, saved: Mapping[str, Parts]) -> list[str]:
        """In words, what has changed since `to_save`. If nothing has, go on from `saved`."""
        changes = []
        if list(saved) != list(self._agents):
            changes.append(f"the field was {', '.join(saved)}; it is now {', '.join(self._agents)}")
        for name, agent in self._agents.items():
            if name in saved:
                changes += [f"the {at} of {name} has changed" for at in agent.resume(saved[name])]
        return changes

    def to_save(self) -> dict[str, Parts]:
        """By name and in order, with the files that each agent has opened by now."""
        return {name: agent.to_save() for name, agent in self._agents.items()}


class Fingerprint:
    """One agent's config or code, and the content of each of its files.

    A file that the bot writes, such as a log or a cache, does not count.
    """

    def __init__(self, config: AgentConfig, files: Iterable[Path]) -> None:
        """`files` are those known so far. Any that the agent opens later are added."""
        self._config, self._parts = config, fingerprint(config)
        self._folder, self._directory = config.folder().resolve(), Path.cwd()
        self._declared = {file.resolve() for file in config.files()}
        self._noted = set(config.opened.read)
        files = {_absolute(file) for file in files if not self._is_declared(file)}
        self._digests = {file: _digest(file) for file in files}

    def _is_declared(self, file: Path) -> bool:
        """The parts have such a file already, by its name alone."""
        return Path(os.path.realpath(file)) in self._declared

    def _catch_up(self) -> None:
        opened = self._config.opened
        for name, stamp in opened.read.copy().items():
            if name in self._noted:
                continue
            self._noted.add(name)
            file = _absolute(Path(name))
            if file not in self._digests and not self._is_declared(file):
                digest = _digest(file)
                self._digests[file] = digest if stamp_of(file) == stamp else _EDITED
        for name in opened.written.copy():
            self._digests[_absolute(Path(name))] = _WRITTEN
        self._note_listings()

    def _note_listings(self) -> None:
        """A bot that lists a folder and reads a.pt there would also find a b.pt that is added."""
        listed = {file.parent for file in self._digests if file.name == LISTING}
        if not listed:
            return
        for file in map(_absolute, self._config.opened.paths()):
            if file.parent not in listed or file.suffix in ("", ".py"):
                continue
            pattern = file.with_name(LISTING + file.suffix)
            if self._digests.get(file) == _WRITTEN:
                self._digests[pattern] = _WRITTEN
            elif pattern not in self._digests:
                self._digests[pattern] = _digest(pattern)

    def to_save(self) -> Parts:
        self._catch_up()
        files = {_AT + self._place(file): digest for file, digest in sorted(self._digests.items())}
        return self._parts | files | {_HAS_PATHS: ""}

    def _place(self, file: Path) -> str:
        """Relative to the bot where the two would move together, as in a project's folder."""
        in_project = all(path.is_relative_to(self._directory) for path in (file, self._folder))
        if in_project or file.is_relative_to(self._folder):
            return os.path.relpath(file, self._folder)
        return str(file)

    def resume(self, saved: Parts) -> list[str]:
        """The parts that have changed since `to_save`. If none has, go on from `saved`."""
        self._catch_up()
        before = {
            _absolute(self._folder / key.removeprefix(_AT)): digest
            for key, digest in saved.items()
            if key.startswith(_AT)
        }
        now = {file: self._digests.get(file) or _digest(file) for file in before} | self._digests
        written = {file for file in now if _WRITTEN in (before.get(file), now[file])}
        compared = now.keys() - written if _HAS_PATHS in saved else set()
        changed = {f"file {at.name}" for at in compared if before.get(at, _MISSING) != now[at]}
        keys = {key for key in saved | self._parts if not key.startswith((_AT, _HAS_PATHS))}
        keys -= {f"file {file.name}" for file in written}
        changed |= {key for key in keys if saved.get(key) != self._parts.get(key)}
        if not changed:
            self._digests = now | dict.fromkeys(written, _WRITTEN)
        return sorted(changed)


def _absolute(file: Path) -> Path:
    """A link keeps its own name, so that pointing it elsewhere is a change."""
    return Path(os.path.realpath(file.parent), file.name)


def _digest_of_names(pattern: Path) -> str:
    names = []
    for file in sorted(pattern.parent.glob(pattern.name)):
        with suppress(OSError):
            if file.stat().st_size and not is_arena_output(file):
                names.append(os.fsencode(file.name))
    return hashlib.sha256(b"/".join(names)).hexdigest()


def _digest(file: Path) -> str:
    if file.stem == LISTING and file.suffix:
        return _digest_of_names(file)
    if not (os.path.isfile(file) and os.access(file, os.R_OK)):  # noqa: PTH113 (Path's can raise)
        return _MISSING
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def fingerprint(config: AgentConfig) -> Parts:
    """The agent's config or code, and the files that it declares. Saved runs hold these."""
    if isinstance(config, ObjectConfig):
        return {"code": stable_digest(config.source)}
    # Files count by content, not place. Without defaults, a later release can add keys.
    paths = {key for key, value in config if isinstance(value, Path)}
    written = config.type + config.model_dump_json(
        exclude_defaults=True, exclude=paths, fallback=stable_digest
    )
    parts = {"config": hashlib.sha256(written.encode()).hexdigest()}
    if config.changes:
        parts["set of attributes"] = stable_digest(config.changes)
    for file in config.files():
        parts[f"file {file.name}"] = parts.get(f"file {file.name}", "") + _digest(file)
    return parts
