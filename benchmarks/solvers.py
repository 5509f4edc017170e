"""The solvers' whole commands. `--train SEED...` also trains push/fold on each of those seeds."""

import argparse
import json
import subprocess
import sys
import tempfile
import time

import pyspiel
from timing import cpu_seconds

TARGET = 1e-4


def command(*arguments):
    """A command's JSON result, its CPU-seconds and its seconds on the clock."""
    cpu, wall = cpu_seconds(), time.perf_counter()
    line = [sys.executable, "-P", "-m", "arena", *map(str, arguments), "--json"]
    done = subprocess.run(line, capture_output=True, check=True)
    return json.loads(done.stdout), cpu_seconds() - cpu, time.perf_counter() - wall


def open_spiel_leduc():
    """CPU-seconds in the iterations alone: neither starting up nor checking the target counts."""
    game = pyspiel.load_game("leduc_poker")
    solver, spent, iterations = pyspiel.CFRPlusSolver(game), 0.0, 0
    while pyspiel.exploitability(game, solver.average_policy()) > TARGET:
        started = cpu_seconds()
        for _ in range(25):
            solver.evaluate_and_update_policy()
        spent, iterations = spent + cpu_seconds() - started, iterations + 25
    return spent, iterations


def worst_mbb(result):
    return 1000 * max(stack["exploitability"] for stack in result["stacks"].values())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", nargs="+", type=int, default=[], metavar="SEED")
    seeds = parser.parse_args().train
    ours = sorted(command("solve", "leduc", "--target", TARGET)[1] for _ in range(3))[1]
    theirs, iterations = open_spiel_leduc()
    print(
        f"solve leduc to {TARGET:g}: {ours:.2f} CPU-s; OpenSpiel's CFR+ {theirs:.1f} CPU-s "
        f"({iterations:,} iterations) = {theirs / ours:.1f} times sooner  (10)"
    )
    result, cpu, _ = command("solve", "pushfold")
    print(
        f"solve pushfold, 19 stacks: {cpu:.1f} CPU-s, at worst {worst_mbb(result):.4f} mbb  (0.1)"
    )
    for seed in seeds:
        with tempfile.TemporaryDirectory() as folder:
            result, cpu, wall = command("train", "pushfold", "-o", f"{folder}/w.npz", "-s", seed)
        print(
            f"train pushfold, seed {seed}: {wall:.0f} s  (120), {cpu:.0f} CPU-s, "
            f"at worst {worst_mbb(result):.2f} mbb  (3)",
            flush=True,
        )


if __name__ == "__main__":
    main()
