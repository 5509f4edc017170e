from typing import NamedTuple, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.env.encoder import Encoder
from arena.game.actions import Action
from arena.game.state import GameState

MAX_TABLES: int

class Step(NamedTuple):
    """What every table shows after a step. The arrays are new, and the caller's to keep."""

    observations: NDArray[np.float32]
    """(N, F), for the seat to act. A finished table already shows its next hand."""
    masks: NDArray[np.bool_]
    """(N, A): the legal actions."""
    seats: NDArray[np.int64]
    """(N,): the seat to act."""
    done: NDArray[np.bool_]
    """(N,): whether this step finished a hand."""
    rewards: NDArray[np.float32]
    """(N, seats): each seat's profit in that hand, in big blinds; 0 unless done."""

@final
class Tables:
    """`count` tables that each wait for one decision, and deal a new hand when one ends.

    The blinds and the other rules are those of `GameState`. With `start`, every hand begins at
    that state instead, and the cards that it lacks are drawn afresh.
    """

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
    def encoder(self) -> Encoder:
        """Gives these tables' observations, masks and actions for any `GameState`."""
    @property
    def seats(self) -> int: ...
    @property
    def seed(self) -> int: ...
    def reset(self, seed: int | None = None, *, where: ArrayLike | None = None) -> Step:
        """Deal new hands, at all tables or `where` is true. A seed restarts their sequence."""
    def step(
        self,
        actions: ArrayLike,
        amounts: ArrayLike | None = None,
        *,
        where: ArrayLike | None = None,
    ) -> Step:
        """Play an action at each table, or only `where` is true. If one is refused, none is played.

        An entry of `amounts` other than 0 replaces the size of that table's bet, raise or all-in
        with an exact total for the street, in big blinds.
        """
    def sample(self, weights: ArrayLike | None = None) -> NDArray[np.int64]:
        """A legal action for each table, drawn by these (N, A) weights or else evenly."""
    def bet_limits(self) -> NDArray[np.float64]:
        """(N, 2): the least and greatest legal entry of `amounts`; 0 where no raise is allowed."""
    def state(self, table: int) -> GameState:
        """A table's present state, with every seat's cards."""
    def final_state(self, table: int) -> GameState | None:
        """The end of the last hand that a table finished since it was reset."""
    def action(self, table: int, index: int) -> Action:
        """What an action's index means at a table now."""
    def translate(self, table: int, action: Action | None) -> tuple[int, float]:
        """The index and the amount that play `action` at a table, as the rules would correct it.

        None stands for an agent that failed: it checks if that is free, and folds otherwise.
        """
