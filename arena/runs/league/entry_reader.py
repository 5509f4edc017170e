"""Loads a league's entry, and decides which files it may read."""

import hashlib
from contextlib import suppress
from pathlib import Path

from arena.agents.config import AgentConfig
from arena.agents.loading.bot_files import current_version
from arena.agents.loading.field import NoAgentError
from arena.agents.loading.listing import Listing
from arena.agents.loading.needed_files import files_needed_by
from arena.errors import InputError
from arena.isolation.connection import Limits
from arena.isolation.loading import IsolatingReader
from arena.isolation.protocol import Profile
from arena.runs.league.entry_search import Entry, seated_files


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
        files = seated_files(listing)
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
