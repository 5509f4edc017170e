"""The plugins that a run installs on a Dask scheduler and its workers."""

import asyncio
import hashlib
import pickle
import shutil
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from distributed import Reschedule, SchedulerPlugin, WorkerPlugin, get_worker

import arena
import arena.agents
import arena.historians
from arena.errors import InputError, RunError
from arena.workers.opened_on_cluster import as_on_client
from arena.workers.supervisor import WorkerProcess

Identity = tuple[str, str]


def identity() -> Identity:
    """The versions here, and a digest of the arena's Python source."""
    digest = hashlib.sha256()
    for package in (arena, arena.agents, arena.historians):
        folder = Path(str(package.__file__)).parent
        for path in sorted(folder.rglob("*.py")):
            # A wheel has these inside `arena`, and a checkout beside it.
            if path.relative_to(folder).parts[0] not in ("agents", "historians", "examples"):
                digest.update(path.read_bytes())
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    return f"holdem-arena {arena.__version__} on Python {python}", digest.hexdigest()[:8]


def mismatch(worker: str, theirs: Identity, ours: Identity) -> str | None:
    if theirs == ours:
        return None
    there, here = (
        f"{versions} (source {source})" if theirs[0] == ours[0] else versions
        for versions, source in (theirs, ours)
    )
    return f"version mismatch: the worker {worker} has {there}, but this client has {here}"


class RunPlugin(WorkerPlugin):
    """Holds one run's files and worker processes. Dask also gives it to workers that join later."""

    def __init__(self, client_identity: Identity, bundle: bytes) -> None:
        self._client_identity, self._bundle = client_identity, bundle

    def setup(self, worker: Any) -> None:
        self._address, self._scratch = worker.address, worker.local_directory
        self._lock = threading.Lock()
        self._root: Path | None = None
        self._processes: list[WorkerProcess] = []
        self._idle: list[WorkerProcess] = []
        self._closed = False

    def _take_process(self) -> WorkerProcess:
        with self._lock:
            if self._closed:
                raise RunError("the run has stopped")
            if self._idle:
                return self._idle.pop()
            if not self._processes:
                if problem := mismatch(self._address, identity(), self._client_identity):
                    raise RunError(problem)
                self._root = self._root or Path(tempfile.mkdtemp("", "arena-", self._scratch))
                self._job = pickle.loads(self._bundle).unpack(self._root)
                self._bundle = b""
            self._processes.append(WorkerProcess(*self._job))
            return self._processes[-1]

    def play(self, chunk: bytes) -> bytes:
        """The pickled outcome. An error is returned too, or Dask would log it as a crash."""
        try:
            process = self._take_process()
            try:
                played = process.play(pickle.loads(chunk))
                assert self._root
                for number, opened in played.opened.items():
                    played.opened[number] = as_on_client(opened, self._root)
                return pickle.dumps(played)
            finally:
                self._idle.append(process)
        except (InputError, RunError) as error:
            if self._closed:  # this worker is leaving, and another can play the chunk
                raise Reschedule from None
            return pickle.dumps(error)

    def _close(self) -> None:
        with self._lock:
            self._closed = True
        closers = [threading.Thread(target=process.close) for process in self._processes]
        for closer in closers:
            closer.start()
        for closer in closers:
            closer.join()
        if self._root:
            shutil.rmtree(self._root, ignore_errors=True)

    async def teardown(self, worker: Any) -> None:
        await asyncio.to_thread(self._close)


def play(run: str, chunk: bytes) -> bytes:
    plugin = get_worker().plugins.get(run)
    if not isinstance(plugin, RunPlugin):  # the run has just ended
        return pickle.dumps(RunError("the run has stopped"))
    return plugin.play(chunk)


class CleanupPlugin(SchedulerPlugin):
    """Removes the run from the workers when its client goes, even one that was killed."""

    def __init__(self, run: str, client: str) -> None:
        self._run, self._client = run, client

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self._client:
            self._clearing = asyncio.create_task(self._clear(scheduler))

    async def _clear(self, scheduler: Any) -> None:
        with suppress(ValueError, OSError):  # the client has done it, or a worker has gone
            await scheduler.unregister_worker_plugin(None, self._run)
        scheduler.remove_plugin(self._run)
