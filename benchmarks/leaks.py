"""Checks that `arena leaks` names planted habits, and that its figures are as sure as it says.

    python benchmarks/leaks.py planted   # each habit must be named first, at two seats and at six
    python benchmarks/leaks.py others    # further habits, heads-up
    python benchmarks/leaks.py coverage  # how many intervals hold the gain of really changing
    python benchmarks/leaks.py all-in    # how often an exact best response is given a leak
    python benchmarks/leaks.py speed     # the README's bot, with the defaults

The true gains come from plain `HoldemSimulation`s with real profits, so they share neither the
replays nor the luck adjustment with what they check.
"""

import argparse
import math
import re
import resource
import statistics
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import anyio
from leaks_bots import BestResponseToAllIn, FitOrFold, Nit, Passive, RuleBot, Stealer

from arena import Action, Agent, GameState, HoldemSimulation, Leaks, leaks
from arena.agents.pro.agent import FirstProAgent
from arena.runs.leaks.changes import Advice, Change
from arena.runs.leaks.reading import read_decision
from arena.runs.leaks.run import LeakRun

AFTER_THE_FLOP, PREFLOP = {"flop", "turn", "river"}, {"preflop"}


class Planted(NamedTuple):
    habit: str
    opponent: type[Agent]
    streets: set[str]
    played: str
    better: tuple[str, ...]
    style: tuple[str, ...] = ()  # what the bot does anyway against this opponent

    def bot(self, with_habit: bool = True) -> RuleBot:
        return RuleBot(self.habit if with_habit else "", **dict.fromkeys(self.style, True))

    def is_first_in(self, found: Leaks) -> bool:
        return any(
            leak.played == self.played
            and leak.better in self.better
            and set(leak.streets) <= self.streets
            for leak in found.leaks[:1]
        )


PLANTED = [
    Planted("no value bets", Passive, AFTER_THE_FLOP, "check", ("bet",)),
    Planted("tiny value bets", Passive, AFTER_THE_FLOP, "bet", ("bet",)),
    Planted("no bluffs", FitOrFold, AFTER_THE_FLOP, "check", ("bet",), ("steals", "bluffs")),
    Planted("opens too few", Nit, PREFLOP, "fold", ("raise",), ("steals",)),
    Planted(
        "folds its big blind", Stealer, PREFLOP, "fold", ("call", "raise"), ("steals", "defends")
    ),
    Planted("calls down", FirstProAgent, AFTER_THE_FLOP, "call", ("fold",)),
]
OTHERS = [
    Planted("limps", Nit, PREFLOP, "call", ("raise",), ("steals",)),
    Planted("opens too large", FirstProAgent, PREFLOP, "raise", ("raise", "call", "fold")),
    Planted("shoves for value", FirstProAgent, AFTER_THE_FLOP, "all_in", ("bet", "check")),
    Planted("bluffs too much", FirstProAgent, AFTER_THE_FLOP, "bet", ("check",)),
    Planted("never raises", FirstProAgent, AFTER_THE_FLOP, "call", ("raise", "all_in")),
    Planted("never leads", Passive, AFTER_THE_FLOP, "check", ("bet",)),
    Planted("folds the turn", FirstProAgent, {"turn"}, "fold", ("call", "raise")),
]
COVERED = ("calls down", "opens too few")


class Advised(Agent):
    """A bot that has really made some changes."""

    def __init__(self, bot: Agent, changes: Sequence[Change]) -> None:
        self.bot, self.rng, self.advice = bot, bot.rng, Advice(changes)

    async def act(self, hand_id: int, state: GameState) -> Action:
        action = await self.bot.act(hand_id, state)
        return self.advice.action(state, read_decision(state, action)) or action


class Watched(Agent):
    def __init__(self, bot: Agent) -> None:
        self.bot, self.rng = bot, bot.rng
        self.decisions: set[Any] = set()

    async def act(self, hand_id: int, state: GameState) -> Action:
        action = await self.bot.act(hand_id, state)
        self.decisions.add(read_decision(state, action))
        return action


async def profit(agents: list[Agent], deal: int) -> float:
    """In big blinds, of the first agent."""
    seats = len(agents)
    state = GameState([1000] * seats, small_blind=5, big_blind=10, dealer=deal % seats)
    final = await HoldemSimulation(state, agents, seed=deal).run()
    return final.profits[0] / 10


async def true_cost(case: Planted, seats: int, hands: int) -> str:
    others = [case.opponent() for _ in range(seats - 1)]
    sound, planted = [case.bot(with_habit=False), *others], [case.bot(), *others]
    costs = [await profit(sound, deal) - await profit(planted, deal) for deal in range(hands)]
    margin = 1.96 * statistics.pstdev(costs) / math.sqrt(hands)
    return f"{100 * statistics.fmean(costs):.1f} ± {100 * margin:.1f}"


