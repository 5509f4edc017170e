"""A league's entries: each is one file or one folder, and seats one bot under that name."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from arena._util.names import unique_names
from arena._util.text import without_surrogates
from arena.agents.config import MAX_NAME_LENGTH, AgentConfig
from arena.agents.loading.bot_files import current_version
from arena.agents.loading.config_text import read_json
from arena.agents.loading.field import Field, NoAgentError, is_inline_json, path_named
from arena.agents.loading.listing import Listing, note_skipped
from arena.agents.registry import CONFIGS, config_from
from arena.errors import InputError
from arena.isolation.connection import Limits
from arena.isolation.loading import IsolatingReader
from arena.isolation.protocol import Profile
from arena.isolation.proxy import IsolatedBot
from arena.workers.file_bundle import files_needed_by

_ENTRY_SUFFIXES = (".py", ".json", ".npz")
_NOT_AN_ENTRY = "an entry is a .py bot, a .json config, a trained file or a folder"


@dataclass(frozen=True)
class Entry:
    name: str  # empty for a source without a file, until it has loaded
    source: Any
    path: Path | None = None  # its file or folder

    def owns(self, file: Path) -> bool:
        return self.path is not None and file.resolve().is_relative_to(self.path.resolve())


def find_entries(field: Field, output_dir: Path | None) -> list[Entry]:
    """Nothing is run. A file that is named twice enters once."""
    found = list(_entries(field, output_dir and output_dir.resolve()))
    return list({(entry.source if entry.path else id(entry)): entry for entry in found}.values())


def with_unique_names(entries: list[Entry]) -> list[Entry]:
    """Namesakes get their folders' names, which no later entry changes, or else numbers."""
    names = [entry.name for entry in entries]
    longer = [
        f"{entry.path.parent.name}/{entry.path.name}"
        if entry.path and names.count(entry.name) > 1
        else entry.name
        for entry in entries
    ]
    printable = (without_surrogates(name)[:MAX_NAME_LENGTH] for name in longer)
    return [replace(e, name=name) for e, name in zip(entries, unique_names(printable), strict=True)]


def _entries(field: Field, output_dir: Path | None) -> Iterator[Entry]:
    if isinstance(field, os.PathLike) or (isinstance(field, str) and not is_inline_json(field)):
        text = os.path.expanduser(path_named(field))  # noqa: PTH111
        if os.path.isdir(text):  # noqa: PTH112
            yield from _in_directory(Path(os.path.abspath(text)), output_dir)  # noqa: PTH100
        elif os.path.lexists(text):
            yield _entry_at(Path(text).absolute())
        elif ".py:" in text.lower():
            file, _, name = text.rpartition(":")
            yield Entry(f"{Path(file).stem}:{name}", text, Path(file).absolute())
        else:
            raise InputError(f"{text}: no such file or directory")
    elif isinstance(field, Iterable) and not isinstance(field, str | bytes | dict | AgentConfig):
        for part in field:
            yield from _entries(part, output_dir)
    else:
        yield Entry("", field)


def _entry_at(path: Path) -> Entry:
    return Entry(path.name if path.is_dir() else path.stem, str(path), path)


def _in_directory(directory: Path, output_dir: Path | None) -> list[Entry]:
    """A directory with a single bot is an entry. Any other holds entries."""
    if directory.resolve() == output_dir:
        raise InputError(f"{directory} holds the entries; name another output directory")
    listing = Listing(directory)
    folders = [at for at in listing.folders if at.resolve() != output_dir]
    bot_folders = [folder for folder in folders if _may_hold_bot(folder)]
    if len(_seated_files(listing)) == 1 and not set(bot_folders) - _used_by(listing):
        return [_entry_at(directory)]
    bots = {*listing.bots, *filter(_is_config, listing.configs), *bot_folders}
    shared = _used_by(listing) - bots  # helpers and data
    configured = {file.with_suffix(".py") for file in listing.configs if file in bots}
    paths = [at for at in sorted([*listing.files, *folders]) if at not in shared | configured]
    others = [at for at in paths if not (at.is_dir() or at.suffix.lower() in _ENTRY_SUFFIXES)]
    others += [at for at in paths if at.name == "__init__.py"]
    note_skipped(dict.fromkeys(others, _NOT_AN_ENTRY))
    if not (entries := [_entry_at(at) for at in paths if at not in others]):
        raise InputError(f"{directory}: no entries in this directory; {_NOT_AN_ENTRY}")
    return entries


def _may_hold_bot(folder: Path) -> bool:
    try:
        return bool(_seated_files(Listing(folder)))
    except InputError:
        return True  # checking it says why it cannot be read


def _is_config(file: Path) -> bool:
    """As opposed to a bot's data."""
    with suppress(InputError):
        data = read_json(file) if file.is_file() else None
        return isinstance(data, dict) and str(data.get("type")).strip().lower() in CONFIGS
    return False


