"""Whether `arena tune` finds a rule bot's best values, and claims no gain where there is none.

python benchmarks/tuning.py [search|nothing] [--keep DIR]

It counts hands, not time. All of it takes about twenty CPU-minutes.
"""

import argparse
from pathlib import Path

import arena
from arena.solvers import generation

BOTS = Path(__file__).with_name("tuning_bot.py")
RANGES = {
    "open_at": (0.25, 0.7),
    "defend_at": (0.25, 0.7),
    "value_at": (0.4, 0.95),
    "caution": (0.5, 6, "log"),
    "bluff": (0.0, 1.0),
    "size": (0.25, 2, "log"),
}
# The peak of a smooth fit to the candidates of five searches.
BEST_KNOWN = {
    "open_at": 0.28,
    "defend_at": 0.505,
    "value_at": 0.93,
    "caution": 2.2,
    "bluff": 0.35,
    "size": 0.42,
}
NEAR_ENOUGH = 3  # big blinds per 100 hands
MEASURING_SEED = 1000  # no search has it


def measured(params, options):
    """The rate against @pro and its margin, in big blinds per 100 hands."""
    bot = {"type": "python", "name": "Bot", "class": f"{BOTS}:RuleBot", "params": params}
    games, workers = options.hands // 2, options.workers
    line = arena.compare(
        bot, "@pro", num_games=games, seed=MEASURING_SEED, aivat=True, workers=workers
    )["Bot"]
    return 100 * line.rate, 100 * (line.interval[1] - line.rate)


def tuned(seed, options):
    kept = {}
    if options.keep:
        kept = {"output_dir": options.keep / f"seed-{seed}", "resume": True}
    return arena.tune(f"{BOTS}:RuleBot", RANGES, seed=seed, workers=options.workers, **kept)


def search(options):
    best, margin = measured(BEST_KNOWN, options)
    print(f"best known: {best:.1f} ±{margin:.1f} bb per 100 hands", flush=True)
    near = 0
    for seed in options.seeds:
        result = tuned(seed, options)
        start, rate = 100 * result.start_bb_per_hand, 100 * result.bb_per_hand
        if options.remeasure:
            rate, _ = measured(result.params, options)
        near += best - rate <= NEAR_ENOUGH
        print(f"seed {seed:2}: from {start:.1f} to {rate:.1f}  {result.params}", flush=True)
    print(f"within {NEAR_ENOUGH} of the best: {near} of {len(options.seeds)} (target: 9 of 10)")


def nothing(options):
    ranges = {"first": (0.0, 1.0), "second": (0.0, 1.0)}
    bot, hands = f"{BOTS}:Indifferent", options.run_hands
    gained = covered = 0
    for seed in range(options.runs):
        result = arena.tune(bot, ranges, against="@random", max_hands=hands, seed=seed, workers=0)
        low, high = result.ci95
        gained += result.gained
        covered += low <= 0 <= high
    print(f"said to gain: {gained} of {options.runs} (target: at most 5%)")
    print(f"intervals that hold the true gain of 0: {covered} of {options.runs}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["search", "nothing"])
    parser.add_argument("--seeds", type=int, nargs="+", default=range(1, 11))
    parser.add_argument("--hands", type=int, default=250_000, help="to measure the best known")
    parser.add_argument(
        "--remeasure",
        action="store_true",
        help="measure each result in --hands too, which is surer than its own final test",
    )
    parser.add_argument("--keep", type=Path, help="save the searches here, and go on from there")
    parser.add_argument("--runs", type=int, default=100, help="of the bot that cannot gain")
    parser.add_argument("--run-hands", type=int, default=5000, help="in each of those")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    if options.part != "nothing":
        with generation.using(generation.FIRST):  # which BEST_KNOWN was fitted against
            search(options)
    if options.part != "search":
        nothing(options)


if __name__ == "__main__":
    main()
