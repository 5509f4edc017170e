"""The options of `duel`."""

from typing import Annotated, Literal

from arena._util.options import Choice, Count, InReplay, Number, Repeated, Switch
from arena.cards.sizes import MAX_SEATS
from arena.game.table_options import TableOptions
from arena.runs.options import LUCK, FieldRunOptions, LuckOptions, StretchOptions

DEFAULT_MARGIN = 0.05
DEFAULT_MAX_HANDS = 1_000_000
NOT_WORSE_MAX_HANDS = 5_000_000  # an equally strong bot that shares few plays needs over a million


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
    max_hands: Annotated[
        int | None,
        Count(
            None,
            f"Stop undecided after this many hands. Default: {DEFAULT_MAX_HANDS:,}, and "
            f"{NOT_WORSE_MAX_HANDS:,} for the gate not-worse.",
            least=1,
        ),
    ]
    hands: Annotated[
        int | None,
        Count(
            None,
            "Play this many hands and judge only then, with a narrower interval.",
            short="-n",
            least=1,
        ),
    ]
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
    extra_hands: Annotated[
        bool,
        Switch(
            True,
            "Against a field with @pro, play more deals from the points where A and B part.",
            off="--no-extra-hands",
            heading=LUCK,
            in_replay=InReplay.LEFT_OUT,
        ),
    ]


class DuelOptions(DuelKeywords, total=False):
    against: Annotated[
        object,
        Repeated((), "Seat each among these opponents, not head to head.", metavar="FIELD"),
    ]
