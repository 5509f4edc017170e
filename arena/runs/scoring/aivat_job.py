"""A heads-up comparison that takes the luck out with AIVAT, against @pro."""

from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

from arena.game.state import GameState
from arena.runs.scoring.job import TallyJob
from arena.solvers.aivat.estimator import luck_of
from arena.solvers.blueprint.shipped import ProBlueprints, pro_blueprints
from arena.solvers.range_strategy import RangeStrategy
from arena.stats.tally import Tally
from arena.workers.job import Record, Seating

Ask: TypeAlias = Callable[[GameState], RangeStrategy]
"""Gives an agent's stated play at each of its decisions in a hand, in order."""


def ask_pro(state: GameState) -> RangeStrategy:
    """The caller must not change the answer."""
    if state.board:
        return pro_blueprints().range_strategy(state)
    return _ask_before_flop(pro_blueprints(), state)


@lru_cache(maxsize=128)  # at equal stacks, a few states make up most of these
def _ask_before_flop(blueprints: ProBlueprints, state: GameState) -> RangeStrategy:
    return blueprints.range_strategy(state)


class AivatJob(TallyJob):
    """Its `aivat_agents` are @pro, which keeps nothing and so can be asked after the hand."""

    def recorder(self, tally: Tally) -> Record:
        if not self.aivat_agents:
            return tally.add

        def record(final: GameState, seating: Seating, hand_id: int, seed: int) -> None:
            by_seat = None
            if known := [agent for agent in seating if agent in self.aivat_agents]:
                seat = seating.index(max(known))  # of two, the later one's range counts
                luck = self.luck_against(final, seating, seat, hand_id, seed)
                if luck is not None:
                    chips = luck * final.big_blind
                    by_seat = (chips, -chips) if seat else (-chips, chips)
            tally.add(final, seating, hand_id, seed, luck=by_seat)

        return record

    def luck_against(
        self, final: GameState, seating: Seating, seat: int, hand_id: int, seed: int
    ) -> float | None:
        """In big blinds, the luck of the opponent of the agent in `seat`, if that can be told."""
        return luck_of(final, seat, ask_pro, seed)
