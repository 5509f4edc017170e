from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

from arena.game.state import GameState
from arena.stats.luck import Luck

HANDS: int
PROFIT: int
UNADJUSTED: int
CORRECTIONS: int
ERRORS: int
RAISES: int
CALLS: int
VPIP: int
VPIP_CHANCES: int
PFR: int
THREE_BET: int
CBET: int
SHOWDOWN: int
SHOWDOWN_WON: int
POSITION_HANDS: int
POSITION_PROFIT: int
ANSWERS: int
BIG_POTS: int
RAKE: int
COLUMNS: int
PER_BIG_BLIND: int
PER_AMOUNT: int

@final
class Tally:
    def __init__(
        self,
        agents: int,
        games: int,
        adjust: bool,
        by_deal: bool = False,
        first_game: int = 0,
        seatings: int = 1,
    ) -> None:
        """`by_deal` keeps `luck` up to date also for hands whose cards nobody looked at."""
    @property
    def counts(self) -> NDArray[np.float64]: ...
    @property
    def results(self) -> NDArray[np.float64]: ...
    @property
    def luck(self) -> Luck | None:
        """What the cards gave each seat in the hand last added."""
    @property
    def group_results(self) -> NDArray[np.float64] | None: ...
    @property
    def corrections(self) -> NDArray[np.float64]:
        """`[agent, kind]` as (count, lowest hand id or inf). Kinds are `(None, *Correction)`."""
    def add_up_groups(
        self, first_rows: Sequence[int], group_size: int, rows: int, lanes: int | None = None
    ) -> None:
        """Also fill `group_results[row, agent]`, with a row for each `group_size` seatings.

        A game's groups go round `lanes` rows from `first_rows[game]`, so games can share rows.
        """
    def add(
        self,
        state: GameState,
        agents: tuple[int, ...],
        hand_id: int,
        seed: int,
        rake: Sequence[float] | None = None,
        luck: Sequence[float] | None = None,
        seen: bool = False,
    ) -> None:
        """Count a finished hand of game `hand_id // seatings`. `seed` draws the luck's runouts.

        `luck`, by seat, replaces what the tally would measure. With `seen`, the luck is measured
        as if an agent had looked at a card.
        """
