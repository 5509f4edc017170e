"""Hand histories: hands per CPU-second beside OpenSpiel, memory, and the gain from all cores."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from hands import FIVE
from timing import versus, yardstick

import arena
from arena._util.outputs import Output
from arena.histories.tasks import nothing
from arena.runs.hands.run import Histories, export_decisions, ledger_of

ARENA = [sys.executable, "-P", "-m", "arena"]
HANDS = 20_000
# A child's peak memory starts from its parent's, so a small process stands in between.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def generate(path: Path, hands: int) -> str:
    options = ["-o", path, "-n", str(hands), "-s", "1", "--min-players", "3"]
    subprocess.run([*ARENA, "generate", *FIVE, *options], check=True, capture_output=True)
    return os.fspath(path)


def verify(file: str) -> int:
    histories = Histories([file], workers=0)
    for _ in histories.batches(nothing):
        pass
    return histories.summary.valid


def export(file: str, path: Path) -> int:
    with Output(path, force=True) as output:
        export_decisions(histories := Histories([file], workers=0), output)
    return histories.summary.valid


def write(path: Path) -> int:
    options = {"num_games": HANDS, "min_players": 3, "seed": 1, "workers": 0, "force": True}
    return arena.generate(*FIVE, output=path, **options).hands


def seconds(*arguments: object) -> float:
    started = time.monotonic()
    subprocess.run([*ARENA, "hands", *map(str, arguments)], check=True, capture_output=True)
    return time.monotonic() - started


def peak_megabytes(*arguments: object) -> float:
    command = [sys.executable, "-c", PEAK, *ARENA, "hands", *map(str, arguments)]
    return int(subprocess.check_output(command)) / (2**20 if sys.platform == "darwin" else 2**10)


def speed(folder: Path) -> None:
    usual, parquet = generate(folder / "usual.ohh", HANDS), folder / "decisions.parquet"
    for label, work in {
        "hands verify": lambda: verify(usual),
        "hands stats": lambda: ledger_of(Histories([usual], workers=0)).hands,
        "hands export": lambda: export(usual, parquet),
        "generate -o x.parquet": lambda: write(parquet),
        "generate -o x.ohh": lambda: write(folder / "x.ohh"),
    }.items():
        versus(f"{label}, 3 seats", work, yardstick, "OpenSpiel")


def formats(folder: Path) -> None:
    for name in ("x.phhs", "x.txt"):
        path = folder / name
        versus(f"generate -o {name}", partial(write, path), yardstick, "OpenSpiel", repeats=1)
        versus(
            f"hands verify {name}", partial(verify, str(path)), yardstick, "OpenSpiel", repeats=1
        )


def scale(folder: Path) -> None:
    small, large = (generate(folder / f"{n}.ohh", n) for n in (5 * HANDS, 25 * HANDS))
    export, convert = (["-o", folder / name, "--force"] for name in ("x.pq", "x.txt"))
    for command, *options in (["verify"], ["stats"], ["export", *export], ["convert", *convert]):
        peaks = [peak_megabytes(command, file, *options) for file in (small, large)]
        growth = (peaks[1] - peaks[0]) * 2**20 / (20 * HANDS)
        alone, together = (seconds(command, large, *options, *n) for n in (["--workers", 0], []))
        print(
            f"hands {command}, {25 * HANDS:,} hands: {peaks[1]:.0f} MB, {growth:.0f} more bytes "
            f"per hand; {alone:.1f} s in one process, {together:.1f} s on {os.cpu_count()} cores",
            flush=True,
        )


def main() -> None:
    """python benchmarks/histories.py [speed] [formats] [scale]"""
    parts = {part.__name__: part for part in (speed, formats, scale)}
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or parts:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
