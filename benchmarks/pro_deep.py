"""The figures of docs/reference/pro.md: `python benchmarks/pro_deep.py PART -n HANDS`."""

import argparse
import asyncio
import time
from collections import Counter
from functools import lru_cache
from itertools import islice

import numpy as np
from range_duel import TABLE, Responder, hands

from arena import HoldemSimulation, Round
from arena.agents import CallingAgent
from arena.agents.pro.agent import FirstProAgent, ProAgent
from arena.agents.pro.deep import ProDeepAgent
from arena.solvers.postflop import resolving


def played(openers, pairs, street, options):
    # Following every line needs more solves at once than playing one hand does.
    resolving._locate = lru_cache(2048)(resolving._locate.__wrapped__)
    return np.array(list(islice(hands(openers, pairs, street, options.seed), options.n))).T


def show(label, profits):
    mean, margin = 1000 * profits.mean(), 1960 * profits.std(ddof=1) / len(profits) ** 0.5
    print(
        f"{label}: {mean:+,.0f} mbb per hand ({mean - margin:+,.0f} to {mean + margin:+,.0f}), "
        f"{len(profits):,} hands, {time.process_time():.0f} CPU-seconds"
    )


def streets(options):
    """@pro breaks even against itself, so what an agent gains over it is that agent's win rate."""
    pro = ProAgent()
    pairs = [(agent, pro) for agent in (pro, ProDeepAgent(turn_iterations=0), ProDeepAgent())]
    neither, river, both = played([pro, pro], pairs, Round.TURN, options)
    show("solving the river, against @pro", river - neither)
    show("what solving the turn adds", both - river)
    show("both, against @pro", both - neither)


class FirstProDeepAgent(ProDeepAgent, FirstProAgent):
    """@pro_deep on the blueprints of the first generation."""


def first(options):
    """Add this to what `pro.py first` gives, for @pro_deep's rate against its first generation."""
    blueprints = ProAgent(), FirstProAgent()
    pairs = [blueprints, (ProDeepAgent(), FirstProDeepAgent())]
    neither, both = played(list(blueprints), pairs, Round.TURN, options)
    show("what solving by both adds to the newer one's rate", both - neither)


def response(options):
    target = ProAgent() if options.blueprint else ProDeepAgent()
    pairs = [(Responder(target, options.menu), target)]
    (won,) = played([CallingAgent(), ProAgent()], pairs, Round.TURN, options)
    show(f"the response from the turn with the menu {options.menu}", won)


def speed(options):
    agent, seconds, counts = ProDeepAgent(), Counter(), Counter()
    act = agent.act

    async def timed(hand_id, state):
        started = time.process_time()
        action = await act(hand_id, state)
        seconds[state.round] += time.process_time() - started
        counts[state.round] += 1
        return action

    asyncio.run(HoldemSimulation(TABLE, [ProAgent(), ProAgent()]).run())  # loads the blueprint
    agent.act = timed
    for hand in range(options.n):
        seats = [agent, ProAgent()][:: 1 if hand % 2 else -1]
        asyncio.run(HoldemSimulation(TABLE, seats, seed=options.seed + hand, strict=True).run())
    print(f"{1000 * seconds.total() / counts.total():.0f} ms per decision")
    for street in Round.TURN, Round.RIVER:
        share = counts[street] / counts.total()
        print(f"{street}: {1000 * seconds[street] / counts[street]:.0f} ms, {share:.0%} of them")


PARTS = {"streets": streets, "first": first, "response": response, "speed": speed}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("-n", type=int, default=1000, help="hands")
    parser.add_argument("-s", "--seed", type=int, default=2026)
    parser.add_argument("--menu", choices=["pot", "fine"], default="pot", help="of the response")
    parser.add_argument("--blueprint", action="store_true", help="respond to @pro instead")
    arguments = parser.parse_args()
    PARTS[arguments.part](arguments)
