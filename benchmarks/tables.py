"""`Tables` and batched networks per CPU-second. Usage: python benchmarks/tables.py [ROW...]"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # idle threads would spin, and count as CPU time

import json
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from timing import open_spiel_holdem, versus, yardstick

from arena import PolicyAgent, Tables, compare
from arena.env import Encoder

TABLES = 1024


class Network(PolicyAgent):
    """Two hidden layers of 64, with random weights."""

    seconds, rows = 0.0, 0  # in `policy`, for all instances

    def __init__(self, seed=0, odds_of_calling=1):
        encoder, rng = Encoder(self.bets), np.random.default_rng(seed)
        self.layers = [
            (rng.normal(0, (2 / size[0]) ** 0.5, size).astype("f"), np.zeros(size[1], "f"))
            for size in pairwise((encoder.size, 64, 64, len(encoder.actions)))
        ]
        self.layers[-1][1][1] = np.log(odds_of_calling)

    def policy(self, observations, masks):
        began, values = time.process_time(), observations
        for weights, biases in self.layers[:-1]:
            values = np.maximum(values @ weights + biases, 0)
        logits = values @ self.layers[-1][0] + self.layers[-1][1]
        chances = np.exp(logits - logits.max(axis=1, keepdims=True)) * masks
        chances /= chances.sum(axis=1, keepdims=True)
        Network.seconds += time.process_time() - began
        Network.rows += len(chances)
        return chances


def random_play(steps=3000, seed=1):
    tables = Tables(TABLES, seed=seed)
    tables.reset()
    for _ in range(steps):
        tables.step(tables.sample())
    return TABLES * steps


def open_spiel_random_play(hands=8000):
    game, rng, deck = open_spiel_holdem(2, "fchpa"), random.Random(1), range(52)
    decisions = 0
    for _ in range(hands):
        state, cards = game.new_initial_state(), rng.sample(deck, 9)
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(cards.pop())
                continue
            state.observation_tensor()
            mask = state.legal_actions_mask()
            state.apply_action(rng.choice([action for action, legal in enumerate(mask) if legal]))
            decisions += 1
        state.returns()
    return decisions


def check_down(steps=3600):
    tables, calls = Tables(TABLES, seats=3, seed=1), np.ones(TABLES, np.int64)
    tables.reset()
    return sum(np.count_nonzero(tables.step(calls).done) for _ in range(steps))


def two_threads():
    with ThreadPoolExecutor(2) as threads:
        return sum(threads.map(random_play, [3000] * 2, [1, 2]))


def compare_command(games=400_000):
    """Timed whole: start-up, the parent and the worker."""
    config = {"type": "python", "class": f"{Path(__file__).resolve()}:Network"}
    field = [json.dumps(config | {"name": f"n{n}", "params": {"seed": n}}) for n in (1, 2)]
    flags = "-n", str(games), "--workers", "1", "--json", "-s", "1"
    command = [sys.executable, "-m", "arena", "compare", *field, *flags]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["hands"]


def share_outside_policy(games=100_000):
    """Random weights fold or go all-in at once, so the work per hand weighs most with them."""
    compare(Network(1), Network(2), num_games=10, workers=0, seed=1)  # imports
    for odds in (1, 8):
        Network.seconds, Network.rows, began = 0, 0, time.process_time()
        compare(Network(1, odds), Network(2, odds), num_games=games, workers=0, seed=1)
        share = 1 - Network.seconds / (time.process_time() - began)
        label = f"outside policy, {Network.rows / games / 2:.1f} decisions per hand"
        print(f"{label:<44} {share:13.0%}  (under 50%)")


S = partial(yardstick, 20_000)
ROWS = {
    "random": partial(
        versus,
        "random play, decisions / OpenSpiel's",
        *(random_play, open_spiel_random_play, "at least 30, aim 60", 9),
    ),
    "w1": partial(versus, "W1, 3 seats / S", check_down, S, "at least 15, aim 25", 9),
    "threads": partial(
        versus,
        "two threads / one, by the clock",
        *(two_threads, random_play, "at least 1.7", 9, time.perf_counter),
    ),
    "compare": partial(
        versus, "compare, two networks / S", compare_command, S, "at least 2, aim 4"
    ),
    "outside": share_outside_policy,
}

if __name__ == "__main__":
    for row in sys.argv[1:] or ROWS:
        ROWS[row]()
