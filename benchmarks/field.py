"""The headline run, `arena compare examples/configs -n 5000 -p 3`, with S sampled as it goes."""

import json
import os
import subprocess
import sys
import time

from hands import CONFIGS
from timing import yardstick

if __name__ == "__main__":
    command = [sys.executable, "-m", "arena", "compare", CONFIGS, "-n", "5000", "-p", "3"]
    started, peer_hands, peer_seconds = time.monotonic(), 0, 0.0
    yardstick(1)
    with subprocess.Popen(
        [*command, "--hide-cards", "-s", "1", "--json"], stdout=subprocess.PIPE
    ) as run:
        while run.poll() is None:  # the ledger is small enough to wait in the pipe
            before = time.process_time()
            peer_hands += yardstick(2000)
            peer_seconds += time.process_time() - before
            time.sleep(3)
        ledger = json.load(run.stdout)
    rate = ledger["hands"] / (os.times().children_user + os.times().children_system)
    for agent in ledger["agents"]:
        low, high = agent["adjusted_ci95"]
        print(
            f"{agent['name']:<18} {agent['adjusted_bb_per_hand']:+.2f} ({low:+.2f} to {high:+.2f})"
        )
    print(f"{time.monotonic() - started:.0f} s; {rate:,.0f} hands a CPU-second")
    print(f"{rate * peer_seconds / peer_hands:.3f} S (at least 0.25, aim 0.4)")
