"""The optional method by which an agent states its play for every hand at once."""

from collections.abc import Sequence
from typing import Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from arena.game.actions import Action
from arena.game.state import GameState

RangeStrategy: TypeAlias = tuple[Sequence[Action], NDArray[np.floating]]
"""Some actions, and their probabilities: a row for each of `COMBOS`, a column for each action."""


@runtime_checkable
class HasRangeStrategy(Protocol):
    """An agent that `arena exploit` and `arena chart` can ask once instead of probing `act`."""

    def range_strategy(self, state: GameState) -> RangeStrategy:
        """How `act` would play each pair of hole cards in the seat to act.

        It must depend on the public state alone: no hole cards are given, the state may never
        be played, and no historian has seen it. Rows that clash with the board are ignored.
        """
