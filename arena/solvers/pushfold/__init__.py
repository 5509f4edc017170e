"""Heads-up push/fold: the exact equilibrium, exploitability, and a network that learns it."""

from arena.solvers.pushfold.equilibrium import solve_pushfold
from arena.solvers.pushfold.game import PushFold, PushFoldStrategy
from arena.solvers.pushfold.network import PushFoldNetwork
from arena.solvers.pushfold.training import train_pushfold

__all__ = ["PushFold", "PushFoldNetwork", "PushFoldStrategy", "solve_pushfold", "train_pushfold"]
