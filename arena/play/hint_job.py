"""Asks an agent, in a worker of its own, what it would do in the user's place."""

from functools import partial
from typing import NamedTuple

from arena.agents.config import AgentConfig
from arena.cards.ranges import combo_index
from arena.game.state import GameState
from arena.solvers.query_agent import AgentQuery, Outcome
from arena.workers.job import Job, PlayOptions, Runner

RARE = 0.005  # a smaller chance would read as 0%
SEEDS_PER_HAND = 1000  # one for each decision, so that asking again gives the same hint


class Choice(NamedTuple):
    outcome: Outcome
    chance: float


class Hint(NamedTuple):
    choices: list[Choice]  # likeliest first
    stated: bool  # whether the agent states its mix; if not, the one choice is what it did


class HintJob(Job[Hint]):
    """A chunk is a hand's number and the state as the user sees it."""

    def __init__(self, config: AgentConfig, act_timeout: float | None) -> None:
        super().__init__([config], PlayOptions(hide_cards=True, act_timeout=act_timeout))

    async def play(self, chunk: tuple[int, GameState], runner: Runner) -> Hint:
        hand, state = chunk
        assert state.to_act is not None
        combo = combo_index(*state.hole_cards)
        public = state.seen_by((state.to_act + 1) % state.seats)  # that seat's cards are hidden too
        call_timed = partial(runner.new_table().call_timed, 0)
        query = AgentQuery(runner.new_agent(0), call_timed, strict=True)
        query.agent.rng.seed(hand * SEEDS_PER_HAND + len(state.actions))
        query.start_over(hand)
        play = await query.play(public, [combo], repeats=1)
        choices = [Choice(outcome, float(chances[combo])) for outcome, chances in play.items()]
        likely = [choice for choice in choices if choice.chance >= RARE]
        return Hint(sorted(likely, key=lambda choice: -choice.chance), query.states_range)
