"""What one chunk costs a Dask scheduler and its client: python benchmarks/cluster.py

Each is one Python process, so the busier of the two limits how many cores a run can use. The run
is a real `compare`, cut into chunks of one game so that two cores can keep both busy.
"""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psutil

from arena import compare
from arena.workers import chunks
from arena.workers import dask_backend as cluster
from arena.workers.job import Job

CONFIGS = Path(__file__).resolve().parent.parent / "examples" / "configs"
FIELD = [CONFIGS / f"{name}.json" for name in ("all_in", "calling", "folding", "random")]
FIELD.append(CONFIGS / "random_aggressive.json")
SEATINGS, WARM_UP, CHUNKS = 60, 1200, 1000


def start(stack, folder, role, *arguments):
    command = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--host", "127.0.0.1"]
    command += [
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        "s.json",
    ]
    process = subprocess.Popen([*command, *arguments], cwd=folder, stderr=subprocess.DEVNULL)
    stack.enter_context(process)
    stack.callback(process.kill)
    return psutil.Process(process.pid)


def measure(address, processes):
    """Each process's CPU-seconds a chunk, and the client's growth in bytes, after the warm-up."""
    samples, submit = [], cluster.Cluster.submit

    def sampling(backend, chunk):
        if chunk.start // SEATINGS in (WARM_UP, WARM_UP + CHUNKS):
            spent = {name: sum(each.cpu_times()[:2]) for name, each in processes.items()}
            samples.append((spent, psutil.Process().memory_info().rss))
        return submit(backend, chunk)

    cluster.Cluster.submit = sampling
    chunks.ChunkSizer.cut = lambda _, start, stop, end_of: (
        range(first, first + SEATINGS) for first in range(start, stop, SEATINGS)
    )
    compare(*FIELD, num_games=WARM_UP + CHUNKS + 1, seed=1, cluster=address)
    (before, small), (after, large) = samples
    return {name: (after[name] - before[name]) / CHUNKS for name in processes}, large - small


def main():
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        processes = {
            "scheduler": start(stack, folder, "scheduler", "--port", "0"),
            "client": psutil.Process(),
            "Dask worker": start(stack, folder, "worker", "--no-nanny", "--nthreads", "4"),
        }
        announcement = Path(folder) / "s.json"
        while not (announcement.exists() and announcement.read_text().endswith("}")):
            time.sleep(0.1)
        costs, growth = measure(json.loads(announcement.read_text())["address"], processes)
    for name, seconds in costs.items():
        print(f"{name + ', CPU a chunk':<44} {1000 * seconds:7.2f} ms")
    for seconds in (Job.chunk_cpu_seconds, chunks.CHUNK_SECONDS):
        cores = seconds / max(costs["scheduler"], costs["client"])
        print(f"{f'cores that could be fed, at {seconds:g} s a chunk':<44} {cores:7.0f}")
    print(f"{f'client memory, growth over {CHUNKS:,} chunks':<44} {growth / 1e6:7.1f} MB")


if __name__ == "__main__":
    main()
