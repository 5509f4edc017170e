"""The job of `rate`: a comparison with @pro that also times the bot and notes its habits."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from arena.agents.pro import pro_blueprint
from arena.game.actions import Action, Call, Fold
from arena.game.records import Kind, Round
from arena.game.replay import decisions
from arena.game.state import GameState
from arena.runs.rating.preflop_habits import PreflopHabits
from arena.runs.scoring.aivat_job import AivatJob
from arena.runs.scoring.job import Counted, TallyJob
from arena.simulation.agent import Agent
from arena.stats.tally import Tally
from arena.workers.table_runner import Record, Seating, Table, TableRunner

BOT, PRO = 0, 1
PREFLOP_HANDS = 30_000  # the first ones, which are enough to tell the bot's habits


@dataclass
class Observations:
    decisions: int = 0
    seconds: float = 0
    slowest: float = 0
    habits: PreflopHabits = field(default_factory=PreflopHabits)

    def merge(self, other: "Observations") -> None:
        self.decisions += other.decisions
        self.seconds += other.seconds
        self.slowest = max(self.slowest, other.slowest)
        self.habits.merge(other.habits)


@dataclass
class Observed(Counted):
    observations: Observations

    def merge(self, other: Counted) -> None:
        assert isinstance(other, Observed)
        super().merge(other)
        self.observations.merge(other.observations)


class RatingJob(TallyJob):
    _seen: Observations  # in the chunk that is being played

    def on_seated(self, table: Table, seating: Seating, agents: Sequence[Agent]) -> None:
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

    async def play(self, chunk: range, runner: TableRunner) -> Observed:
        self._seen = Observations()
        counted = await super().play(chunk, runner)
        return Observed(counted.batch, counted.report_cells, self._seen)


class AivatRatingJob(RatingJob, AivatJob):
    pass


def _compare_preflop(final: GameState, seat: int, habits: PreflopHabits) -> None:
    for before, move in decisions(final):
        if move.round is not Round.PREFLOP:
            break
        if move.seat == seat:
            state, chances = before.with_hands({seat: final.hands[seat]}), [0.0] * 3
            for action, chance in zip(*pro_blueprint(state).strategy(state), strict=True):
                chances[0 if action == Fold() else 1 if action == Call() else 2] += chance
            habits.add(state, (move.kind is not Kind.FOLD) + move.kind.is_raise, chances)
