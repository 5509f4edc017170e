"""The job of `rate`: a comparison with @pro that also times the bot and notes its habits."""

import resource
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.game.actions import Action, Call, Fold
from arena.game.records import Kind, Round
from arena.game.replay import decisions
from arena.game.state import GameState
from arena.runs.rating.preflop_habits import CHOICES, PreflopHabits
from arena.runs.scoring.aivat_job import AivatJob
from arena.runs.scoring.job import Counted, TallyJob
from arena.simulation.agent import Agent
from arena.solvers.blueprint.shipped import pro_blueprint
from arena.stats.tally import Tally
from arena.workers.job import JobTable, Record, Runner, Seating

BOT, PRO = 0, 1
PREFLOP_HANDS = 30_000  # the first ones, which are enough to tell the bot's habits


@dataclass
class Observations:
    decisions: int = 0
    seconds: float = 0
    slowest: float = 0
    waits: int = 0  # how often its worker slept, as it does for a socket, a file or a child process
    habits: PreflopHabits = field(default_factory=PreflopHabits)

    def merge(self, other: "Observations") -> None:
        self.decisions += other.decisions
        self.seconds += other.seconds
        self.slowest = max(self.slowest, other.slowest)
        self.waits += other.waits
        self.habits.merge(other.habits)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        times = np.array([self.decisions, self.seconds, self.slowest, self.waits])
        return self.habits.to_arrays() | {"times": times}

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        decisions, self.seconds, self.slowest, waits = arrays["times"].tolist()
        self.decisions, self.waits = int(decisions), int(waits)
        self.habits.restore(arrays)


@dataclass
class Observed(Counted):
    observations: Observations

    def merge(self, other: Counted) -> None:
        assert isinstance(other, Observed)
        super().merge(other)
        self.observations.merge(other.observations)


class RatingJob(TallyJob):
    _seen: Observations  # in the chunk that is being played

    def on_seated(self, table: JobTable, seating: Seating, agents: Sequence[Agent]) -> None:
        bot = agents[seating.index(BOT)]
        if "act" not in vars(bot):
            self._time_decisions(bot)
        super().on_seated(table, seating, agents)

    def _time_decisions(self, bot: Agent) -> None:
        act = bot.act

        async def timed(hand_id: int, state: GameState) -> Action:
            began = time.perf_counter()
            try:
                return await act(hand_id, state)
            finally:
                seen, seconds = self._seen, time.perf_counter() - began
                seen.decisions, seen.seconds = seen.decisions + 1, seen.seconds + seconds
                seen.slowest = max(seen.slowest, seconds)

        object.__setattr__(bot, "act", timed)

    def recorder(self, tally: Tally) -> Record:
        count = super().recorder(tally)

        def record(final: GameState, seating: Seating, hand_id: int, seed: int) -> None:
            count(final, seating, hand_id, seed)
            if hand_id < PREFLOP_HANDS:
                _compare_preflop(final, seating.index(BOT), self._seen.habits)

        return record

    async def play(self, chunk: range, runner: Runner) -> Observed:
        self._seen = Observations()
        waits_before = _times_slept()
        counted = await super().play(chunk, runner)
        self._seen.waits = _times_slept() - waits_before
        return Observed(counted.batch, counted.report_cells, self._seen, ranges=counted.ranges)


class AivatRatingJob(RatingJob, AivatJob):
    pass


def _times_slept() -> int:
    """Unlike a time, this does not grow when the machine is busy."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw


def _compare_preflop(final: GameState, seat: int, habits: PreflopHabits) -> None:
    for before, move in decisions(final):
        if move.round is not Round.PREFLOP:
            break
        if move.seat == seat:
            state = before.with_hands({seat: final.hands[seat]})
            chances = [0.0] * len(CHOICES)
            for action, chance in zip(*pro_blueprint(state).strategy(state), strict=True):
                chances[_choice_of(action)] += chance
            habits.add(state, _choice_made(move.kind), chances)


def _choice_made(kind: Kind) -> int:
    if kind is Kind.FOLD:
        return CHOICES.index("folds")
    return CHOICES.index("raises" if kind.is_raise else "calls")


def _choice_of(action: Action) -> int:
    if action == Fold():
        return CHOICES.index("folds")
    return CHOICES.index("calls" if action == Call() else "raises")
