"""The figures of docs/reference/pro.md: `python benchmarks/pro.py [PART...] [--agent AGENT]`.

The parts are pluribus, first, opponents and speed. `pluribus` needs `--hands FILE`: the Pluribus
hands, in the form that tests/game/test_real_hands.py reads.
"""

import argparse
import asyncio
import gzip
import json
import time
from collections import Counter
from pathlib import Path

import exploiters
import numpy as np

from arena import AllIn, Bet, Call, Fold, GameState, HoldemSimulation, load_agent
from arena.cards.ranges import combo_index

SEED = 2026
WORDS = {"fold": Fold(), "call": Call(), "all_in": AllIn()}
TABLE_KEYS = "small_blind", "big_blind", "ante", "dealer", "max_raises", "chip"


def kind(state, action) -> str:
    played = state.apply(action).actions[-1].kind
    return {"check": "call", "bet": "raise"}.get(played, played)


def preflop_decisions(path):
    for line in gzip.decompress(path.read_bytes()).splitlines():
        hand = json.loads(line)
        state = GameState(hand["stacks"], **{key: hand[key] for key in TABLE_KEYS}).advance()
        while state.to_deal is not None:
            state = state.deal(hand["hands"][state.to_deal])
        for _, word in hand["actions"]:
            if state.to_act is None:
                break
            action = WORDS.get(word) or Bet(word)
            yield state, action
            state = state.apply(action)


def pluribus(options) -> None:
    """Agreement is the chance that the agent does as the table did, with the same cards."""
    agent, counts = load_agent(options.agent), Counter()
    for state, played in preflop_decisions(options.hands):
        actions, rows = agent.range_strategy(state.seen_by(state.to_act))
        chances = Counter()
        for action, chance in zip(actions, rows[combo_index(*state.hole_cards)], strict=True):
            chances[kind(state, action)] += chance
        counts.update({"decisions": 1, "same": chances[kind(state, played)]})
        if all(move.kind == "fold" for move in state.actions):
            seat = state.position()
            counts.update({seat: 1, (seat, "own"): 1 - chances["fold"]})
            counts[seat, "table"] += played != Fold()
    print(f"Agrees on {counts['same'] / counts['decisions']:.1%} of {counts['decisions']:,}")
    for seat in "UTG", "HJ", "CO", "BTN", "SB":
        own, table = (counts[seat, who] / counts[seat] for who in ("own", "table"))
        print(f"{seat:<4} enters {own:.1%}, the table {table:.1%}")


def usual_table(seats: int, stack: float = 100):
    return GameState([2 * stack] * seats, small_blind=1, big_blind=2)


async def profits(agents, table, seeds):
    """The first agent's big blinds per hand, in games that give it each seat of one deal."""
    seats, won = len(agents), np.zeros(len(seeds))
    for game, seed in enumerate(seeds):
        for seat in range(seats):
            seated = agents[-seat:] + agents[:-seat]
            hand = HoldemSimulation(table, seated, seed=seed, strict=True)
            won[game] += (await hand.run()).profits[seat] / table.big_blind / seats
    return won


def rates_among(agent, others: str, options) -> str:
    """Big blinds per 100 hands, heads-up and among five, as cells of a table."""
    cells = []
    for seats in options.seats:
        agents = [agent, *(load_agent(others) for _ in range(seats - 1))]
        table, seeds = usual_table(seats, options.stack), range(SEED, SEED + options.n // seats)
        won = 100 * asyncio.run(profits(agents, table, seeds))
        cells.append(f"{won.mean():+.1f} ± {1.96 * won.std() / len(won) ** 0.5:.1f}")
    return " | ".join(cells)


def first(options) -> None:
    """Against the first generation."""
    print(f"| {options.agent} | {rates_among(load_agent(options.agent), '@pro_v1', options)} |")


def opponents(options) -> None:
    shipped = "@tight_aggressive", "@preflop_chart", "@pot_control"
    bots = {name: load_agent(name) for name in shipped} | exploiters.BOTS
    for name in options.bots or bots:
        print(f"| {name} | {rates_among(bots[name], options.agent, options)} |")


def speed(options) -> None:
    for seats in 2, 6:
        agent, states = load_agent(options.agent), []
        act = agent.act

        async def noting(hand_id, state, act=act, states=states):
            states.append(state)
            return await act(hand_id, state)

        async def replay(act=act, states=states):
            for state in states:
                await act(0, state)

        agent.act = noting
        agents = [agent, *(load_agent("@pro") for _ in range(seats - 1))]
        asyncio.run(profits(agents, usual_table(seats), range(2000)))
        started = time.process_time()
        asyncio.run(replay())
        acted = time.process_time()
        for state in states:
            agent.range_strategy(state)
        spent = np.diff([started, acted, time.process_time()]) * 1e6 / len(states)
        print(f"{seats} seats: {spent[0]:.0f} µs per decision, {spent[1]:.0f} µs per range")


PARTS = {"pluribus": pluribus, "first": first, "opponents": opponents, "speed": speed}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--agent", default="@pro")
    parser.add_argument("--hands", type=Path, help="the Pluribus hands, as JSON lines in gzip")
    parser.add_argument("--bots", nargs="*", help="only these opponents")
    parser.add_argument("--seats", type=int, nargs="*", default=[2, 6])
    parser.add_argument("--stack", type=float, default=100, help="in big blinds")
    parser.add_argument("-n", type=int, default=120_000, help="hands against each opponent")
    arguments = parser.parse_args()
    if "pluribus" in arguments.parts and not arguments.hands:
        parser.error("the part pluribus needs --hands")
    for part in arguments.parts:
        PARTS[part](arguments)
