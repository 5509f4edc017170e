"""The options of `compare`."""

from typing import Annotated

from arena._util.options import Count
from arena.cards.sizes import MAX_SEATS
from arena.game.table_options import TableOptions
from arena.runs.options import LUCK, FieldRunOptions, LuckOptions, StretchOptions


class CompareOptions(TableOptions, FieldRunOptions, StretchOptions, LuckOptions, total=False):
    num_games: Annotated[
        int,
        Count(
            1000,
            "Games to play in every seating. With --resume, more extend the run.",
            short="-n",
            least=1,
        ),
    ]
    players: Annotated[
        int | None,
        Count(None, "Seats. Default: 3, or 2 for two agents.", short="-p", least=2, most=MAX_SEATS),
    ]
    seatings: Annotated[
        int | None, Count(None, "Sample this many seatings instead of all.", heading=LUCK, least=1)
    ]