async def true_gains(
    case: Planted, advice: set[tuple[Change, ...]], hands: int
) -> dict[tuple[Change, ...], float]:
    """Heads-up. A hand is played again only for the advice that applies in it."""
    opponent, watched = case.opponent(), Watched(case.bot())
    advised = {changes: Advised(case.bot(), changes) for changes in advice}
    totals = dict.fromkeys(advice, 0.0)

    @cache
    def applying(decision: Any) -> list[tuple[Change, ...]]:
        return [each for each in advice if any(change.spans.hold(decision) for change in each)]

    for deal in range(hands):
        watched.decisions.clear()
        usual = await profit([watched, opponent], deal)
        for changes in {each for decision in watched.decisions for each in applying(decision)}:
            totals[changes] += await profit([advised[changes], opponent], deal) - usual
    return {changes: total / hands for changes, total in totals.items()}


def search(case: Planted, with_habit: bool = True, **options: Any) -> Leaks:
    return leaks(case.bot(with_habit), against=case.opponent, workers=0, **options)


def first_of(found: Leaks) -> str:
    return str(found.leaks[0]) if found.leaks else "none"


def planted(cases: list[Planted], table_sizes: Sequence[int], hands: int, with_cost: bool) -> None:
    before: dict[object, Leaks] = {}
    for seats in table_sizes:
        for case in cases:
            found = search(case, players=seats, hands=hands, seed=1)
            verdict = "named first" if case.is_first_in(found) else "NOT NAMED FIRST"
            print(f"{case.habit}, {seats} seats, against {case.opponent.__name__}: {verdict}")
            print(f"  first:  {first_of(found)}", flush=True)
            if with_cost:
                key = seats, case.opponent, case.style
                if key not in before:
                    before[key] = search(case, False, players=seats, hands=hands, seed=1)
                print(f"  before: {first_of(before[key])}")
                print(f"  it costs {anyio.run(true_cost, case, seats, hands // 2)}", flush=True)


def coverage(runs: int, hands: int) -> None:
    for case in (each for each in PLANTED if each.habit in COVERED):
        stated, named_first = [], 0
        for seed in range(runs):
            options = {"against": case.opponent, "hands": hands, "seed": seed, "workers": 0}
            with ExitStack() as held:
                run = LeakRun(case.bot(), options, held)
                found = run.play()
            changes = tuple(run.finder.changes[index] for index in run.finder.leaks())
            named_first += case.is_first_in(found)
            stated += [
                ((change,), leak.ci95) for change, leak in zip(changes, found.leaks, strict=True)
            ]
            if len(changes) > 1 and found.together:
                stated.append((changes, found.together.ci95))
        truth = anyio.run(true_gains, case, {changes for changes, _ in stated}, 10 * hands)
        holding = sum(low <= truth[changes] <= high for changes, (low, high) in stated)
        print(
            f"{case.habit}: first in {named_first} of {runs} runs of {hands:,} hands; "
            f"{holding} of {len(stated)} intervals hold the true gain",
            flush=True,
        )


def all_in(runs: int, hands: int) -> None:
    run = partial(leaks, BestResponseToAllIn, against="@all_in", hands=hands, workers=0)
    found = [run(seed=seed) for seed in range(runs)]
    print(
        f"given a leak in {sum(bool(each.leaks) for each in found)} of {runs} runs of {hands:,} "
        f"hands, which measured {sum(each.changes_measured for each in found)} changes"
    )


def speed(runs: int, hands: int | None) -> None:
    readme = (Path(__file__).parents[1] / "README.md").read_text()
    with tempfile.TemporaryDirectory() as folder:
        bot = Path(folder, "my_bot.py")
        bot.write_text(re.findall(r"```python\n(.*?)```", readme, re.DOTALL)[0])
        for seed in range(1, runs + 1):
            began, cpu_before = time.monotonic(), cpu_seconds()
            found = leaks(bot, hands=hands, seed=seed, workers=2)
            seconds, cpu = time.monotonic() - began, cpu_seconds() - cpu_before
            peak = max(resource.getrusage(who).ru_maxrss for who in PROCESSES) / 1000
            print(f"{found}\n{seconds:.1f} s, {cpu:.1f} CPU-s, {peak:.0f} MB at most\n", flush=True)


PROCESSES = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)


def cpu_seconds() -> float:
    return sum(usage.ru_utime + usage.ru_stime for usage in map(resource.getrusage, PROCESSES))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("check", choices=["planted", "others", "coverage", "all-in", "speed"])
    parser.add_argument("-n", "--hands", type=int, help="in each run")
    parser.add_argument("--runs", type=int)
    parser.add_argument("-p", "--players", type=int, help="only this size of table")
    parser.add_argument("--habit", action="append", help="only this one")
    asked = parser.parse_args()
    if asked.check in ("planted", "others"):
        is_proof = asked.check == "planted"
        cases = PLANTED if is_proof else OTHERS
        cases = [case for case in cases if not asked.habit or case.habit in asked.habit]
        usual_sizes = [2, 6] if is_proof else [2]
        sizes = [asked.players] if asked.players else usual_sizes
        planted(cases, sizes, asked.hands or 40_000, with_cost=is_proof)
    elif asked.check == "coverage":
        coverage(asked.runs or 100, asked.hands or 2000)
    elif asked.check == "all-in":
        all_in(asked.runs or 100, asked.hands or 5000)
    else:
        speed(asked.runs or 1, asked.hands)


if __name__ == "__main__":
    main()
