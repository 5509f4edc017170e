"""Hands per CPU-second, beside OpenSpiel. Usage: python benchmarks/hands.py [ROW...]

Commands are run for real and timed whole: start-up, the parent and every worker.
"""

import json
import random
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import anyio
from timing import open_spiel_holdem, versus, yardstick

from arena import Agent, Bet, Call, Fold, GameState, HoldemSimulation

CONFIGS = Path(__file__).resolve().parent.parent / "examples" / "configs"
FIVE = [
    CONFIGS / f"{name}.json"
    for name in ("all_in", "calling", "folding", "random", "random_aggressive")
]
SIX = [*FIVE, CONFIGS / "pot_control.json"]


class Caller(Agent):
    async def act(self, hand_id, state):
        return Call()


class Mixer(Agent):
    async def act(self, hand_id, state):
        draw = self.rng.random()
        if draw < 0.25 and state.to_call:
            return Fold()
        if draw >= 0.75 and state.can_raise:
            return Bet(state.min_bet)
        return Call()


def simulate(agent_class, seats, hands):
    async def play():
        agents = [agent_class() for _ in range(seats)]
        for seed in range(hands):
            state = GameState([200] * seats, small_blind=1, big_blind=2)
            await HoldemSimulation(state, agents, seed=seed).run()

    anyio.run(play)
    return hands


def open_spiel_w2(hands=5000):
    game, rng, deck = open_spiel_holdem(6), random.Random(1), range(52)
    for _ in range(hands):
        state, cards, raises = game.new_initial_state(), rng.sample(deck, 17), 0
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(cards.pop())
                raises = 0
                continue
            draw, legal, action = rng.random(), state.legal_actions(), 1
            if draw < 0.25:
                action = legal[0]  # fold, if that is legal
            elif draw >= 0.75 and raises < 3 and legal[-1] > 1:
                action = legal[legal.index(1) + 1]
                raises += 1
            state.apply_action(action)
        state.returns()
    return hands


def arena(*arguments):
    command = [sys.executable, "-m", "arena", *map(str, arguments), "--json", "-s", "1"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["hands"]


def compare(field, games, *flags):
    return arena("compare", *field, "-p", 3, "-n", games, "--workers", 1, *flags)


def with_report():
    with tempfile.TemporaryDirectory() as folder:
        return compare(FIVE, 6000, "-o", folder)


def generate():
    with tempfile.TemporaryDirectory() as folder:
        size = "-n", 200_000, "--min-players", 3, "--workers", 1
        return arena("generate", *FIVE, "-o", Path(folder) / "hands.ohh", *size)


def default_field():
    with tempfile.TemporaryDirectory() as folder:
        return arena("generate", "-o", Path(folder) / "hands.ohh", "-n", 40_000)


S = partial(yardstick, 40_000)
five = partial(compare, FIVE, 12_000)
ROWS = {
    "w1": ("W1, 3 seats / S", partial(simulate, Caller, 3, 200_000), S, "at least 4, aim 6"),
    "w2": ("W2 / OpenSpiel's W2", partial(simulate, Mixer, 6, 40_000), open_spiel_w2, "at least 8"),
    "five": ("compare, five simple configs / S", five, S, "at least 4.4, aim 6"),
    "six": ("the same plus pot control / S", partial(compare, SIX, 2500), S, "at least 0.5, aim 1"),
    "generate": ("generate, five simple configs / S", generate, S, "at least 1.1, aim 2"),
    "luck": ("five: adjusted / --no-adjust", five, partial(five, "--no-adjust"), "at least 0.8"),
    "report": ("five, with -o and its report / S", with_report, S, "at least 3, aim 4"),
    "field": ("generate, the default field / S", default_field, S, "at least 0.18, aim 0.3"),
}

if __name__ == "__main__":
    for row in sys.argv[1:] or ROWS:
        versus(*ROWS[row], repeats=15 if row in ("w1", "w2") else 7)  # short runs are noisier
