"""How many hands a verdict needs, and how often it is wrong. Usage: verdicts.py [ROW...]"""

import random
import statistics
import sys
from unittest.mock import patch

from hands import CONFIGS, FIVE, SIX

from arena import Agent, AllIn, Call, Fold, compare, duel, equity_vs_unknown
from arena.agents import RandomAgent
from arena.cards.stream import derive_seed
from arena.matches.schedule import Schedule

TIGHT = [CONFIGS / "preflop_chart.json", CONFIGS.parent / "bots" / "tight_aggressive.py"]


def width(interval):
    return interval[1] - interval[0]


def luck():
    for label, field, games, depth in (
        ("six configs", SIX, 5000, 100),
        ("tight", TIGHT, 10**5, 200),
    ):
        lines = compare(field, num_games=games, min_stack_bb=depth, seed=1).agents
        real, fair = (
            [width(line.ci95) ** 2 for line in lines],
            [width(line.interval) ** 2 for line in lines],
        )
        each = ", ".join(
            f"{line.name} {a / b:.1f}" for line, a, b in zip(lines, real, fair, strict=True)
        )
        print(f"{label}, {depth} bb: {sum(real) / sum(fair):.2f} times fewer hands ({each})")


def coverage():
    truth = compare(SIX, num_games=40_000, seed=1000)
    runs = [compare(SIX, num_games=100, seed=seed, workers=0) for seed in range(200)]
    for kind in ("ci95", "adjusted_ci95"):
        covered = [
            getattr(line, kind)[0] <= truth[line.name].rate <= getattr(line, kind)[1]
            for run in runs
            for line in run.agents
        ]
        print(f"{kind} covers a long run's rate {statistics.mean(covered):.1%} of the time")


class OwnDice(RandomAgent):
    def __init__(self, seed):
        super().__init__()
        self.rng = random.Random(seed)


def false_verdicts():
    verdicts = [
        duel(OwnDice(seed), OwnDice(1000 + seed), max_hands=20_000, seed=seed, workers=0).verdict
        for seed in range(200)
    ]
    print(f"{200 - verdicts.count('undecided')} false verdicts in 200 duels of equal bots")


class Shover(Agent):
    def __init__(self, threshold):
        self.threshold = threshold

    async def act(self, hand_id, state):
        if equity_vs_unknown(state.hole_cards, state.board) > self.threshold:
            return AllIn() if state.can_raise else Call()
        return Fold() if state.to_call else Call()


def independent_deals(schedule, *span, paired=Schedule._hands):
    for state, seating, hand_id, seed in paired(schedule, *span):
        yield state, seating, hand_id, derive_seed(seed, hand_id)


def savings():
    def hands_needed(**options):
        options |= {"against": FIVE, "max_hands": 10**7, "workers": 0}
        duels = [duel(Shover(0.60), Shover(0.61), seed=seed, **options) for seed in range(7)]
        return statistics.median(result.hands for result in duels)

    paired = hands_needed()
    with patch.object(Schedule, "_hands", independent_deals):
        independent = hands_needed(adjust=False)
    print(
        f"median hands: {paired:,} paired, {independent:,} independent: {independent / paired:.1f}"
    )


ROWS = {row.__name__: row for row in (luck, coverage, false_verdicts, savings)}

if __name__ == "__main__":
    for name in sys.argv[1:] or ROWS:
        ROWS[name]()
