from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.game.state import GameState
from arena.solvers.range_strategy import RangeStrategy

_Ask: TypeAlias = Callable[[GameState], RangeStrategy]

class NotAsStatedError(Exception): ...

def luck_of(final: GameState, known: int, ask: _Ask, seed: int) -> float: ...
def luck_after(
    final: GameState, known: int, ask: _Ask, seed: int, move: int, weights: NDArray[np.float64]
) -> float: ...
def luck_terms(
    final: GameState, known: int, ask: _Ask, seed: int
) -> tuple[float, NDArray[np.float64]]: ...
