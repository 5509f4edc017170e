"""A heads-up comparison that takes the luck out with AIVAT, where an agent states its range."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from arena.errors import RunError
from arena.game.actions import Action
from arena.game.state import GameState
from arena.runs.scoring.job import Counted, TallyJob
from arena.simulation.agent import Agent
from arena.solvers.aivat.estimator import NotAsStatedError, luck_of
from arena.solvers.query_agent import Play, stated_play
from arena.stats.tally import Tally
from arena.workers.table_runner import Record, Seating, Table, TableRunner


class AivatJob(TallyJob):
    """`known` are the agents that state their range. Of two at a table, the later one counts."""

    def __init__(self, *arguments: Any, known: Sequence[int], **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.known = frozenset(known)
        self._plays: dict[tuple[int, int | None], list[Play]] = defaultdict(list)  # by hand, seat

    async def play(self, chunk: range, runner: TableRunner) -> Counted:
        self._plays.clear()  # an attempt that lost a bot's process has left its unfinished hands
        return await super().play(chunk, runner)

    def on_seated(self, table: Table, seating: Seating, agents: Sequence[Agent]) -> None:
        for number, agent in zip(seating, agents, strict=True):
            if number in self.known and "act" not in vars(agent):
                self._record_plays(agent)

    def _record_plays(self, agent: Agent) -> None:
        """Ask for the range when the agent decides, since a learner's changes."""
        act = agent.act

        async def state_and_act(hand_id: int, state: GameState) -> Action:
            assert state.to_act is not None
            public = state.seen_by(1 - state.to_act)  # only its own cards were shown
            self._plays[hand_id, state.to_act].append(stated_play(agent, public))
            return await act(hand_id, state)

        object.__setattr__(agent, "act", state_and_act)

    def recorder(self, tally: Tally) -> Record:
        def record(final: GameState, seating: Seating, hand_id: int, seed: int) -> None:
            plays = [self._plays.pop((hand_id, seat), []) for seat in range(2)]
            by_seat = None
            if known := self.known.intersection(seating):
                seat = seating.index(max(known))
                try:
                    luck = self._luck(final, seat, plays[seat], seed) * final.big_blind
                except NotAsStatedError:
                    raise RunError(
                        f"in hand {hand_id}, {self.names[seating[seat]]} did what its "
                        "range_strategy says it never does; correct that, or use --no-aivat"
                    ) from None
                by_seat = (luck, -luck) if seat else (-luck, luck)
            tally.add(final, seating, hand_id, seed, luck=by_seat)

        return record

    _luck = staticmethod(luck_of)
