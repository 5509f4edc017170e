"""The postflop solver on six spots that b-inary/postflop-solver has solved: values, time, memory.

The peer's time is recorded as work: its CPU-seconds to reach 0.5% of the pot, times the rate of
`timing.yardstick` on its machine. The same rate, measured here, turns our time into work.
"""

import argparse
import json
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil
from timing import rate, yardstick

from arena._util.resources import peak_memory
from arena.solvers.postflop import solve_spot

SPOTS = Path(__file__).parents[1] / "tests" / "solvers" / "postflop" / "spots.jsonl"


def solve(spot, workers=1):
    given = {key: spot[key] for key in ("board", "oop", "ip", "pot", "stack", "bets")}
    return solve_spot(**given, max_raises=None, workers=workers)


def measure(spot):
    """In a process of its own, so that the peak of memory is this spot's."""
    solve(spot | {"board": "2c3d4h8s9s", "stack": 1})  # start-up
    before, seconds = psutil.Process().memory_info().rss, []
    for _ in range(1 if spot["peer_mb"] else 9):
        started = time.process_time()
        solved = solve(spot)
        figures = solved.oop_value, solved.oop_equity
        seconds.append(time.process_time() - started)
    megabytes = max(0, peak_memory() - before) / 1e6
    reached = solved.iterations, solved.exploitability_percent
    return *figures, *reached, statistics.median(seconds), megabytes


def report(spot):
    """Print a row, and return whether the value and the equity agree with the peer's."""
    before = rate(yardstick)
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        value, equity, iterations, percent, seconds, megabytes = pool.submit(measure, spot).result()
    work = seconds * statistics.geometric_mean([before, rate(yardstick)])
    error = 100 * abs(value - spot["oop_value"]) / spot["pot"]
    agrees = error <= percent + 0.1 and abs(equity - spot["oop_equity"]) < 1e-5
    print(
        f"{spot['id']:<14}{iterations:>4} iterations to {percent:.2f}%, value off by {error:.2f}% "
        f"({'agrees' if agrees else 'WRONG'}); {seconds:6.3f} CPU-s = "
        f"{work / spot['peer_work']:.2f} of the peer's; {megabytes:.0f} MB, peer {spot['peer_mb']}",
        flush=True,
    )
    return agrees


def compare_threads(spot, workers):
    seconds, values = [], set()
    for count in (1, workers):
        started = time.perf_counter()
        solved = solve(spot, count)
        seconds.append(time.perf_counter() - started)
        values.add(solved.oop_value)
    print(
        f"{spot['id']:<14}{seconds[0] / seconds[1]:.2f} times as fast on {workers} threads, with "
        f"{'the same' if len(values) == 1 else 'ANOTHER'} result"
    )
    return len(values) == 1


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, help="compare this many threads with one instead")
    workers = parser.parse_args().workers
    spots = list(map(json.loads, SPOTS.read_text().splitlines()))
    if workers:
        passed = [compare_threads(spot, workers) for spot in spots if spot["peer_mb"]]
    else:
        passed = list(map(report, spots))
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
