import numpy as np
from numpy.typing import NDArray

from arena._util.archive import Arrays
from arena.game.actions import Action
from arena.game.state import GameState
from arena.solvers.blueprint.cards.buckets import Buckets

RAISE_SIZES: int

class SituationStrategy:
    def __init__(self, arrays: Arrays, buckets: Buckets | None, abstraction: int) -> None: ...
    def strategy(self, state: GameState) -> tuple[list[Action], list[float]]: ...
    def range_strategy(self, state: GameState) -> tuple[list[Action], NDArray[np.float64]]: ...
