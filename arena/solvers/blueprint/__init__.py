"""Blueprints: whole-game strategies for an abstraction of no-limit hold'em.

An iteration traverses the game once for every player. Three settings change how it learns:

- `linear` weights iteration t by t, in the regrets and in the average.
- `floor` keeps regrets from falling below zero, as CFR+ does. It turns pruning off.
- `prune` skips an action whose regret is 16 stacks behind in 19 iterations of 20, unless it is on
  the river or ends the hand. Abstractions 2 and 3 use 8 stacks, and 15 iterations of 16.

A file is a ZIP of `header.json` (format, version, settings, checksums) and NumPy arrays, without
pickles. A training file has `blocks` and `pool`, the regrets and strategy sums. An export has
`shares`, the strategy in steps of about 3%. A file's version is its abstraction; 2 and 3 have
further arrays that describe each situation. A damaged or foreign file is refused by name.

`arena train blueprint --json` prints the settings, `iterations`, `resumed_from`,
`iterations_per_second`, `seconds`, `infosets` (those reached), `possible_infosets`, `memory_mb`
and `estimated_memory_mb`.
"""

from arena.solvers.blueprint.strategy import Blueprint
from arena.solvers.blueprint.trainer import TrainingResult, train_blueprint

__all__ = ["Blueprint", "TrainingResult", "train_blueprint"]
