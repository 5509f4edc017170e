"""A job with the user's files that it needs, for a machine that has none of them.

The files keep their absolute paths, under one folder. A worker then runs in its copy of the
client's directory, so a relative path means there what it means here.
"""

import copy
import os
import pickle
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.agents.import_path import is_installed, own_import_path
from arena.agents.loading.needed_files import needed_files
from arena.errors import InputError
from arena.workers.job import Job, PlayOptions
from arena.workers.job_pickler import JobPickler
from arena.workers.opened_on_cluster import opened_to_send

MAX_BYTES = 2**30


@dataclass(frozen=True)
class FileBundle:
    packed_job: bytes
    names: list[str]
    play_options: PlayOptions
    files: dict[Path, tuple[int, bytes]]  # each one's permissions and content
    folders: set[Path]
    directory: Path
    import_path: list[Path]

    def unpack(self, root: Path) -> tuple[Job[Any], bytes]:
        """Write the files, and return what a WorkerProcess takes. No user's code is run."""

        def inside(path: Path) -> Path:
            return root / path.relative_to(path.anchor)

        for folder in self.folders:
            inside(folder).mkdir(parents=True, exist_ok=True)
        for path, (mode, content) in self.files.items():
            inside(path).write_bytes(content)
            inside(path).chmod(mode)
        placeholder: Job[Any] = Job([], self.play_options)
        placeholder.names = self.names
        import_path = [str(inside(entry)) for entry in self.import_path]
        job = _RelocatedJob(inside(self.directory), import_path, self.packed_job)
        return placeholder, pickle.dumps(job)


@dataclass
class _RelocatedJob:
    """Unpickles as the job, after moving the process into the unpacked files."""

    directory: Path
    import_path: list[str]
    packed_job: bytes

    def __reduce__(self) -> tuple[Any, ...]:
        return _load_relocated, (self.directory, self.import_path, self.packed_job)


def _load_relocated(directory: Path, import_path: list[str], packed_job: bytes) -> Any:
    os.chdir(directory)
    sys.path[:0] = import_path
    return pickle.loads(packed_job)


def bundle_job(job: Job[Any]) -> FileBundle:
    here = Path.cwd()
    folders = {here}

    def move(path: Path) -> Path:
        path = path.resolve()
        if path.is_dir():
            folders.add(path)
        return path if is_installed(path) else Path(os.path.relpath(path, here))

    relocated = copy.copy(job)
    relocated.configs = [config.moved(move) for config in job.configs]
    import_path = own_import_path()
    pickler = JobPickler(move)
    packed = pickler.pack(relocated)
    files = _read(_files_to_send(job, import_path, pickler.files))
    folders |= {path.parent for path in files}
    return FileBundle(packed, job.names, job.play_options, files, folders, here, import_path)


def _files_to_send(job: Job[Any], import_path: list[Path], pickled: set[Path]) -> set[Path]:
    """A link arrives as a copy, so a league's entry must not be sent all that it names."""
    listed: set[Path] = set()
    searched = []
    for config in job.configs:
        if config.isolation and config.isolation.own_files is not None:
            listed.update(config.isolation.own_files)
        else:
            searched.append(config)
    opened = opened_to_send(searched, MAX_BYTES // 2)
    return listed | needed_files(searched, import_path, pickled | opened)


def _read(paths: Iterable[Path]) -> dict[Path, tuple[int, bytes]]:
    try:
        found = {path: path.stat() for path in paths}
        if sum(status.st_size for status in found.values()) > MAX_BYTES:
            largest = max(found, key=lambda path: found[path].st_size)
            raise InputError(
                f"the agents' files are over {MAX_BYTES // 2**30} GiB, too much to send (the "
                f"largest is {largest}); keep it on the workers, and have the bot read its path "
                "from an environment variable"
            )
        return {path: (status.st_mode & 0o777, path.read_bytes()) for path, status in found.items()}
    except OSError as error:
        raise InputError(f"cannot send {error.filename} to the workers: {error.strerror}") from None
