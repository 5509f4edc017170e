"""How many hands a verdict needs, and how often it is wrong. Usage: verdicts.py [ROW...]"""

import statistics
import sys

from hands import CONFIGS, FIVE, SIX
from timed_bot import TimedBot
from verdict_bots import (
    Drifter,
    RandomStyle,
    RarelyLosesAll,
    Shover,
    SometimesBlunders,
    SometimesLoose,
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


def show_false_verdicts(label, pair, hands, seeds=range(40), **options):
    def wrong(**length):
        duels = (duel(*pair(seed), seed=seed, workers=0, **length, **options) for seed in seeds)
        return sum(each.verdict != "undecided" for each in duels)

    sequential, fixed = wrong(max_hands=hands), wrong(hands=hands)
    print(f"{label}: {sequential} sequential, {fixed} of fixed length, in {len(seeds)}", flush=True)


def false_verdicts():
    for label, (pair, depth) in EQUALS.items():
        show_false_verdicts(label, pair, 12_000, min_stack_bb=depth)


def false_verdicts_against_pro():
    for label, kind, share in (
        ("another style in a tenth of hands", SometimesLoose, 0.1),
        ("a blunder in one hand of 300", SometimesBlunders, 1 / 300),
    ):
        pair = kind(share, from_top=True), kind(share, from_top=False)
        show_false_verdicts(label, lambda _, pair=pair: pair, 4000, against="@pro")


def bias():
    """AIVAT and extra hands must leave the difference where the plain adjustment has it."""
    for seats, hands in ((2, 160_000), (6, 192_000)):
        options = {"against": ["@pro"] * (seats - 1), "players": seats, "hands": hands, "seed": 1}
        for label, off in (("usual", {}), ("plain", {"aivat": False, "extra_hands": False})):
            result = duel(
                TimedBot(), TimedBot(enters=0.87, caution=0.8), workers=0, **options, **off
            )
            low, high = result.ci95
            print(f"{seats} seats, {label}: {result.difference:.3f} ({low:.3f} to {high:.3f})")


def gates():
    """Each pair is equally strong."""
    loose = SometimesLoose(0.1, from_top=True), SometimesLoose(0.1, from_top=False)
    for label, pair, options in (
        ("against @pro", lambda _: loose, {"against": "@pro"}),
        ("head to head", lambda _: loose, {}),
        ("head to head, every action by other dice", twins(RandomStyle), {}),
    ):
        duels = [duel(*pair(s), gate="not-worse", seed=s, workers=0, **options) for s in range(10)]
        passed, hands = sum(each.gate == "passed" for each in duels), [each.hands for each in duels]
        print(f"{label}: {passed} of 10 pass, after {min(hands):,} to {max(hands):,} hands")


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


OF_DUELS = false_verdicts, false_verdicts_against_pro, drawn_opponents, bias, gates, savings
ROWS = {row.__name__: row for row in (*OF_DUELS, equal_bots, fields, deals, luck)}

if __name__ == "__main__":
    for name in sys.argv[1:] or ROWS:
        ROWS[name]()
