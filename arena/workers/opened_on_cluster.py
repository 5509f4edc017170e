"""The files that bots open: which to send to a cluster, and what its workers report of them."""

import os
from collections.abc import Iterable
from pathlib import Path

from arena.agents.config import AgentConfig
from arena.agents.opened_files import OpenedFiles, Stamp, stamp_of
from arena.errors import RunError


def opened_to_send(configs: Iterable[AgentConfig], most_bytes: int) -> set[Path]:
    """What the agents have read near their own folders or the current one.

    Hidden files may hold keys, and a larger file is one that the workers have themselves.
    """
    files = set()
    for config in configs:
        folders = (config.folder().parent, Path.cwd())
        for file in map(Path, config.opened.read.keys() - config.opened.written):
            inner = [file.relative_to(at) for at in folders if file.is_relative_to(at)]
            is_near = any(not any(part.startswith(".") for part in at.parts) for at in inner)
            if is_near and (stamp := stamp_of(file)) and stamp.size <= most_bytes:
                files.add(file)
    return files


def as_on_client(opened: OpenedFiles, root: Path) -> OpenedFiles:
    """Those that are among the run's files under `root`, by the paths that the client has."""
    inside = f"{os.path.realpath(root)}/"

    def outside(file: str) -> str:
        return f"/{file.removeprefix(inside)}"

    read = {outside(file): at for file, at in opened.read.items() if file.startswith(inside)}
    return OpenedFiles(read, {outside(file) for file in opened.written if file.startswith(inside)})


def checked_on_client(opened: OpenedFiles, config: AgentConfig) -> OpenedFiles:
    """With the client's own stamps. A bot that went without one of its files stops the run.

    A league's entry cannot stop it: the entry was sent all that it owns.
    """
    is_entry = config.isolation is not None and config.isolation.own_files is not None
    for file, stamp in opened.read.items():
        if stamp is None and file not in opened.written and Path(file).is_file() and not is_entry:
            raise RunError(
                f"{config.name} opens {file}, which was not sent to the cluster; "
                'name it under "files" in the bot\'s config'
            )
    read = [file for file, stamp in opened.read.items() if not _is_unsent_link(file, stamp)]
    return OpenedFiles({file: stamp_of(file) for file in read}, opened.written)


def _is_unsent_link(file: str, stamp: Stamp | None) -> bool:
    """Whether it was not sent because it leads out of its entry."""
    return stamp is None and os.path.realpath(file) != file
