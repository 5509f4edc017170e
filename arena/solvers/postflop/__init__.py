"""Solves heads-up play after the flop for two weighted ranges, with every combo on its own.

The method is discounted CFR with alternating updates, on vectors of 32-bit floats. At iteration t,
positive regrets keep t^1.5 / (t^1.5 + 1) of their size and negative ones 0.3, and the average
weights the iteration by t^4. A best-response pass measures the exploitability.

- Showdowns and folds are scored eight at a time, in one sweep over the hands by strength.
- Suits that the board and both ranges treat alike are dealt once.
- It uses AVX2 where it can. No sum crosses vector lanes, so every CPU gives the same result.
- Threads share the next card to come, and their results are added in a fixed order. A river uses
  one thread.

A saved solution is a ZIP of NumPy arrays without pickles: `weights` (2 x 1,326), `nodes` (the
betting tree) and `average` (the strategy). Its `header.json` has the format's name, its `version`
(1), the board, the iterations and the exploitability. The file is about half the size of the
solve's memory. It answers every query exactly as the solve did, but cannot be solved further.
"""

from arena.solvers.postflop.nodes import HandPlay, SpotNode
from arena.solvers.postflop.solution import SpotSolution
from arena.solvers.postflop.solving import SpotSolver, solve_spot

__all__ = ["HandPlay", "SpotNode", "SpotSolution", "SpotSolver", "solve_spot"]
