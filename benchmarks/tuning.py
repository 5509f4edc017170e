"""Whether `arena tune` finds a rule bot's best values, and claims no gain where there is none.

python benchmarks/tuning.py [search|nothing] [--keep DIR]

It counts hands, not time. All of it takes about a quarter of a CPU-hour.
"""

import argparse
import statistics
from pathlib import Path

import arena
from arena.stats.intervals import student_t

BOTS = Path(__file__).with_name("tuning_bot.py")
RANGES = {
    "open_at": (0.25, 0.7),
    "defend_at": (0.25, 0.7),
    "value_at": (0.4, 0.95),
    "caution": (0.5, 6, "log"),
    "bluff": (0.0, 1.0),
    "size": (0.25, 2, "log"),
}
BEST_KNOWN = {}
NEAR_ENOUGH = 3  # big blinds per 100 hands
BATCHES = 10  # of the hands that measure each result, for its interval
FIRST_MEASURING_SEED = 1000  # no search has this one, or a later one


def rates_of(params, hands, workers):
    """In bb per 100 hands against @pro, for each batch. All values get the same deals."""
    bot = {"type": "python", "name": "Bot", "class": f"{BOTS}:RuleBot", "params": params}
    games = hands // (2 * BATCHES)
    seeds = range(FIRST_MEASURING_SEED, FIRST_MEASURING_SEED + BATCHES)
    runs = [arena.compare(bot, "@pro", num_games=games, seed=s, workers=workers) for s in seeds]
    return [100 * run["Bot"].rate for run in runs]


def with_margin(figures):
    margin = student_t(len(figures) - 1) * statistics.stdev(figures) / len(figures) ** 0.5
    return f"{statistics.fmean(figures):6.1f} ±{margin:.1f}"


def tuned(seed, options):
    kept = {}
    if options.keep:
        kept = {"output_dir": options.keep / f"seed-{seed}", "resume": True}
    return arena.tune(f"{BOTS}:RuleBot", RANGES, seed=seed, workers=options.workers, **kept)


def search(options):
    best = rates_of(BEST_KNOWN, options.hands, options.workers)
    print(f"best known: {with_margin(best)} bb per 100 hands", flush=True)
    starts, near = [], 0
    for seed in range(1, options.seeds + 1):
        result = tuned(seed, options)
        rates = rates_of(result.params, options.hands, options.workers)
        shortfalls = [theirs - ours for theirs, ours in zip(best, rates, strict=True)]
        near += statistics.fmean(shortfalls) <= NEAR_ENOUGH
        starts.append(100 * result.start_bb_per_hand)
        print(f"seed {seed:2}: short by {with_margin(shortfalls)}  {result.params}", flush=True)
    print(f"starting values: {with_margin(starts)} bb per 100 hands")
    print(f"within {NEAR_ENOUGH} of the best known: {near} of {options.seeds} (target: 9 of 10)")


def nothing(options):
    ranges = {"first": (0.0, 1.0), "second": (0.0, 1.0)}
    gained = covered = 0
    for seed in range(options.runs):
        result = arena.tune(
            f"{BOTS}:Indifferent", ranges, max_hands=options.run_hands, seed=seed, workers=0
        )
        low, high = result.ci95
        gained += result.gained
        covered += low <= 0 <= high
    print(f"said to gain: {gained} of {options.runs} (target: at most 5%)")
    print(f"intervals that hold the true gain of 0: {covered} of {options.runs}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["search", "nothing"])
    parser.add_argument("--seeds", type=int, default=10, help="searches of a million hands")
    parser.add_argument("--hands", type=int, default=300_000, help="to measure each result")
    parser.add_argument("--keep", type=Path, help="save the searches here, and go on from there")
    parser.add_argument("--runs", type=int, default=100, help="of the bot that cannot gain")
    parser.add_argument("--run-hands", type=int, default=20_000, help="in each of those")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    if options.part != "nothing":
        search(options)
    if options.part != "search":
        nothing(options)


if __name__ == "__main__":
    main()
