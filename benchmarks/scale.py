"""Time and memory at ten times the usual size, two workers against one, and start-up."""

import json
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import partial

import httpx
import psutil
from hands import CONFIGS, FIVE, arena
from timing import versus

ARENA = [sys.executable, "-m", "arena"]


def measure(*arguments):
    """Run a command; return its result, its seconds, and the peak MB of the parent and a worker."""
    command = [*ARENA, *map(str, arguments), "--json"]
    with tempfile.TemporaryFile() as output:
        started, parent, worker = time.monotonic(), 0, 0
        run = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        while run.poll() is None:
            with suppress(psutil.Error):
                parent = max(parent, run.memory_info().rss)
                worker = max([worker, *(child.memory_info().rss for child in run.children())])
            time.sleep(0.02)
        seconds = time.monotonic() - started
        output.seek(0)
        return json.load(output), seconds, parent / 1e6, worker / 1e6


def row(label, *arguments):
    result, *costs = measure(*arguments, "-s", 1)
    show(label, result["hands"] if "hands" in result else 2 * result["heads_up"]["hands"], *costs)


def show(label, hands, seconds, parent, worker):
    memory = f"parent {parent:4.0f} MB, worker {worker:4.0f} MB"
    print(f"{label:<34} {hands:>10,} hands {seconds:6.1f} s  {memory}", flush=True)


def sizes():
    def randoms(count):
        return json.dumps([{"type": "random"}] * count)

    for games in (2000, 20_000):
        row(f"five simple, -n {games}", "compare", *FIVE, "-n", games)
    for games in (25, 250):
        row(f"eight shipped, -n {games}", "compare", CONFIGS, "-n", games)
    row("8 random agents, -n 1000", "compare", randoms(8))
    row("80 random agents, -n 1", "compare", randoms(80), "-n", 1)
    row("16 seats, --seatings 160", "compare", randoms(16), "-p", 16, "--seatings", 160)
    with tempfile.TemporaryDirectory() as folder:
        for hands in (30_000, 300_000):
            row("generate", "generate", *FIVE, "-n", hands, "-o", f"{folder}/{hands}.ohh")


def commands():
    """The other commands that play hands, at their usual size and at ten times that."""
    with tempfile.TemporaryDirectory() as folder:
        for games in (1000, 10_000):
            row(f"tournament, five simple, -n {games}", "tournament", *FIVE, "-n", games)
        for games in (1000, 10_000):
            results = f"{folder}/{games}"
            row(f"league, five simple, -n {games}", "league", *FIVE, "-n", games, "-o", results)
    for hands in (60_000, 600_000):
        row(f"rate, -n {hands}", "rate", "@preflop_chart", "-n", hands)


def play():
    """A client that calls every hand down, against five copies of @pro."""
    command = [*ARENA, "play", "@pro", "-p", "6", "-s", "1", "--no-browser"]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        url = httpx.URL(server.stdout.readline().decode().strip())
        started, hands = time.monotonic(), 0
        with httpx.Client(
            base_url=url.copy_with(query=None), params=url.params, timeout=60
        ) as client:
            for enough in (200, 2000):
                while hands < enough:
                    hands += take_turn(client)
                    client.params = client.params.set("listed", hands)  # as the page does
                worker = max(child.memory_info().rss for child in server.children())
                seconds = time.monotonic() - started
                show("play", hands, seconds, server.memory_info().rss / 1e6, worker / 1e6)
        server.send_signal(signal.SIGINT)


def take_turn(client):
    """Call, check, or ask for the next hand. Returns whether a hand had ended."""
    table = client.get("/table").json()
    while table["turn"] is None:
        table = client.get("/table", params={"after": table["version"]}).json()
    move = {"turn": table["turn"]}
    if choices := table["choices"]:
        move |= {"kind": "call" if choices["owes"] else "check"}
    client.post("/act" if choices else "/deal", json=move).raise_for_status()
    return not choices


def icm():
    """Sixteen stacks, all paid, are the most that it takes."""
    for players in (3, 16):
        amounts = [str(100 * place) for place in range(players, 0, -1)]
        _, seconds, megabytes, _ = measure("icm", *amounts, "--payouts", ",".join(amounts))
        print(f"icm, {players} stacks: {seconds:.1f} s, {megabytes:.0f} MB")


def workers():
    for label, field, games in (("five simple", FIVE, 40_000), ("eight shipped", [CONFIGS], 200)):
        one, two = (partial(arena, "compare", *field, "-n", games, "--workers", n) for n in (1, 2))
        versus(f"{label}: two workers / one", two, one, "at least 1.8", 5, time.monotonic)


def start_up():
    def seconds():
        started = time.monotonic()
        subprocess.run([*ARENA, "--help"], capture_output=True, check=True)
        return time.monotonic() - started

    print(f"arena --help: {statistics.median(seconds() for _ in range(9)):.2f} s (under 0.3)")


ROWS = {part.__name__: part for part in (start_up, workers, sizes, commands, play, icm)}

if __name__ == "__main__":
    for name in sys.argv[1:] or ROWS:
        ROWS[name]()
