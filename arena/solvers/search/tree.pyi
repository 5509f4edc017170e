from collections.abc import Sequence

from arena.game.actions import Action
from arena.game.state import GameState
from arena.solvers.search.action_menu import ActionMenu
from arena.solvers.search.boards import BoardView
from arena.solvers.search.budget import Shape
from arena.solvers.search.opponent_ranges import SeatRange

DEPTHS: int

class Tree:
    def __init__(
        self,
        state: GameState,
        players: Sequence[SeatRange | None],
        view: BoardView,
        menus: Sequence[ActionMenu],
        shape: Shape,
        rewind: bool,
    ) -> None:
        """With `rewind`, the tree starts one move earlier, and so do the `players`' ranges.

        That move was a raise, and the raiser now chooses between it, calling and folding.
        """
    def __len__(self) -> int: ...
    @property
    def actions(self) -> list[Action]: ...
