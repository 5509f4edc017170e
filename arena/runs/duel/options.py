"""The options of `duel`."""

from typing import Annotated, Literal

from arena._util.options import Choice, Count, InReplay, Number, Repeated
from arena.cards.sizes import MAX_SEATS
from arena.game.table_options import TableOptions
from arena.runs.options import FieldRunOptions, LuckOptions, StretchOptions

DEFAULT_MARGIN = 0.05


class DuelKeywords(TableOptions, FieldRunOptions, StretchOptions, LuckOptions, total=False):
    """Those that the function `duel` does not name itself."""

    players: Annotated[
        int | None,
        Count(
            None,
            "Seats. Default: all that can be filled, up to 3.",
            short="-p",
            least=2,
            most=MAX_SEATS,
        ),
    ]
    max_hands: Annotated[int, Count(1_000_000, "Stop undecided after this many hands.", least=1)]
    gate: Annotated[
        Literal["better", "not-worse"] | None,
        Choice(
            None,
            "Pass only if A is shown to be better, or to be no more than --margin worse. "
            "The command exits with 1 unless it passes.",
            among=("better", "not-worse"),
            in_replay=InReplay.REFUSED,
        ),
    ]
    margin: Annotated[
        float | None,
        Number(
            None,
            "How many big blinds per hand A may be worse, and pass the gate not-worse. "
            f"Default: {DEFAULT_MARGIN}.",
            metavar="BB",
            least=0,
            in_replay=InReplay.REFUSED,
        ),
    ]


class DuelOptions(DuelKeywords, total=False):
    against: Annotated[
        object,
        Repeated((), "Seat each among these opponents, not head to head.", metavar="FIELD"),
    ]
