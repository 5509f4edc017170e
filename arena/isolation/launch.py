"""How a bot's process is started: its command, its environment, and what it may read and write."""

import os
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena._util.output_kinds import archive_of
from arena._util.scratch import Scratch
from arena.agents.config import AgentConfig
from arena.agents.remote.program import ProgramConfig
from arena.confinement import policy
from arena.confinement.installation import clean_environment, shared_path_above, shared_paths
from arena.errors import InputError
from arena.isolation.sandbox import host_command

WAYS_OUT = (
    "--sandbox COMMAND starts the entries through a sandbox of yours, and --no-sandbox runs them "
    "with all of your rights"
)


class SandboxError(InputError):
    """No bot is at fault: the process did not get as far as loading one."""


@dataclass(frozen=True)
class BotFiles:
    """The paths are relative, so that they also hold in a cluster worker's copy of the files."""

    readable: list[Path] = field(default_factory=list)
    folder: Path | None = None  # in which it runs
    has_blueprint: bool = False
    sent: list[Path] | None = None  # to a cluster, by absolute paths; None for all that it names

    @classmethod
    def of(
        cls, paths: Iterable[Path], folder: Path | None = None, sent: list[Path] | None = None
    ) -> "BotFiles":
        readable = [Path(os.path.relpath(path)) for path in sorted(paths)]
        archives = [file for path in readable for file in (path, *path.glob("**/*.npz"))]
        has_blueprint = any(map(is_blueprint, archives))
        return cls(readable, folder and Path(os.path.relpath(folder)), has_blueprint, sent)


def is_blueprint(file: Path) -> bool:
    is_archive = file.suffix.lower() == ".npz" and file.is_file()
    return is_archive and archive_of("holdem-arena blueprint")(file)


def check_can_confine() -> None:
    if cause := policy.why_unavailable():
        raise SandboxError(f"this system cannot confine a league's entries: {cause}. {WAYS_OUT}")
    refuse_if_shared(Path(tempfile.gettempdir()), "the temporary folder (TMPDIR)")


def refuse_if_shared(path: Path, what: str) -> None:
    if folder := shared_path_above(path):
        raise SandboxError(
            f"every entry could read {what}, because {path} is under {folder}, which entries "
            f"need. Move it elsewhere. Otherwise {WAYS_OUT}"
        )


class Launch:
    """All that starts one process. `clean_up` removes its scratch folder."""

    def __init__(
        self, config: AgentConfig, files: BotFiles, sandbox: list[str], confined: bool
    ) -> None:
        if isinstance(config, ProgramConfig):
            system_files = filter(Path.exists, map(Path, config.system_files))
            files = replace(files, readable=[*files.readable, *system_files])
        self.command = host_command(sandbox, files.readable)
        self.environment = dict(os.environ)
        self.folder = str(files.folder.absolute()) if files.folder else None
        self.policy: policy.Policy | None = None
        """What the process applies to itself."""
        if self.folder:  # on a cluster, the config's paths count from the worker's directory
            config = config.moved(Path.absolute)
        self.config = config.with_isolation(None)
        self._scratch: Scratch | None = None
        if files.has_blueprint:
            _fill_cache()
        if confined and not config.uses_network:
            self._confine(files)

    def clean_up(self) -> None:
        if self._scratch:
            self._scratch.remove()

    def _confine(self, files: BotFiles) -> None:
        check_can_confine()  # a cluster's worker is another system
        self._scratch = Scratch()
        self.environment = clean_environment(self._scratch.path)
        readable = [os.path.abspath(path) for path in (*shared_paths(), *files.readable)]  # noqa: PTH100
        allowed = policy.Policy(readable, [self._scratch.path], policy.landlock_version())
        if isinstance(self.config, ProgramConfig):  # its process is the dealer, which must listen
            self.config = self.config.confined_by(allowed)
        else:
            self.policy = allowed


def _fill_cache() -> None:
    """A blueprint needs the card tables, and a bot cannot write them to the cache."""
    from arena.solvers.blueprint.cards.buckets import load_buckets

    load_buckets(1)
