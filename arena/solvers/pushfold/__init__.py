"""Heads-up push/fold: the exact equilibrium, exploitability, and a network that learns it.

The network learns by deep Q-learning, at random stacks from 1.5 to 21 big blinds:

- Its 16 inputs are a flag for each rank held, suitedness, position and the stack. ReLU layers of
  32, 64 and 16 lead to two Q-values: fold and all-in.
- The reward is what a decision wins compared with folding, over 0.6 times the square root of the
  stack. A showdown counts at its equity, and nothing is discounted.
- Hands are dealt in groups of 16 per seat. Each meets every opposing hand of its group, weighted
  for card removal, which averages out luck.
- Adam minimises the squared error in batches of 1,024. Its rate rises to 0.006 and falls to near 0.
- Each seat explores against the other's greedy play, with an epsilon that decays from 1 to 0.6.
- The replay memory holds 16,384 decisions. With more, the seats answer each other's past and go
  in circles.
- It plays greedily, except that hands whose Q-values nearly tie are mixed.
"""

from arena.solvers.pushfold.equilibrium import solve_pushfold
from arena.solvers.pushfold.game import PushFold, PushFoldStrategy
from arena.solvers.pushfold.network import PushFoldNetwork
from arena.solvers.pushfold.training import train_pushfold

__all__ = ["PushFold", "PushFoldNetwork", "PushFoldStrategy", "solve_pushfold", "train_pushfold"]
