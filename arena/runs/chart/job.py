"""The job of `chart`: what an agent does with each of the 169 starting hands in some spots."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from arena.agents.config import AgentConfig
from arena.cards.card import format_cards
from arena.cards.ranges import CLASSES, COMBO_CLASSES, COMBOS
from arena.cards.stream import derive_seed
from arena.errors import InputError
from arena.game.records import Kind, Round
from arena.game.state import GameState
from arena.solvers.query_agent import AgentQuery, Outcome, unblocked
from arena.workers.job import Job, PlayOptions, Runner


@dataclass(frozen=True)
class Chart:
    position: str
    situation: str
    by_class: dict[str, list[float]]
    """For "fold", "call" (or check) and "raise" (or bet), the chance with each of `CLASSES`."""
    overall: dict[str, float]
    """Each action with its size, and its chance over the hands asked about."""


class ChartJob(Job[Chart]):
    """Its chunk is a numbered spot. A probed agent is asked about `samples` times per class."""

    def __init__(
        self,
        config: AgentConfig,
        play_options: PlayOptions,
        weights: Sequence[float],
        samples: int,
        seed: int,
    ) -> None:
        super().__init__([config], play_options)
        self.weights, self.samples, self.seed = np.array(weights), samples, seed

    async def play(self, chunk: tuple[int, GameState], runner: Runner) -> Chart:
        number, spot = chunk
        agent = runner.new_agent(0)
        agent.rng.seed(derive_seed(self.seed, number))
        query = AgentQuery(agent, partial(runner.new_table().call_timed, 0), strict=True)
        return await _chart(query, spot, self.weights, self.samples)


async def _chart(
    query: AgentQuery, state: GameState, wanted: NDArray[np.float64], samples: int
) -> Chart:
    combos = np.flatnonzero(wanted * unblocked(state.board))
    if not len(combos):
        raise InputError(f"no such hand can be held on the board {format_cards(state.board)}")
    classes, weights = np.array(COMBO_CLASSES)[combos], wanted[combos]
    sizes = np.bincount(classes, weights, len(CLASSES))
    repeats = math.ceil(samples * np.count_nonzero(sizes) / len(combos))
    play = await query.play(state, combos.tolist(), repeats)

    totals: dict[str, NDArray[np.float64]] = {
        name: np.zeros(len(COMBOS)) for name in ("fold", "call", "raise")
    }
    overall: dict[str, float] = {}
    for outcome in sorted(play, key=lambda outcome: (outcome.kind != Kind.FOLD, outcome.total)):
        totals["raise" if outcome.raises else "fold" if outcome.kind is Kind.FOLD else "call"] += (
            play[outcome]
        )
        name = _describe(outcome, state.big_blind)
        overall[name] = overall.get(name, 0) + float(
            np.average(play[outcome][combos], weights=weights)
        )
    sizes[sizes == 0] = 1
    by_class = {
        name: (np.bincount(classes, chances[combos] * weights, len(CLASSES)) / sizes).tolist()
        for name, chances in totals.items()
    }
    return Chart(state.position(), _situation(state), by_class, overall)


def _describe(outcome: Outcome, big_blind: float) -> str:
    if not outcome.raises:
        return outcome.kind.value
    if outcome.all_in:
        return "all-in"
    verb = "bet" if outcome.kind is Kind.BET else "raise to"
    return f"{verb} {outcome.total / big_blind:.4g} bb"


def _situation(state: GameState) -> str:
    told = [
        f"{state.position(move.seat)} {_describe(Outcome.of(move), state.big_blind)}"
        for move in state.actions
        if move.round == state.round and move.kind is not Kind.FOLD
    ]
    if state.round == Round.PREFLOP:
        return f"after {', '.join(told)}" if told else "first in"
    return f"on {format_cards(state.board)}" + (f" after {', '.join(told)}" if told else "")
