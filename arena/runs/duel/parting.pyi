from collections.abc import Callable, Collection, Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from arena.game.actions import Action
from arena.game.deal import Deal
from arena.game.records import Move
from arena.game.state import GameState
from arena.solvers.range_strategy import RangeStrategy

_Weights: TypeAlias = NDArray[np.float64]

def first_difference(one: GameState, other: GameState) -> int | None: ...
def read_move(final: GameState, move: int) -> Move: ...
def repeated_action(final: GameState, state: GameState, before: int = ...) -> Action | None: ...
def unseen_hands(
    final: GameState, move: int, stating: Collection[int], ask: Callable[[GameState], RangeStrategy]
) -> dict[int, _Weights | None]: ...
def deal_again(
    final: GameState, move: int, unseen: Mapping[int, _Weights | None], count: int, seed: int
) -> list[Deal]: ...
