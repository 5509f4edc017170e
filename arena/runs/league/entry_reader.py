"""Loads a league's entry, and decides which files it may read."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from arena.agents.config import AgentConfig
from arena.agents.loading.bot_files import current_version
from arena.agents.loading.field import NoAgentError
from arena.agents.loading.listing import Listing
from arena.agents.loading.needed_files import files_needed_by
from arena.errors import InputError
from arena.isolation.connection import Limits
from arena.isolation.launch import BotFiles
from arena.isolation.loading import IsolatingReader
from arena.isolation.protocol import Profile
from arena.runs.league.chat_entries import is_at_organisers_server, with_key_only_if_allowed
from arena.runs.league.entry_search import Entry, seated_files


class EntryReader(IsolatingReader):
    """Loads one entry. Unless --no-sandbox is given, it sees neither its rivals nor the results."""

    def __init__(
        self, limits: Limits, entry: Entry, everyone: list[Entry], output_dir: Path | None
    ) -> None:
        super().__init__(limits)
        self._entry, self._output_dir = entry, output_dir and output_dir.resolve()
        self._rivals = [each for each in everyone if each.path != entry.path]
        self.written: set[Path] = set()
        """Its logs and caches, which the digests leave out."""
        self._is_restricted = limits.confined or bool(limits.sandbox)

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
        files = seated_files(listing)
        for file in files or listing.configs:  # a link would have us read and quote its target
            self._check_is_own(file)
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

    def checked(self, config: AgentConfig, stem: str | None) -> AgentConfig:
        if is_at_organisers_server(config, self.limits):  # so `files_of` is never asked
            self._check_is_apart()
        return super().checked(with_key_only_if_allowed(config, self.limits), stem)

    def _is_exposed(self, config: AgentConfig) -> bool:
        return super()._is_exposed(config) and not is_at_organisers_server(config, self.limits)

    def seated_among(self, profiles: dict[str, Profile]) -> list[str]:
        return [name for name, profile in profiles.items() if not profile.is_base]

    def files_of(self, config: AgentConfig) -> BotFiles:
        self._check_remote(config)
        self._check_is_apart()
        for file in config.files():
            self._check_is_own(file)
        needed = files_needed_by(config)
        return BotFiles.of(self._own_paths(needed), self._entry.folder, self._sent_files(needed))

    def _check_remote(self, config: AgentConfig) -> None:
        if config.uses_network and not self.limits.allow_remote:
            raise InputError("it plays over the network, which needs --allow-remote")
        if names := config.variables():
            raise InputError(
                f"its headers name ${{{names[0]:.80}}}, and a league never expands a variable"
            )

    def _check_is_apart(self) -> None:
        if self._is_restricted and self._overlaps_another():
            raise InputError("it holds, or links to, another entry or the results")

    def _check_is_own(self, file: Path) -> None:
        if self._is_restricted and not self._may_read(file):
            raise InputError(f"it needs {file.name}, which is not part of its entry")

    def _own_paths(self, needed: set[Path]) -> set[Path]:
        path = self._entry.path
        folders = [path, path.resolve()] if path and path.is_dir() else []
        files = filter(self._may_read, [*needed, *self._entry.siblings])
        return {*folders, *(at for at in files if not (folders and self._entry.owns(at)))}

    def _sent_files(self, needed: set[Path]) -> list[Path]:
        places = filter(None, [self._entry.path, *self._entry.places, *self._entry.siblings])
        files = needed | {file for place in places for file in _files_in(place)}
        if self._is_restricted:
            files = set(filter(self._may_read, files))
        return sorted(Path(os.path.normpath(file)) for file in files if file.is_file())

    def _overlaps_another(self) -> bool:
        """Where a link makes two entries share files, the link is the one at fault."""
        path = self._entry.path
        rivals = [each for each in self._rivals if each.path and not each.path.is_symlink()]
        others = [place for rival in rivals for place in rival.places]
        others += filter(None, [self._output_dir])
        if path and path.is_symlink() and any(map(path.resolve().is_relative_to, others)):
            return True
        folders = [place for place in self._entry.places if place.is_dir()]
        return any(other.is_relative_to(folder) for folder in folders for other in others)

    def _may_read(self, file: Path) -> bool:
        """Its own files and, for an entry that is one file, those beside it that are no entry's."""
        path, file = self._entry.path, file.resolve()
        if self._entry.owns(file):
            return True
        if file.is_dir() or (self._output_dir and file.is_relative_to(self._output_dir)):
            return False
        if path and not (path.is_file() and _is_open_to_neighbours(file, path.resolve().parent)):
            return False
        rivals = (rival for rival in self._rivals if not (path and rival.owns(path)))
        return not any(rival.owns(file) for rival in rivals)

    def data_digest(self, config: AgentConfig) -> str:
        """Of the files in its folder, and of those that its code names, such as weights."""
        digest, path, files = hashlib.sha256(), self._entry.path, files_needed_by(config)
        if path and path.is_dir():
            files |= set(_data_in(path))
        for file in self._readable(files):
            digest.update(_digest_of_file(file))
        return digest.hexdigest()

    def siblings_digest(self) -> str:
        """Of the names and contents of the siblings with its stem."""
        digest = hashlib.sha256()
        for sibling in self._entry.siblings:
            for file in sorted(_data_in(sibling)):
                if self._readable([file]):
                    digest.update(bytes(file.relative_to(sibling.parent)) + _digest_of_file(file))
        return digest.hexdigest()

    def _readable(self, files: Iterable[Path]) -> list[Path]:
        readable = {at.resolve() for at in files if at.is_file() and self._may_read(at)}
        return sorted(readable - self.written)


def _is_open_to_neighbours(file: Path, folder: Path) -> bool:
    """Hidden files, such as .env, and another league's results are the organiser's own."""
    if not file.is_relative_to(folder) or _is_hidden(file.relative_to(folder)):
        return False
    folders = [at for at in file.parents if at.is_relative_to(folder)]
    return not any((at / "league.sqlite").exists() for at in folders)


def _is_hidden(relative: Path) -> bool:
    return any(part.startswith(".") for part in relative.parts)


def _files_in(place: Path) -> Iterator[Path]:
    """The file, or what is in the folder, without hidden folders such as .git."""
    for path in place.rglob("*") if place.is_dir() else [place]:
        if path.suffix != ".pyc" and not _is_hidden(path.relative_to(place).parent):
            yield path


def _data_in(place: Path) -> Iterator[Path]:
    """The file, or what is in the folder, without what a run of the bot may leave there."""
    for path in _files_in(place):
        if path.suffix != ".log" and not _is_hidden(path.relative_to(place)):
            yield path


def _digest_of_file(file: Path) -> bytes:
    with suppress(OSError), file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").digest()
    return b""
