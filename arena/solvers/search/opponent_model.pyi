from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from arena.game.actions import Action
from arena.game.state import GameState
from arena.solvers.search.boards import BoardCards, BoardView, Floats

class OpponentModel:
    @property
    def posterior(self) -> list[float]: ...
    @property
    def ignores_cards(self) -> bool:
        """Whether every style that plays by its cards has been ruled out."""
    @property
    def showdowns(self) -> int: ...
    def learn(self, state: GameState, seat: int) -> float:
        """Take in the seat's decisions in a finished hand. Returns the chance it had given them."""
    def learn_showdown(self, holdings: Floats, rival_bucket: int, won: bool) -> None:
        """Take in whether the seat, with these `holdings`, beat a hand of `rival_bucket`."""
    def holdings(
        self, state: GameState, seat: int, view_of: Callable[[BoardCards], BoardView]
    ) -> Floats:
        """The chance of each [style, bucket], given the seat's decisions in this hand."""

def action_class(state: GameState, action: Action) -> int: ...
def narrow(
    weights: NDArray[np.float64],
    board: BoardCards,
    chances: NDArray[np.float64],
    columns: list[int],
    slips: float,
) -> float:
    """Multiply each combo's weight by `slips` plus its chances in `columns`.

    Returns the mean factor. Combos that clash with the board are left out.
    """

def take_free_part(styled: Floats, free_shares: Floats, least: float) -> Floats | None:
    """Take a share of each style out of `styled` and return their sum, unless it is too small."""

def bucket_shares(buckets: NDArray[np.uint8], weights: Floats) -> Floats:
    """Each bucket's share of a range with these weights by combo."""
