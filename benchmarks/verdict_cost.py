"""CPU-seconds to decide a small change to a bot, against @pro, beside another installation.

    python benchmarks/verdict_cost.py --peer PATH [--seeds N] [ROW...]

PATH is the Python of that installation, or a checkout with a `.venv`. Every duel runs in one
process, after a short one that loads @pro, so start-up is left out. The bot of 10 microseconds is
timed. The cost for the bot of 1 ms is computed from that run: its time, plus 0.99 ms for each of
its decisions. The row `model` checks that against a real run.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

QUICK, SLOW = 10e-6, 1e-3  # seconds per decision


class Change(NamedTuple):
    seats: int
    new: dict
    old: dict


# By the seats, what was changed, and about how many big blinds per 100 hands that gains.
CHANGES = {
    "2-preflop-3": Change(2, new={}, old={"enters": 0.79}),
    "2-preflop-10": Change(2, new={"enters": 1.0}, old={"enters": 1.22}),
    "2-postflop-3": Change(2, new={}, old={"caution": 1.17}),
    "2-postflop-10": Change(2, new={"caution": 1.7}, old={"caution": 1.25}),
    "6-preflop-3": Change(6, new={}, old={"enters": 0.878}),
    "6-preflop-10": Change(6, new={}, old={"enters": 0.845}),
}


class Cost(NamedTuple):
    seconds: float
    decisions: int
    hands: int
    difference: float
    verdict: str

    @property
    def seconds_if_slow(self):
        return self.seconds + self.decisions * (SLOW - QUICK)


def play(change, seconds, seeds, max_hands):
    """Runs in either installation, so it uses only what both have."""
    from timed_bot import Counter, TimedBot

    from arena import duel

    bots = TimedBot(seconds, **change.new), TimedBot(seconds, **change.old)
    field = {"against": ["@pro"] * (change.seats - 1), "players": change.seats}
    options = {"hide_cards": True, "workers": 0, **field}
    duel(*bots, max_hands=24, seed=0, **options)
    for seed in seeds:
        began, Counter.decisions = time.process_time(), 0
        result = duel(*bots, max_hands=max_hands, seed=seed, **options)
        took = time.process_time() - began
        yield Cost(took, Counter.decisions, result.hands, result.difference, result.verdict)


def measure(python, row, seeds, seconds=QUICK, max_hands=5_000_000):
    task = json.dumps([row, seconds, list(seeds), max_hands])
    lines = subprocess.check_output([python, __file__, "--play", task], text=True).splitlines()
    return [Cost(*json.loads(line)) for line in lines]


def mean_of(costs, name):
    return statistics.mean(getattr(cost, name) for cost in costs)


def compare_costs(row, peer, seeds):
    ours, theirs = (measure(python, row, seeds) for python in (sys.executable, peer))
    gap = sum(cost.difference * cost.hands for cost in ours) / sum(cost.hands for cost in ours)
    wrong = [sum(cost.verdict != "a" for cost in costs) for costs in (ours, theirs)]
    print(f"{row}: gap {100 * gap:.1f} bb per 100; other verdicts than A: {wrong[0]} / {wrong[1]}")
    for label, name in (("hands", "hands"), ("10 µs", "seconds"), ("1 ms", "seconds_if_slow")):
        mine, peers = mean_of(ours, name), mean_of(theirs, name)
        print(f"  {label:<6}{mine:>12,.1f} / {peers:>12,.1f} = {mine / peers:.2f}", flush=True)


def check_model(peer):
    row = next(iter(CHANGES))
    for label, python in (("ours", sys.executable), ("peer", peer)):
        (quick,), (slow,) = (measure(python, row, [1], each, 3000) for each in (QUICK, SLOW))
        print(f"model, {label}: computed {quick.seconds_if_slow:.2f} s, real {slow.seconds:.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join([*CHANGES, "model"]))
    parser.add_argument("--peer", type=Path, required=True)
    parser.add_argument("--seeds", type=int, default=10)
    given = parser.parse_args()
    peer = given.peer / ".venv" / "bin" / "python" if given.peer.is_dir() else given.peer
    if not peer.exists():
        parser.error(f"there is no {peer}")
    if unknown := set(given.rows) - {*CHANGES, "model"}:
        parser.error(f"there is no row {min(unknown)}")
    for row in given.rows or [*CHANGES, "model"]:
        if row == "model":
            check_model(peer)
        else:
            compare_costs(row, peer, range(1, given.seeds + 1))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--play"]:
        name, *how = json.loads(sys.argv[2])
        for cost in play(CHANGES[name], *how):
            print(json.dumps(cost))
    else:
        main()
