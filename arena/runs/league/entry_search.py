"""A league's entries: each is one file or one folder, and seats one bot under that name."""

import glob
import os
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from arena._util.names import unique_names
from arena._util.text import without_surrogates
from arena.agents.config import MAX_NAME_LENGTH, AgentConfig
from arena.agents.loading.arguments import source_of
from arena.agents.loading.commands_file import COMMANDS, is_commands_file
from arena.agents.loading.config_text import read_json
from arena.agents.loading.field import Field, is_inline_json, path_named
from arena.agents.loading.listing import Listing, note_skipped
from arena.agents.loading.needed_files import files_needed_by
from arena.agents.registry import CONFIGS, config_from
from arena.errors import InputError
from arena.isolation.connection import Limits
from arena.isolation.launch import BotFiles, is_blueprint
from arena.isolation.protocol import Profile
from arena.isolation.proxy import IsolatedBot

_ENTRY_SUFFIXES = (".py", ".json", ".npz")
_RESULT_STEMS = ("league", "logs", "report", "results")
_NOT_AN_ENTRY = "an entry is a .py bot, a .json config, a trained file or a folder"


@dataclass(frozen=True)
class Entry:
    name: str  # empty for a source without a file, until it has loaded
    source: Any
    path: Path | None = None  # its file or folder
    siblings: tuple[Path, ...] = ()  # of a lone file: the files and folders with its stem

    @cached_property
    def places(self) -> list[Path]:
        """All that it owns, with links resolved. It does not own what a sibling links to."""
        siblings = [at for at in self.siblings if not at.is_symlink()]
        return [at.resolve() for at in (self.path, *siblings) if at]

    def owns(self, file: Path) -> bool:
        target = file.resolve()
        return any(map(target.is_relative_to, self.places))

    @property
    def folder(self) -> Path | None:
        """Where it runs."""
        if self.path is None or self.path.is_dir():
            return self.path
        return _home_of(self.path).parent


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
            yield _entry_at(Path(text).absolute(), output_dir)
        elif ".py:" in text.lower():
            file = source_of(text)
            name = text.removeprefix(f"{file}:")
            path = Path(file).absolute()
            yield Entry(f"{path.stem}:{name}", text, path, _siblings_of(path, output_dir))
        else:
            raise InputError(f"{text}: no such file or directory")
    elif isinstance(field, Iterable) and not isinstance(field, str | bytes | dict | AgentConfig):
        for part in field:
            yield from _entries(part, output_dir)
    else:
        yield Entry("", field)


def _entry_at(path: Path, output_dir: Path | None) -> Entry:
    if path.is_dir():
        return Entry(path.name, str(path), path)
    return Entry(path.stem, str(path), path, _siblings_of(path, output_dir))


def _home_of(file: Path) -> Path:
    """A linked script runs where it really is. A config's paths count from the link."""
    return file.resolve() if file.suffix.lower() == ".py" else file


def _siblings_of(file: Path, output_dir: Path | None) -> tuple[Path, ...]:
    """Such as alice.txt, alice.v2.npy and alice/ for alice.py. Another bot only if it is used."""
    file = _home_of(file)
    if file.stem in _RESULT_STEMS and file.parent.resolve() == output_dir:
        return ()
    pattern = glob.escape(file.stem)
    found = {*file.parent.glob(pattern), *file.parent.glob(f"{pattern}.*")} - {file}
    found = {at for at in found if at.resolve() != output_dir}
    if bots := set(filter(_is_bot, found)):
        used = _files_of(file)
        for other in bots - used - {folder for at in used for folder in at.parents}:
            found.discard(other)
            if other.is_file() and other.stem != file.stem:  # alice.v2.py owns alice.v2.npy
                found = {at for at in found if not f"{at.name}.".startswith(f"{other.stem}.")}
    return tuple(sorted(found))


def _is_bot(path: Path) -> bool:
    if path.is_dir():
        return _may_hold_bot(path, trained_only=True)
    is_config = path.suffix.lower() == ".json" and _is_config(path)
    return path.suffix.lower() == ".py" or is_config or _is_trained(path)


def _is_trained(file: Path) -> bool:
    """As opposed to a bot's own arrays."""
    if file.suffix.lower() != ".npz" or not file.is_file():
        return False
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
        is_push_fold = {"format.npy", "weights0.npy"} <= set(archive.namelist())
        return is_push_fold or is_blueprint(file)
    return False


def _in_directory(directory: Path, output_dir: Path | None) -> list[Entry]:
    """A directory with a single bot is an entry. Any other holds entries."""
    if directory.resolve() == output_dir:
        raise InputError(f"{directory} holds the entries; name another output directory")
    if is_commands_file(directory / COMMANDS):
        return [_entry_at(directory, output_dir)]
    listing = Listing(directory)
    folders = [at for at in listing.folders if at.resolve() != output_dir]
    lone_files = [file for file in listing.files if _is_bot(file) and file not in listing.skipped]
    siblings = {at for file in lone_files for at in _siblings_of(file, output_dir)}
    data = {at for at in siblings if not _is_bot(at)}
    folders = [folder for folder in folders if folder not in data]
    bot_folders = [folder for folder in folders if _may_hold_bot(folder)]
    if len(seated_files(listing)) == 1 and not set(bot_folders) - _used_by(listing):
        return [_entry_at(directory, output_dir)]
    bots = {*listing.bots, *filter(_is_config, listing.configs), *bot_folders}
    # Or else an entry could take a rival out of the league by naming its file.
    bots |= set(filter(_is_trained, listing.files)) - siblings
    shared = (_used_by(listing) - bots) | data  # helpers and data
    configured = {file.with_suffix(".py") for file in listing.configs if file in bots}
    paths = [at for at in sorted([*listing.files, *folders]) if at not in shared | configured]
    others = [at for at in paths if not (at.is_dir() or at.suffix.lower() in _ENTRY_SUFFIXES)]
    others += [at for at in paths if at.name == "__init__.py"]
    note_skipped(dict.fromkeys(others, _NOT_AN_ENTRY))
    if not (entries := [_entry_at(at, output_dir) for at in paths if at not in others]):
        raise InputError(f"{directory}: no entries in this directory; {_NOT_AN_ENTRY}")
    return entries


def _may_hold_bot(folder: Path, trained_only: bool = False) -> bool:
    """With `trained_only`, an .npz file counts only if the arena has trained it."""
    try:
        files = seated_files(Listing(folder))
        return any(map(_is_bot, files)) if trained_only else bool(files)
    except InputError:
        return True  # checking it says why it cannot be read


def _is_config(file: Path) -> bool:
    """As opposed to a bot's data."""
    if is_commands_file(file):
        return True
    with suppress(InputError):
        data = read_json(file) if file.is_file() else None
        return isinstance(data, dict) and str(data.get("type")).strip().lower() in CONFIGS
    return False


def seated_files(listing: Listing) -> list[Path]:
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
        unused = IsolatedBot(Limits(), Profile(), BotFiles())  # so that nothing imports it
        return files_needed_by(config_from(data, file.parent).with_isolation(unused))
    return set()


def _used_by(listing: Listing) -> set[Path]:
    """The files and folders that the bots and configs of a directory need, besides themselves."""
    users = [*listing.bots, *filter(_is_config, listing.configs)]
    used = {file for user in users for file in _files_of(user) - {user, user.resolve()}}
    return used | {folder for file in used for folder in file.parents}
