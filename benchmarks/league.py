"""A league's time per match with 100 tiny entries, against that with 20.

    python benchmarks/league.py [FLAGS OF `arena league`]

The time is that of the whole command, with loading, trials and the run-off. Short matches
(-n 1 here) are the hard case, since they leave the most to the starting of processes.
"""

import ctypes
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from timing import cpu_seconds

PR_SET_CHILD_SUBREAPER = 36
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
        total += memory.pss
    return total


def seconds_per_match(entries, flags):
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        Path(folder, "entries").mkdir()
        for number in range(entries):
            source = BOT.format(share=number / entries)
            Path(folder, f"entries/bot{number:03}.py").write_text(source)
        words = [ARENA, "league", "entries", "-o", "out", "-n", "1", "-s", "1", "--json", *flags]
        started, cpu_before, memory = time.monotonic(), cpu_seconds(), 0
        with psutil.Popen(words, cwd=folder, stdout=output) as command:
            while not psutil.wait_procs([command], timeout=5)[0]:
                memory = max(memory, memory_of(command))
        with suppress(ChildProcessError):
            while os.wait():  # for the processes that it left to end by themselves
                pass
        seconds, cpu = time.monotonic() - started, cpu_seconds() - cpu_before
        if command.returncode:
            raise subprocess.CalledProcessError(command.returncode, words)
        output.seek(0)
        result = json.load(output)
    matches = result["hands_played"] * result["line_ups"] // result["hands"]
    print(
        f"{entries:>3} entries: {matches:,} matches in {seconds:.0f} s, "
        f"{1000 * seconds / matches:.1f} ms each ({1000 * cpu / matches:.1f} ms of CPU), "
        f"{memory / 1e6:,.0f} MB",
        flush=True,
    )
    return seconds / matches, cpu / matches


if __name__ == "__main__":
    # So that every descendant's processor time is counted here. Only Linux has this.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    (few, few_cpu), (many, many_cpu) = (seconds_per_match(n, sys.argv[1:]) for n in (20, 100))
    print(f"100 entries over 20: {many / few:.2f}, and {many_cpu / few_cpu:.2f} in CPU (at most 2)")
