"""What AIVAT saves against @pro, and the fit of its values. Usage: aivat.py [ROW...]

`fit` rewrites the shipped weights, from other bots and seeds than those that are measured.
"""

import statistics
import sys
import time
from unittest.mock import patch

import numpy as np
from hands import CONFIGS

from arena import Agent, Bet, Call, Fold, compare, equity_vs_unknown
from arena.runs.scoring.aivat_job import AivatJob, ask_pro
from arena.solvers import generation
from arena.solvers.aivat import estimator, values

BOTS = ["@tight_aggressive", "@pot_control", "@preflop_chart", CONFIGS / "calling.json"]
RIDGE = 300


class ByEquity(Agent):
    """A family of plain bots, from loose and passive to tight and aggressive."""

    def __init__(self, raises_from, caution, size):
        self.raises_from, self.caution, self.size = raises_from, caution, size

    async def act(self, hand_id, state):
        equity = equity_vs_unknown(state.hole_cards, state.board) ** (1 + state.raises / 2)
        if state.can_raise and equity > self.raises_from + 0.1 * bool(state.board):
            wanted = state.current_bet + self.size * (state.pot + state.to_call)
            return Bet(min(max(wanted, state.min_bet), state.max_bet))
        price = state.to_call / (state.pot + state.to_call)
        return Call() if equity >= price * self.caution else Fold()


def terms_of(bot, games, seed):
    """For each deal, the factor of each weight, and the result less the luck's constant."""
    rows, results = [], []

    def collect(job, final, seating, known, hand_id, seed):
        constant, factors = estimator.luck_terms(final, known, ask_pro, seed)
        rows.append(factors.astype(np.float32))
        results.append(final.profits[1 - known] / final.big_blind - constant)
        return 0

    with patch.object(AivatJob, "luck_against", collect):
        compare(bot, "@pro", num_games=games, aivat=True, seed=seed, workers=0)
    # The two hands of a deal are one observation.
    terms = np.reshape(rows, (games, 2, -1)).sum(axis=1, dtype=np.float64)
    return terms, np.reshape(results, (games, 2)).sum(axis=1)


def fit(games=10_000):
    styles = [(0.5, 1.0, 0.7), (0.55, 1.5, 0.5), (0.65, 1.2, 1), (0.7, 0.8, 0.6), (0.6, 1.8, 0.75)]
    bots = ["@pro", "@pro", "@pro", *(ByEquity(*style) for style in styles)]
    products = targets = 0
    for seed, bot in enumerate(bots, 1000):
        terms, left = terms_of(bot, games, seed)
        products, targets = products + terms.T @ terms, targets + terms.T @ left
    weights = np.linalg.solve(products + RIDGE * np.eye(len(products)), targets)
    np.save(values.weights_file(generation.LATEST), weights.astype("<f4"))


def savings(games=10_000):
    compare("@calling", "@pro", num_games=1, aivat=True, workers=0)  # loads all that is timed
    for bot in BOTS:
        widths, seconds = [], []
        for aivat, length in ((False, 3 * games), (True, games)):
            began = time.process_time()
            options = {"num_games": length, "hide_cards": True, "seed": 1, "workers": 0}
            run = compare(bot, "@pro", aivat=aivat, **options)
            seconds.append((time.process_time() - began) / run.hands)
            line = next(line for line in run.agents if line.name != "Pro")
            widths.append((line.interval[1] - line.interval[0]) ** 2 * length)
            print(f"  {line.name}: {line.interval[0]:+.3f} to {line.interval[1]:+.3f}")
        extra = 1000 * (seconds[1] - seconds[0])
        print(
            f"{widths[0] / widths[1]:.1f} times fewer hands, {extra:.2f} ms more each", flush=True
        )


def coverage(bot="@tight_aggressive"):
    def line(**options):
        run = compare(bot, "@pro", hide_cards=True, workers=0, **options)
        return run["Pro"]

    truth = line(num_games=400_000, seed=1000, aivat=False)
    lines = [line(num_games=100, seed=seed, aivat=True) for seed in range(200)]
    covered = statistics.mean(each.interval[0] <= truth.rate <= each.interval[1] for each in lines)
    rates = [each.rate for each in lines]
    error = 1.96 * statistics.stdev(rates) / len(rates) ** 0.5
    print(f"covers {covered:.1%}; mean {statistics.mean(rates):+.3f} ±{error:.3f}")
    print(f"without AIVAT: {truth.interval[0]:+.3f} to {truth.interval[1]:+.3f}")


ROWS = {row.__name__: row for row in (savings, coverage, fit)}

if __name__ == "__main__":
    for name in sys.argv[1:] or ["savings", "coverage"]:
        ROWS[name]()
