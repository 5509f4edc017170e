"""The evidence that an opponent does not play like the blueprint that the search starts from."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from arena.cards.ranges import COMBOS
from arena.game.replay import decisions
from arena.game.state import GameState
from arena.solvers.blueprint import Blueprint
from arena.solvers.search.opponent_model import action_class, narrow

Baseline: TypeAlias = Callable[[GameState], Blueprint]
"""The blueprint for a table."""

FIRST_ODDS = 1 / 10
LEAST_ODDS = 1 / 300  # so that a change of play is still noticed
FINAL_ODDS = 10_000  # beyond these the question is closed, which saves the look-ups
SLIPS = 0.003  # how often even the blueprint's player is taken to do something else


class Departure:
    """The odds that one opponent plays as its `OpponentModel` says, and not as the blueprint."""

    def __init__(self) -> None:
        self.odds = FIRST_ODDS
        self.likely = self.final = False

    def learn(self, state: GameState, seat: int, baseline: Baseline, by_model: float) -> None:
        """Take in a finished hand. `by_model` is the chance that the model gave the seat's play."""
        if not self.final:
            by_blueprint = max(_likelihood(state, seat, baseline(state)), 1e-300)
            self.odds = max(self.odds * by_model / by_blueprint, LEAST_ODDS)
            self.likely, self.final = self.odds > 1, self.odds > FINAL_ODDS


def _likelihood(state: GameState, seat: int, blueprint: Blueprint) -> float:
    """The chance that the blueprint, with unknown cards, takes actions of the same classes."""
    likelihood, weights = 1.0, np.ones(len(COMBOS))
    for moment, move in decisions(state):
        if move.seat == seat:
            actions, chances = blueprint.range_strategy(moment)
            played = action_class(moment, move.action)
            classes = [action_class(moment, action) for action in actions]
            same = [column for column, each in enumerate(classes) if each == played]
            likelihood *= narrow(weights, moment.board, chances, same, SLIPS)
    return likelihood
