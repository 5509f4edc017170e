"""The options of `chart`."""

from pathlib import Path
from typing import Annotated

from arena._util.options import Count, FilePath, Number, Switch, Text
from arena.cards.sizes import MAX_SEATS
from arena.runs.options import AGENTS, OUTPUT, LocalRunOptions


class ChartOptions(LocalRunOptions, total=False):
    players: Annotated[
        int | None,
        Count(
            None, "Seats. Default: 6, or a blueprint's own.", short="-p", least=2, most=MAX_SEATS
        ),
    ]
    stack: Annotated[
        float | None,
        Number(
            None,
            "Each stack. Default: 100, or a blueprint's own.",
            metavar="BB",
            least=2,
            most=1_000_000,
        ),
    ]
    position: Annotated[str | None, Text(None, "Only this position, such as BTN.", metavar="NAME")]
    after: Annotated[
        str | None,
        Text(
            None,
            'Chart the spot after these actions instead: "2.5 call check 33%". A number is a '
            "total in big blinds, a percentage is of the pot.",
            metavar="ACTIONS",
        ),
    ]
    board: Annotated[str | None, Text(None, "The board of that spot.", metavar="CARDS")]
    hand: Annotated[str | None, Text(None, "Only these hands: AsKd, or TT+,AKs.", metavar="RANGE")]
    probes: Annotated[
        int, Count(100, "Calls of `act` per class of hands, on average.", heading=AGENTS, least=1)
    ]
    plot: Annotated[
        str | Path | None, FilePath(None, "Also draw heat maps (.png, .svg, .pdf).", heading=OUTPUT)
    ]
    force: Annotated[bool, Switch(False, "Replace an existing file.", heading=OUTPUT)]