def _seated_files(listing: Listing) -> list[Path]:
    """What a folder would seat as one entry: its configs, or else its bots, or a trained file."""
    trained = [file for file in listing.files if file.suffix.lower() == ".npz"]
    configs = list(filter(_is_config, listing.configs))
    scripts = {file.resolve() for config in configs for file in _files_of(config)}
    bots = [file for file in listing.bots if file.resolve() not in scripts]
    return [*configs, *bots] or trained


def _files_of(file: Path) -> set[Path]:
    """All that a bot's file or config names. A broken one names nothing."""
    with suppress(InputError, OSError):
        is_script = file.suffix.lower() == ".py"
        data = {"type": "python", "class": f"{file.name}:"} if is_script else read_json(file)
        unused = IsolatedBot(Limits(), Profile(), [])  # so that nothing imports it
        return files_needed_by(config_from(data, file.parent).with_isolation(unused))
    return set()


def _used_by(listing: Listing) -> set[Path]:
    """The files and folders that the bots and configs of a directory need, besides themselves."""
    users = [*listing.bots, *filter(_is_config, listing.configs)]
    used = {file for user in users for file in _files_of(user) - {user, user.resolve()}}
    return used | {folder for file in used for folder in file.parents}


class EntryReader(IsolatingReader):
    """Loads one entry. A sandbox shows it neither its rivals nor the results."""

    def __init__(
        self, limits: Limits, entry: Entry, everyone: list[Entry], output_dir: Path | None
    ) -> None:
        super().__init__(limits)
        self._entry, self._output_dir = entry, output_dir and output_dir.resolve()
        self._rivals = [each for each in everyone if each.path != entry.path]

    def load(self) -> AgentConfig:
        path = self._entry.path
        source = self._entry.source
        if path and path.exists() and not (path.is_dir() or path.is_file()):
            raise InputError("it is not a regular file")
        configs = self._read_folder(path) if path and path.is_dir() else self.read(source)
        if len(configs) > 1:
            names = ", ".join(str(config.name) for config in configs)
            raise InputError(
                f"it has {len(configs)} agents ({names:.200}), and an entry has one; "
                "start the other classes' names with _"
            )
        return configs[0]

    def _read_folder(self, folder: Path) -> list[AgentConfig]:
        listing = Listing(folder)
        files = _seated_files(listing)
        scripts = [file for file in files if file.suffix.lower() == ".py" and file.is_file()]
        helpers = {folder / name for at in scripts for name in current_version(at).neighbours}
        configs = []
        for file in [file for file in files if file not in helpers] or files:
            with suppress(NoAgentError):
                configs += self.read(file)
        if not configs:
            self.read(listing.configs)  # one that is broken says why
            why = "".join(f"; {file.name}: {why}" for file, why in listing.skipped.items())
            raise InputError(f"the folder has no .py bot or .json config at its top{why:.500}")
        return configs

    def seated_among(self, profiles: dict[str, Profile]) -> list[str]:
        return [name for name, profile in profiles.items() if not profile.is_base]

    def visible_to(self, config: AgentConfig) -> list[Path]:
        if self._overlaps_another():
            raise InputError("it holds, or links to, another entry or the results")
        for file in config.files():
            if not self._may_read(file):
                raise InputError(f"it needs {file.name}, which is not part of its entry")
        path = self._entry.path
        folder = [path, path.resolve()] if path and path.is_dir() else []
        files = filter(self._may_read, files_needed_by(config))
        return sorted({*folder, *(at for at in files if not (folder and self._entry.owns(at)))})

    def _overlaps_another(self) -> bool:
        """Where a link makes two entries share files, the link is the one at fault."""
        path, owns = self._entry.path, self._entry.owns
        places = [at for each in self._rivals if (at := each.path) and not at.is_symlink()]
        if path and path.is_symlink():
            target = path.resolve()
            kept = [*places, *filter(None, [self._output_dir])]
            if any(target.is_relative_to(at.resolve()) for at in kept):
                return True
        return any(owns(at) for at in (*places, self._output_dir) if at)

    def _may_read(self, file: Path) -> bool:
        """Its own files and, for an entry that is one file, those beside it that are no entry's."""
        path, file = self._entry.path, file.resolve()
        if self._entry.owns(file):
            return True
        if self._output_dir and file.is_relative_to(self._output_dir):
            return False
        is_near = path is None or (path.is_file() and file.is_relative_to(path.resolve().parent))
        rivals = (rival for rival in self._rivals if not (path and rival.owns(path)))
        return is_near and not any(rival.owns(file) for rival in rivals)

    def data_digest(self, config: AgentConfig) -> str:
        """Of the files in its folder, and of those that its code names, such as weights."""
        digest, folder, files = hashlib.sha256(), self._entry.path, files_needed_by(config)
        if folder and folder.is_dir():
            inside = (at for at in folder.rglob("*") if at.suffix not in (".pyc", ".log"))
            files |= {at for at in inside if "/." not in f"/{at.relative_to(folder)}"}
        for file in sorted({at.resolve() for at in files if at.is_file() and self._may_read(at)}):
            with suppress(OSError), file.open("rb") as opened:
                digest.update(hashlib.file_digest(opened, "sha256").digest())
        return digest.hexdigest()
