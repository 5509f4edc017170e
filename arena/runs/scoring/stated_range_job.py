"""AIVAT with any agent's `range_strategy`, which is checked against how the agent plays."""

from collections.abc import Sequence

from arena.cards.ranges import combo_index
from arena.cards.unknown import equity_vs_unknown
from arena.game.actions import Action
from arena.game.records import Correction, Kind, Move
from arena.game.replay import decisions
from arena.game.state import GameState
from arena.runs.scoring import range_check
from arena.runs.scoring.aivat_job import AivatJob
from arena.runs.scoring.job import Counted
from arena.runs.scoring.range_check import RangeCheck
from arena.simulation.agent import Agent
from arena.solvers.aivat.estimator import NotAsStatedError, luck_of
from arena.solvers.query_agent import stated_strategy
from arena.solvers.range_strategy import RangeStrategy
from arena.workers.job import JobTable, Runner, Seating

_WEAK_EQUITY, _STRONG_EQUITY = 0.45, 0.6  # against a random hand; about a third lie beyond each


class StatedRangeJob(AivatJob):
    # Of the chunk that is being played:
    _ranges: RangeCheck
    _stated: dict[int, dict[int, list[RangeStrategy]]]  # by hand and seat, at each decision

    async def play(self, chunk: range, runner: Runner) -> Counted:
        self._ranges, self._stated = RangeCheck(len(self.configs)), {}
        counted = await super().play(chunk, runner)
        counted.ranges = self._ranges
        return counted

    def on_seated(self, table: JobTable, seating: Seating, agents: Sequence[Agent]) -> None:
        for number, agent in zip(seating, agents, strict=True):
            is_asked = number in self.aivat_agents and self.configs[number].type != "pro"
            if is_asked and "act" not in vars(agent):
                self._record_statements(agent)

    def _record_statements(self, agent: Agent) -> None:
        """Ask for the range when the agent decides, since a learner's changes."""
        act = agent.act

        async def state_and_act(hand_id: int, state: GameState) -> Action:
            assert state.to_act is not None
            public = state.seen_by(1 - state.to_act)  # only its own cards were shown
            by_seat = self._stated.setdefault(hand_id, {})
            by_seat.setdefault(state.to_act, []).append(stated_strategy(agent, public))
            return await act(hand_id, state)

        object.__setattr__(agent, "act", state_and_act)

    def luck_against(
        self, final: GameState, seating: Seating, seat: int, hand_id: int, seed: int
    ) -> float | None:
        agent, stated = seating[seat], self._stated.pop(hand_id, {}).get(seat, [])
        if self.configs[agent].type == "pro":  # its range and its play come from one table
            return super().luck_against(final, seating, seat, hand_id, seed)
        in_order = iter(stated)
        try:
            luck = luck_of(final, seat, lambda _: next(in_order), seed)
        except NotAsStatedError:
            self._ranges.add_impossible(agent)
            return None
        self._check_range(final, seat, agent, stated)
        return luck

    def _check_range(
        self, final: GameState, seat: int, agent: int, stated: list[RangeStrategy]
    ) -> None:
        hole = final.hands[seat]
        held = combo_index(*hole)
        own = [(before, move) for before, move in decisions(final) if move.seat == seat]
        for (before, move), (actions, chances) in zip(own, stated, strict=False):
            if move.correction is Correction.ERROR:
                return  # AIVAT uses nothing from here on
            by_kind = [0.0] * range_check.KINDS
            for action, chance in zip(actions, chances[held].tolist(), strict=True):
                by_kind[_kind_of(before.apply(action).actions[-1], before)] += chance
            equity = equity_vs_unknown(hole, before.board, 1)
            strength = (equity > _WEAK_EQUITY) + (equity > _STRONG_EQUITY)
            street = max(len(before.board) - 2, 0)
            self._ranges.add(agent, street, strength, by_kind, _kind_of(move, before))


def _kind_of(move: Move, before: GameState) -> int:
    if move.kind is Kind.FOLD:
        return range_check.FOLD
    if not move.kind.is_raise:
        return range_check.CALL
    if move.all_in:
        return range_check.ALL_IN
    is_small = move.total - before.current_bet < 0.75 * (before.pot + before.to_call)
    return range_check.SMALL_BET if is_small else range_check.LARGE_BET
