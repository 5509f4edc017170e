from typing import NamedTuple, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.env.encoder import Encoder
from arena.game.actions import Action
from arena.game.state import GameState

MAX_TABLES: int

class Step(NamedTuple):
    observations: NDArray[np.float32]
    masks: NDArray[np.bool_]
    seats: NDArray[np.int64]
    done: NDArray[np.bool_]
    rewards: NDArray[np.float32]

@final
class Tables:
    def __init__(
        self,
        count: int,
        *,
        seats: int = 2,
        stack_bb: float | tuple[float, float] = 100,
        bets: str = "50%,100%,2.5x",
        small_blind: float = 5,
        big_blind: float = 10,
        ante: float = 0,
        big_blind_ante: float = 0,
        straddle: float = 0,
        rake_percent: float = 0,
        rake_cap: float | None = None,
        max_raises: int | None = 3,
        chip: float = 0.01,
        start: GameState | None = None,
        hand_strength: bool = False,
        observation_version: int = 1,
        seed: int | None = None,
    ) -> None: ...
    def __len__(self) -> int: ...
    @property
    def encoder(self) -> Encoder: ...
    @property
    def seats(self) -> int: ...
    @property
    def seed(self) -> int: ...
    def reset(self, seed: int | None = None, *, where: ArrayLike | None = None) -> Step: ...
    def step(
        self,
        actions: ArrayLike,
        amounts: ArrayLike | None = None,
        *,
        where: ArrayLike | None = None,
    ) -> Step: ...
    def sample(self, weights: ArrayLike | None = None) -> NDArray[np.int64]: ...
    def bet_limits(self) -> NDArray[np.float64]: ...
    def state(self, table: int) -> GameState: ...
    def final_state(self, table: int) -> GameState | None: ...
    def action(self, table: int, index: int) -> Action: ...
    def translate(self, table: int, action: Action | None) -> tuple[int, float]: ...
