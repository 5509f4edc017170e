"""CFR for small two-player zero-sum games with perfect recall, and two games with known answers."""

from arena.solvers.small.best_response import expected_value, exploitability
from arena.solvers.small.cfr import Discounts
from arena.solvers.small.game import Chance, Decision, Game, Payoff, Strategy
from arena.solvers.small.kuhn import kuhn, kuhn_equilibrium
from arena.solvers.small.leduc import leduc
from arena.solvers.small.solving import Checkpoint, Solution, solve

__all__ = [
    "Chance",
    "Checkpoint",
    "Decision",
    "Discounts",
    "Game",
    "Payoff",
    "Solution",
    "Strategy",
    "expected_value",
    "exploitability",
    "kuhn",
    "kuhn_equilibrium",
    "leduc",
    "solve",
]
