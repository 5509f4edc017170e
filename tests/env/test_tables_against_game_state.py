"""Random play on `Tables`, beside GameState. For a longer run: python THIS_FILE DECISIONS"""

import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena import Bet, Call, GameState, Tables

sys.path.append(str(Path(__file__).parents[2] / "fuzz"))
from targets.table_checker import TableChecker
from targets.tables import check

PREFLOP = GameState([80, 0, 35, 200], small_blind=1, big_blind=2, dealer=3).advance()
PREFLOP = PREFLOP.deal("AsKs").deal(()).deal(())
FLOP = PREFLOP.apply(Bet(6)).apply(Call()).apply(Call()).deal("Kh8h3c").apply(Bet(5))
CASES = {
    "heads-up": {},
    "three": {"seats": 3, "stack_bb": (0.2, 30), "ante": 2, "hand_strength": True},
    "six": {"seats": 6, "stack_bb": (5, 200), "bets": "default", "big_blind_ante": 10},
    "straddle": {"seats": 4, "stack_bb": (1, 50), "straddle": 20, "bets": "fcpa"},
    "rake": {"seats": 3, "rake_percent": 5, "rake_cap": 30, "bets": "33%,2x river=200%,r50%"},
    "no-cap": {"stack_bb": 300, "max_raises": None, "bets": "10%,11%,2x,r10%", "chip": 5},
    "sixteen": {"seats": 16, "stack_bb": (0.5, 20), "ante": 1, "straddle": 25, "max_raises": 2},
    "nine": {"seats": 9, "stack_bb": 8, "big_blind_ante": 10, "straddle": 20, "rake_percent": 3},
    "undealt": {"start": GameState([9, 50, 20], small_blind=1, big_blind=2, ante=1)},
    "start": {"start": FLOP, "hand_strength": True},
}


def play(options, count, steps, seed):
    tables, rng = Tables(count, seed=seed, **options), np.random.default_rng(seed)
    checker = TableChecker(tables, options.get("start"))
    weights = np.ones((count, len(tables.encoder.actions)))
    weights[:, [0, 1, -1]] = 0.5, 2, 0.2  # so that hands reach every street
    for _ in range(steps):
        low, high = tables.bet_limits().T
        amounts = (low + (high - low) * rng.random(count) ** 4) * (rng.random(count) < 0.2)
        checker.step(tables.sample(weights), amounts)
    return checker.hands


@pytest.mark.parametrize("name", CASES)
def test_every_step_agrees(name):
    assert play(CASES[name], 8, 70, seed=1) > 8


@given(st.binary(min_size=40, max_size=70))
@pytest.mark.slow
def test_any_bytes_are_refused_or_agree(data):
    check(data)


if __name__ == "__main__":
    steps = -(-int(sys.argv[1]) // (100 * len(CASES)))
    for name, options in CASES.items():
        print(f"{name}: {100 * steps:,} decisions in {play(options, 100, steps, 2):,} hands agree")
