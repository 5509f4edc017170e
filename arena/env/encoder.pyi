from typing import final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.game.actions import Action
from arena.game.state import GameState

DEFAULT_BETS: str

@final
class Encoder:
    """The inputs and the actions of a network, as `Tables` and `PolicyAgent` use them."""

    def __init__(
        self, bets: str = ..., hand_strength: bool = False, observation_version: int = 1
    ) -> None: ...
    @property
    def bets(self) -> str: ...
    @property
    def hand_strength(self) -> bool: ...
    @property
    def observation_version(self) -> int: ...
    @property
    def actions(self) -> tuple[str, ...]:
        """Each action's name: "fold", "call", the sizes in the order written, and "allin"."""
    @property
    def size(self) -> int:
        """The length of an observation. It is the same at every table."""
    @property
    def layout(self) -> dict[str, slice]:
        """The columns of each part of an observation."""
    def observe(self, state: GameState, seat: int | None = None) -> NDArray[np.float32]:
        """The observation of the seat to act, or of any `seat` at any point of the hand."""
    def observe_holdings(self, state: GameState, holdings: ArrayLike) -> NDArray[np.float32]:
        """A row for each pair of cards, as if the seat to act held that pair."""
    def mask(self, state: GameState) -> NDArray[np.bool_]:
        """Which actions the seat to act may take."""
    def action(self, state: GameState, index: int) -> Action:
        """What an action's index means in this state. A masked one is refused."""
