"""Where chunks are played: in this process, on local worker processes, or on a cluster."""

from concurrent.futures import Future, ThreadPoolExecutor
from queue import LifoQueue
from typing import Any, Protocol

from arena._util.blocking_loop import BlockingLoop
from arena._util.interrupts import uninterrupted
from arena._util.resources import available_cores
from arena.agents.loading.needed_files import noting_writes
from arena.workers.job import ChunkResult, Job
from arena.workers.job_pickler import pack
from arena.workers.supervisor import WorkerProcess
from arena.workers.table_runner import TableRunner


class Backend(Protocol):
    @property
    def slots(self) -> int:
        """How many chunks can be played at once."""

    def submit(self, chunk: Any) -> Future[ChunkResult[Any]]:
        """Start a chunk. Wait for it only through `in_order`, which is safe against Ctrl-C."""

    def close(self) -> None:
        """Abandon what is unfinished, and leave nothing running."""


def open_backend(job: Job[Any], workers: int | None, cluster: str | None) -> Backend:
    if cluster is None:
        return InProcess(job) if workers == 0 else Pool(job, workers or available_cores())
    from arena.workers.dask_backend import Cluster

    return Cluster(job, cluster)


class Pool:
    """Each worker process has a thread here that waits on it, and starts when first needed."""

    def __init__(self, job: Job[Any], slots: int) -> None:
        packed = pack(job)
        self.slots, self._configs = slots, job.configs
        self._workers = [WorkerProcess(job, packed) for _ in range(slots)]
        self._idle: LifoQueue[WorkerProcess] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(slots)

    def _play(self, chunk: Any) -> ChunkResult[Any]:
        worker = self._idle.get()
        try:
            played = worker.play(chunk)
        finally:
            self._idle.put(worker)
        played.note_opened(self._configs)
        return played

    def submit(self, chunk: Any) -> Future[ChunkResult[Any]]:
        with uninterrupted():
            return self._threads.submit(self._play, chunk)

    def close(self) -> None:
        with noting_writes(self._configs):  # a bot may save what it has learnt as it closes
            self._close_workers()

    def _close_workers(self) -> None:
        closers = ThreadPoolExecutor(self.slots)
        with uninterrupted():
            self._threads.shutdown(wait=False, cancel_futures=True)
            closed = [closers.submit(worker.close) for worker in self._workers]
        closers.shutdown()
        self._threads.shutdown()
        for future in closed:
            future.result()


class InProcess:
    """For debuggers and profilers. Nothing here can stop an agent that hangs or exits."""

    slots = 0

    def __init__(self, job: Job[Any]) -> None:
        self._job = job
        self._tables = TableRunner(job)
        self._loop = BlockingLoop()
        self._opened = False

    def submit(self, chunk: Any) -> Future[ChunkResult[Any]]:
        if not self._opened:
            self._opened = True
            self._loop.run(self._tables.open())
        played = self._loop.run(self._tables.play_chunk(self._job, chunk))
        played.note_opened(self._job.configs)
        done: Future[ChunkResult[Any]] = Future()
        done.set_result(played)
        return done

    def close(self) -> None:
        try:
            with noting_writes(self._job.configs):
                self._loop.run(self._tables.close())
        finally:
            self._loop.close()
