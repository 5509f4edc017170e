"""Reading hand histories: hands per CPU-second beside S, and memory at ten times the size."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from hands import FIVE
from timing import versus, yardstick

from arena.histories.parquet_export import export_decisions
from arena.histories.reader import ReadSummary, entries
from arena.report.histories import ledger_of, usable_hands

ARENA = [sys.executable, "-P", "-m", "arena"]
HANDS = 10_000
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
    census = ReadSummary()
    for entry in entries([file]):
        census.replay(entry)
    return census.valid


def export(file: str, output: Path) -> int:
    export_decisions(usable_hands([file], census := ReadSummary()), output)
    return census.valid


def peak_megabytes(*arguments: object) -> float:
    command = [sys.executable, "-c", PEAK, *ARENA, "hands", *map(str, arguments)]
    return int(subprocess.check_output(command)) / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        usual, large = (generate(Path(name, f"{n}.ohh"), n) for n in (HANDS, 10 * HANDS))
        parquet = Path(name, "decisions.parquet")
        for command, work in {
            "verify": lambda: verify(usual),
            "stats": lambda: ledger_of([usual], ReadSummary()).hands,
            "export": lambda: export(usual, parquet),
        }.items():
            versus(f"hands {command}, 3 seats", work, yardstick, "S; no target")
        for command, *options in (["verify"], ["stats"], ["export", "-o", parquet, "--force"]):
            small, big = (peak_megabytes(command, file, *options) for file in (usual, large))
            sizes = f"{small:.0f} MB for {HANDS:,} hands, {big:.0f} MB for {10 * HANDS:,}"
            print(f"hands {command}, peak memory: {sizes}", flush=True)


if __name__ == "__main__":
    main()
