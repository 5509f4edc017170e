"""Trains examples/ppo with each seed given (1, 2 and 3 by default), and duels both opponents."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import cpu_seconds

from arena import duel

TRAINER = Path(__file__).resolve().parents[1] / "examples" / "ppo" / "train.py"

for seed in sys.argv[1:] or "123":
    with tempfile.TemporaryDirectory() as folder:
        cpu, clock = cpu_seconds(), time.monotonic()
        command = [sys.executable, TRAINER, "-o", folder, "-s", seed]
        subprocess.run(command, check=True, capture_output=True)
        spent = f"{cpu_seconds() - cpu:.0f} CPU-seconds, {time.monotonic() - clock:.0f} s"
        print(f"seed {seed}: trained in {spent}", flush=True)
        for opponent in ("@pot_control", "@tight_aggressive"):
            result = duel(folder, opponent, seed=1)
            print(f"  {opponent}: {result.verdict!r} after {result.hands:,} hands", flush=True)
