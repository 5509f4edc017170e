"""Solves heads-up play after the flop for two weighted ranges, with every combo on its own."""

from arena.solvers.postflop.nodes import HandPlay, SpotNode
from arena.solvers.postflop.solution import SpotSolution
from arena.solvers.postflop.solving import SpotSolver, solve_spot

__all__ = ["HandPlay", "SpotNode", "SpotSolution", "SpotSolver", "solve_spot"]
