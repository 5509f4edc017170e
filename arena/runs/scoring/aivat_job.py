"""A heads-up comparison that takes the luck out with AIVAT, where an agent states its range."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from arena.cards.ranges import combo_index
from arena.cards.unknown import equity_vs_unknown
from arena.game.actions import Action
from arena.game.records import Correction, Kind
from arena.game.replay import decisions
from arena.game.state import GameState
from arena.runs.scoring import range_check
from arena.runs.scoring.job import Counted, TallyJob
from arena.runs.scoring.range_check import RangeCheck
from arena.simulation.agent import Agent
from arena.solvers.aivat.estimator import NotAsStatedError, luck_of
from arena.solvers.query_agent import Outcome, Play, stated_play
from arena.stats.tally import Tally
from arena.workers.job import JobTable, Record, Runner, Seating

_WEAK_EQUITY, _STRONG_EQUITY = 0.45, 0.6  # against a random hand; about a third lie beyond each


class AivatJob(TallyJob):
    """Of two `aivat_agents` at a table, the later one's range counts."""

    _ranges: RangeCheck  # of the chunk that is being played

    @cached_property
    def _plays(self) -> dict[tuple[int, int | None], list[Play]]:
        """By hand and seat, what was stated at each decision of the hands in play."""
        return defaultdict(list)

    async def play(self, chunk: range, runner: Runner) -> Counted:
        self._plays.clear()  # an attempt that lost a bot's process has left its unfinished hands
        self._ranges = RangeCheck(len(self.configs))
        counted = await super().play(chunk, runner)
        counted.ranges = self._ranges
        return counted

    def on_seated(self, table: JobTable, seating: Seating, agents: Sequence[Agent]) -> None:
        for number, agent in zip(seating, agents, strict=True):
            if number in self.aivat_agents and "act" not in vars(agent):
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
            if known := [agent for agent in seating if agent in self.aivat_agents]:
                agent = max(known)
                seat = seating.index(agent)
                try:
                    luck = self._luck(final, seat, plays[seat], seed) * final.big_blind
                except NotAsStatedError:
                    self._ranges.add_impossible(agent)
                else:
                    by_seat = (luck, -luck) if seat else (-luck, luck)
                    self._check_range(final, seat, agent, plays[seat])
            tally.add(final, seating, hand_id, seed, luck=by_seat)

        return record

    _luck = staticmethod(luck_of)

    def _check_range(self, final: GameState, seat: int, agent: int, plays: list[Play]) -> None:
        if self.configs[agent].type == "pro":  # its range and its play come from one table
            return
        hole = final.hands[seat]
        held = combo_index(*hole)
        own = [(before, move) for before, move in decisions(final) if move.seat == seat]
        for (before, move), play in zip(own, plays, strict=False):
            if move.correction is Correction.ERROR:
                return  # AIVAT uses nothing from here on
            stated = [0.0] * range_check.KINDS
            for outcome, chances in play.items():
                stated[_kind_of(outcome, before)] += float(chances[held])
            equity = equity_vs_unknown(hole, before.board, 1)
            strength = (equity > _WEAK_EQUITY) + (equity > _STRONG_EQUITY)
            street = max(len(before.board) - 2, 0)
            self._ranges.add(agent, street, strength, stated, _kind_of(Outcome.of(move), before))


def _kind_of(outcome: Outcome, before: GameState) -> int:
    if outcome.kind is Kind.FOLD:
        return range_check.FOLD
    if not outcome.raises:
        return range_check.CALL
    if outcome.all_in:
        return range_check.ALL_IN
    is_small = outcome.total - before.current_bet < 0.75 * (before.pot + before.to_call)
    return range_check.SMALL_BET if is_small else range_check.LARGE_BET
