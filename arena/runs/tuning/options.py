"""The options of `tune`."""

from typing import Annotated

from arena._util.options import Count, Repeated, Switch
from arena.cards.sizes import MAX_SEATS
from arena.game.table_options import TableOptions
from arena.runs.options import LUCK, Adjust, CardOptions, ResumeOptions, RunOptions, StretchOptions


class TuneKeywords(
    TableOptions, RunOptions, CardOptions, StretchOptions, ResumeOptions, total=False
):
    """Those that the function `tune` does not name itself."""

    players: Annotated[
        int | None,
        Count(
            None,
            "Seats, filled with copies of the opponents if need be. Default: the bot and its "
            "opponents, up to 3.",
            short="-p",
            least=2,
            most=MAX_SEATS,
        ),
    ]
    max_hands: Annotated[
        int,
        Count(1_000_000, "Hands for the search and the final test together.", least=1, most=10**11),
    ]
    adjust: Adjust
    aivat: Annotated[
        bool | None,
        Switch(
            None,
            "Heads-up against @pro, take out the luck of its cards and actions too, which needs "
            "fewer hands. Default: on wherever it can be.",
            off="--no-aivat",
            heading=LUCK,
        ),
    ]


class TuneOptions(TuneKeywords, total=False):
    param: Annotated[
        object,
        Repeated(
            (),
            "An argument of the bot or a key of its config, and what to try: open_at=0.3:0.7, "
            "whole numbers as in raises=1:5, a log scale as in rate=0.001:1:log, or choices as in "
            "style=tight,loose. Name a nested value as in sizes.0.",
            metavar="NAME=LOW:HIGH",
        ),
    ]
    against: Annotated[object, Repeated((), "The opponents, by default @pro.", metavar="FIELD")]
