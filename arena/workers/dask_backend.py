"""Plays chunks on a Dask cluster. Each of its threads drives one ordinary worker process."""

import asyncio
import logging
import pickle
import time
import uuid
import warnings
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from arena._util.interrupts import uninterrupted
from arena.errors import InputError, RunError, import_extra
from arena.workers.file_bundle import bundle_job
from arena.workers.job import ChunkResult, Job
from arena.workers.opened_on_cluster import checked_on_client

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 60.0
CLOSE_SECONDS = 15.0
POLL_SECONDS = 0.5
_DISTRIBUTION = "holdem-arena"


class Cluster:
    def __init__(self, job: Job[Any], address: str) -> None:
        distributed = import_extra("distributed", "cluster")
        bundle = pickle.dumps(bundle_job(job))
        self._address, self._run = address, f"arena-{uuid.uuid4().hex}"
        self._job, self._submitted = job, 0
        self._pending: set[Future[ChunkResult[Any]]] = set()
        self._worker_watch: Future[None] | None = None
        self._client = _connect(distributed, address)
        self._loop = self._client.loop.asyncio_loop
        try:
            self.slots = self._wait_for_threads()
            self._install_plugins(bundle)
        except BaseException as error:
            self.close()
            if isinstance(error, OSError):
                raise self._lost(error) from None
            raise
        self._worker_watch = asyncio.run_coroutine_threadsafe(self._watch_workers(), self._loop)

    def _wait_for_threads(self) -> int:
        deadline = time.monotonic() + NO_WORKER_SECONDS
        while not (threads := sum(self._client.nthreads().values())):
            if time.monotonic() > deadline:
                raise self._no_workers()
            time.sleep(POLL_SECONDS / 5)
        return int(threads)

    def _install_plugins(self, bundle: bytes) -> None:
        from arena.workers.dask_plugins import CleanupPlugin, RunPlugin, identity, mismatch

        # First by Dask's own report, which needs none of our code on the other side.
        _check_installed(self._client.get_versions(packages=[_DISTRIBUTION]))
        ours = identity()
        for worker, theirs in self._client.run(identity, on_error="ignore").items():
            if problem := mismatch(worker, theirs, ours):
                raise RunError(problem)
        self._client.register_plugin(CleanupPlugin(self._run, self._client.id), name=self._run)
        self._client.register_plugin(RunPlugin(ours, bundle), name=self._run)

    def _no_workers(self) -> RunError:
        return RunError(
            f"the cluster at {self._address} has had no workers for {NO_WORKER_SECONDS:g} s; "
            f"start some with: dask worker {self._address}"
        )

    def _lost(self, error: BaseException) -> RunError:
        cause = getattr(error, "reason", None) or f"{type(error).__name__}: {error}"
        return RunError(f"lost the cluster at {self._address} ({cause})")

    async def _watch_workers(self) -> None:
        """Follow workers as they come and go. Dask itself would wait for ever once all had gone."""
        last_seen = time.monotonic()
        while time.monotonic() - last_seen < NO_WORKER_SECONDS:
            await asyncio.sleep(POLL_SECONDS)
            with suppress(OSError, AttributeError):  # a lost scheduler fails the chunks themselves
                if threads := sum((await self._client.scheduler.ncores()).values()):
                    self.slots, last_seen = threads, time.monotonic()

    async def _outcome(self, key: str, chunk: bytes) -> ChunkResult[Any]:
        from distributed import KilledWorker

        from arena.workers.dask_plugins import play

        assert self._worker_watch is not None
        try:
            task = self._client.submit(play, self._run, chunk, key=key, pure=False)
            try:
                answer = asyncio.ensure_future(task)
                while not (await asyncio.wait([answer], timeout=POLL_SECONDS))[0]:
                    if self._worker_watch.done():
                        raise self._no_workers()
                outcome: ChunkResult[Any] | Exception = pickle.loads(answer.result())
            finally:
                answer.cancel()
                task.release()
        except RunError:
            raise
        except KilledWorker:
            raise RunError("Dask workers kept dying on the same hands; see their logs") from None
        except Exception as error:
            raise self._lost(error) from None
        if isinstance(outcome, Exception):
            raise outcome
        for number, opened in outcome.opened.items():
            outcome.opened[number] = checked_on_client(opened, self._job.configs[number])
        outcome.note_opened(self._job.configs)
        return outcome

    def submit(self, chunk: Any) -> Future[ChunkResult[Any]]:
        self._submitted += 1
        with uninterrupted():
            outcome = self._outcome(f"chunk-{self._run}-{self._submitted}", pickle.dumps(chunk))
            future = asyncio.run_coroutine_threadsafe(outcome, self._loop)
            self._pending.add(future)
            future.add_done_callback(self._pending.discard)
        return future

    def close(self) -> None:
        with uninterrupted():
            for future in (*self._pending.copy(), self._worker_watch):
                if future is not None:
                    future.cancel()
        # Whatever fails here, the scheduler's CleanupPlugin does once this client has gone.
        with suppress(Exception):
            if self._client.status == "running":
                unregister = self._client.scheduler.unregister_worker_plugin
                self._client.sync(unregister, name=self._run, callback_timeout=CLOSE_SECONDS)
        # Dask logs a traceback when its attempt to reconnect is cut short.
        log = logging.getLogger("distributed.client")
        was_disabled, log.disabled = log.disabled, True
        with suppress(Exception):
            self._client.close(timeout=CLOSE_SECONDS)
        log.disabled = was_disabled


def _connect(distributed: Any, address: str) -> Any:
    if not address.strip():  # Dask would start a cluster of its own
        raise InputError("--cluster needs a scheduler's address, such as tcp://10.0.0.1:8786")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", distributed.versions.VersionMismatchWarning)
            return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise InputError(f"--cluster {address} is not a scheduler's address: {error}") from None
    except Exception as error:
        raise RunError(f"no Dask scheduler answers at {address} ({error})") from None


def _check_installed(report: dict[str, Any]) -> None:
    places = {f"the worker {address}": found for address, found in report["workers"].items()}
    for place, found in (places | {"the scheduler": report["scheduler"]}).items():
        for package in (_DISTRIBUTION, "distributed"):
            theirs, ours = (side["packages"].get(package) for side in (found, report["client"]))
            if theirs != ours:
                there = f"{package} {theirs}" if theirs else f"no {package}"
                raise RunError(f"version mismatch: {place} has {there}, but this client has {ours}")
