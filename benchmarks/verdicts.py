"""How many hands a verdict needs, and how often it is wrong. Usage: verdicts.py [ROW...]"""

import statistics
import sys

from hands import CONFIGS, FIVE, SIX
from verdict_bots import (
    Drifter,
    RandomStyle,
    RarelyLosesAll,
    Shover,
    StatefulCaller,
    StyleForLife,
    TakesBigBets,
    TriesThreeStyles,
)

from arena import compare, duel

SEEDS = range(200)
TIGHT = [CONFIGS / "preflop_chart.json", CONFIGS.parent / "bots" / "tight_aggressive.py"]
CALLER = {"type": "calling", "name": "StatefulCaller"}


def twins(kind, *arguments):
    return lambda seed: (kind(2 * seed, *arguments), kind(2 * seed + 1, *arguments))


def rare_loser(seed):
    return RarelyLosesAll(seed), TakesBigBets


# Pairs whose true difference is zero, and their stacks in big blinds.
EQUALS = {
    "a random style per decision": (twins(RandomStyle), 100),
    "tries three styles, keeps the best": (twins(TriesThreeStyles), 100),
    "one style for life": (twins(StyleForLife), 100),
    "one instance in 20 only folds": (twins(StyleForLife, (1, 0, 19)), 100),
    "a drifting style": (twins(Drifter), 100),
    "loses its stack in 1.5% of games": (rare_loser, 100),
    "loses its stack in 0.5% of games": (rare_loser, 300),
    "loses its stack in 0.1% of games": (rare_loser, 1500),
}


def width(interval):
    return interval[1] - interval[0]


def covers(interval, truth):
    rounding = 1e-9  # a bot that always folds can have an exact result, and no margin
    return interval[0] - rounding <= truth <= interval[1] + rounding


def show_coverage(label, runs, truth):
    lines = [line for run in runs for line in run.agents]
    shares = [
        {
            name: statistics.mean(covers(getattr(run[name], kind), truth(name)) for run in runs)
            for name in runs[0]
        }.values()
        for kind in ("ci95", "adjusted_ci95")
    ]
    real, adjusted = (f"{statistics.mean(each):.1%} (worst {min(each):.1%})" for each in shares)
    remarks = sum(line.too_lucky for line in lines)
    print(f"{label}: real {real}, adjusted {adjusted}; {remarks} remarks on luck", flush=True)


def luck():
    for label, field, games, depth in (
        ("six configs", SIX, 5000, 100),
        ("tight", TIGHT, 10**5, 200),
    ):
        lines = compare(field, num_games=games, min_stack_bb=depth, seed=1).agents
        real = [width(line.ci95) ** 2 for line in lines]
        fair = [width(line.interval) ** 2 for line in lines]
        each = ", ".join(
            f"{line.name} {a / b:.1f}" for line, a, b in zip(lines, real, fair, strict=True)
        )
        print(f"{label}, {depth} bb: {sum(real) / sum(fair):.2f} times fewer hands ({each})")


def equal_bots():
    for label, (pair, depth) in EQUALS.items():
        options = {"min_stack_bb": depth, "workers": 0}
        runs = [compare(pair(seed), num_games=1000, seed=seed, **options) for seed in SEEDS]
        show_coverage(label, runs, lambda name: 0)
        duels = [duel(*pair(seed), max_hands=12_000, seed=seed, **options) for seed in SEEDS]
        print(f"  false verdicts: {sum(each.verdict != 'undecided' for each in duels)}", flush=True)


def fields():
    """The truth is a long run, in which a stateless caller stands in for the stateful one."""
    for label, extra, stand_in, shape, games in (
        ("six configs, three seats", [], [], {}, 30),
        ("six configs, six seats", [], [], {"players": 6}, 4),
        ("stateful, sampled", [StatefulCaller], [CALLER], {"players": 6, "seatings": 60}, 300),
    ):
        sample = shape | {"seatings": 600, "num_games": 3000, "seed": 1000, "workers": 0}
        truth = compare(SIX, stand_in, **sample)
        options = shape | {"num_games": games, "workers": 0}
        runs = [compare(SIX, extra, seed=seed, **options) for seed in SEEDS]
        show_coverage(label, runs, lambda name, truth=truth: truth[name].rate)


def drawn_opponents():
    pair = {"type": "random", "percent_fold": [0.5], "percent_call": [0.1]}, "@folding"
    others = "@all_in", "@folding"
    options = {"max_hands": 36_000, "workers": 0}
    duels = [duel(*pair, against=[StatefulCaller, *others], seed=s, **options) for s in SEEDS]
    truth = statistics.mean(each.difference for each in duels)
    wrong = sum(each.verdict == ("a" if truth < 0 else "b") for each in duels)
    covered = statistics.mean(covers(each.ci95, truth) for each in duels)
    print(f"difference {truth:+.3f}: {wrong} wrong verdicts, covered {covered:.1%}")


def deals():
    """Hands for one precision, relative to sampled rotations."""

    def cost(**shape):
        runs = [compare(SIX, seed=seed, workers=0, **shape) for seed in range(5)]
        return statistics.mean(
            width(line.interval) ** 2 * run.hands for run in runs for line in run.agents
        )

    for players, seatings in ((4, 360), (6, 720)):
        for games in (5, 40):
            shape = {"players": players, "num_games": games}
            sampled = cost(seatings=seatings, **shape)
            usual, shared = cost(**shape) / sampled, cost(deals="lineup", **shape) / sampled
            print(f"{players} seats, {games} games: default {usual:.2f}, lineup {shared:.1f}")


def savings():
    def hands_needed(**options):
        options |= {"against": FIVE, "max_hands": 10**7, "workers": 0}
        duels = [duel(Shover(0.60), Shover(0.61), seed=seed, **options) for seed in range(7)]
        return statistics.median(result.hands for result in duels)

    paired, independent = hands_needed(), hands_needed(deals="fresh", adjust=False)
    print(
        f"median hands: {paired:,} paired, {independent:,} independent: {independent / paired:.1f}"
    )


ROWS = {row.__name__: row for row in (equal_bots, drawn_opponents, fields, deals, savings, luck)}

if __name__ == "__main__":
    for name in sys.argv[1:] or ROWS:
        ROWS[name]()
