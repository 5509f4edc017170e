"""A league's time per match with 100 tiny entries, against that with 20.

    python benchmarks/league.py [FLAGS OF `arena league`]

The time is that of the whole command, with loading, trials and the run-off. Short matches
(-n 10 here) are the hard case, since they leave the most to the starting of processes.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

ARENA = Path(sys.executable).with_name("arena")
BOT = """from arena import Agent, Call, Fold

class Tiny(Agent):
    async def act(self, hand_id, state):
        return Fold() if state.to_call and self.rng.random() < {share} else Call()
"""


def memory_of(command):
    """The bytes that a process and its descendants take, with shared pages counted once."""
    total = 0
    for process in (command, *command.children(recursive=True)):
        try:
            memory = process.memory_full_info()
        except psutil.Error:
            continue
        total += getattr(memory, "pss", memory.uss)
    return total


def seconds_per_match(entries, flags):
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        Path(folder, "entries").mkdir()
        for number in range(entries):
            source = BOT.format(share=number / entries)
            Path(folder, f"entries/bot{number:03}.py").write_text(source)
        words = [ARENA, "league", "entries", "-o", "out", "-n", "10", "-s", "1", "--json", *flags]
        started, memory = time.monotonic(), 0
        with psutil.Popen(words, cwd=folder, stdout=output) as command:
            while not psutil.wait_procs([command], timeout=5)[0]:
                memory = max(memory, memory_of(command))
        seconds = time.monotonic() - started
        if command.returncode:
            raise subprocess.CalledProcessError(command.returncode, words)
        output.seek(0)
        result = json.load(output)
    matches = result["hands_played"] * result["line_ups"] // result["hands"]
    print(
        f"{entries:>3} entries: {matches:,} matches in {seconds:.0f} s, "
        f"{1000 * seconds / matches:.1f} ms each, {memory / 1e6:,.0f} MB",
        flush=True,
    )
    return seconds / matches


if __name__ == "__main__":
    few, many = (seconds_per_match(entries, sys.argv[1:]) for entries in (20, 100))
    print(f"100 entries over 20: {many / few:.2f}  (at most 2)")
