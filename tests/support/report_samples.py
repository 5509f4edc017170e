"""Hands and bots for the tests of the report."""

import json
import random
import re

import anyio

from arena import Agent, AllIn, Bet, Call, Deal, Fold, HoldemSimulation
from arena._util.outputs import Output
from arena.runs.hands.report import RecordedReport
from arena.stats.report_cells import ReportCells
from arena.stats.tally import Tally
from support import table


class Scripted(Agent):
    def __init__(self, actions):
        self.actions = actions

    async def act(self, hand_id, state):
        return self.actions.pop(0) if self.actions else Call()


class Wild(Agent):
    """Does anything, legal or not."""

    async def act(self, hand_id, state):
        roll = self.rng.random()
        if roll < 0.01:
            raise RuntimeError("planted")
        if roll < 0.25:
            return Fold()
        if roll < 0.75:
            return Call()
        return AllIn() if roll > 0.98 else Bet(state.current_bet + state.pot * self.rng.random())


def scripted(hands, board, actions, stacks=None, **rules):
    """One hand with the button in seat 0, checked or called down once the actions run out."""
    state, agents = table(stacks or [200] * len(hands), **rules), [Scripted(actions)] * len(hands)
    return anyio.run(HoldemSimulation(state, agents, deal=Deal(hands, board), strict=True).run)


def wild_hands(count, agents, seats=(2, 3, 6), seed=0):
    """Pairs of a finished hand and the agent in each seat, with uneven stacks and empty seats."""
    rng = random.Random(seed)

    async def deal(number):
        size = rng.choice(seats)
        stacks = [rng.choice([1, 30, 200, 500]) for _ in range(size)]
        stacks[-1] *= size == 2 or rng.random() > 0.1
        state = table(stacks, ante=rng.choice([0, 0.5]), dealer=rng.randrange(size))
        played = HoldemSimulation(state, [Wild() for _ in stacks], seed=seed + number)
        return await played.run(), tuple(rng.sample(range(agents), size))

    async def deal_all():
        return [await deal(number) for number in range(count)]

    return anyio.run(deal_all)


def collected(numbered_hands, agents, adjust=True):
    tally, cells = Tally(agents, 1, adjust, by_deal=True), ReportCells(agents)
    for number, (state, seating) in numbered_hands:
        tally.add(state, seating, 0, number)
        cells.add(state, seating, number, tally.luck)
    return cells


def recorded(hands, names):
    report = RecordedReport()
    for number, (state, seating) in enumerate(hands):
        report.add(state, [names[agent] for agent in seating], f"g{number}")
    return report


def save(report, path, title, settings=None):
    with Output(path, force=True) as output:
        report.save(output, title, settings)


def views_of(hand):
    """The table after each step of a hand's data, as the page works it out."""
    view = hand["start"]
    for step in hand["steps"]:
        view = view | {
            key: [new.get(str(seat), old) for seat, old in enumerate(view[key])]
            if isinstance(new, dict)
            else new
            for key, new in step["changes"].items()
        }
        yield view


def page_data(page):
    return json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


# A sound heads-up bot, with one habit that can be switched on.
LEAKY_BOT = """
from arena import Agent, Bet, Call, Fold
from arena.cards.unknown import equity_vs_unknown


class Leaky(Agent):
    def __init__(self, leak=""):
        self.leak = leak

    async def act(self, hand_id, state):
        if len(state.board) < 5:
            return Call()
        strength = equity_vs_unknown(state.hole_cards, state.board, trials=100)
        if not state.to_call:
            return Bet(2 * state.pot) if strength > 0.7 else Call()
        if self.leak == "calls" or (self.leak != "folds" and strength > 0.85):
            return Call()
        return Fold()
"""


def leaky_field(folder, leak):
    (folder / "leaky.py").write_text(LEAKY_BOT)
    bot = {"type": "python", "class": f"{folder}/leaky.py:Leaky"}
    return [bot | {"name": "Leaky", "params": {"leak": leak}}, bot | {"name": "Sound"}]
