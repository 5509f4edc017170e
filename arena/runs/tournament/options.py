"""The options of `tournament`."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Annotated, Any

from arena._util.options import Count, Option
from arena.cards.sizes import MAX_SEATS
from arena.game.table_options import TABLE, MaxRaises
from arena.runs.options import FieldRunOptions
from arena.runs.tournament.blind_levels import HANDS_PER_LEVEL, STARTING_STACK, Level


class TournamentOptions(FieldRunOptions, total=False):
    num_games: Annotated[
        int,
        Count(
            1000, "Tournaments to play. With --resume, more extend the run.", short="-n", least=1
        ),
    ]
    players: Annotated[
        int | None,
        Count(None, "Seats. Default: the field, up to 9.", short="-p", least=2, most=MAX_SEATS),
    ]
    payouts: Annotated[
        str | Iterable[float] | None,
        Option(
            None,
            "The prizes, first place first. Default: 100 up to 3 seats, 65,35 up to 6, then "
            "50,30,20.",
            metavar="PRIZES",
        ),
    ]
    stack: Annotated[
        int, Count(STARTING_STACK, "What each player starts with.", metavar="CHIPS", heading=TABLE)
    ]
    blinds: Annotated[
        str | PathLike[str] | Iterable[Level | Mapping[str, Any]] | None,
        Option(
            None,
            'A JSON list of levels, such as {"small_blind": 10, "big_blind": 20, "ante": 2}. '
            "Default: from 10/20, with antes from the fourth level.",
            metavar="FILE",
            heading=TABLE,
        ),
    ]
    hands_per_level: Annotated[
        int,
        Count(HANDS_PER_LEVEL, 'For the levels that have no "hands" of their own.', heading=TABLE),
    ]
    max_raises: MaxRaises
