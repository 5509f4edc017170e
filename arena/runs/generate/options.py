"""The options of `generate`."""

from os import PathLike
from typing import Annotated

from arena._util.options import Count, FilePath, InReplay, Switch, Text
from arena.cards.sizes import MAX_SEATS
from arena.game.table_options import TABLE, TableOptions
from arena.runs.options import OUTPUT, CardOptions, DebugOptions, RunOptions, StretchOptions


class GenerateKeywords(
    TableOptions, RunOptions, CardOptions, DebugOptions, StretchOptions, total=False
):
    """Those that the function `generate` does not name itself."""

    num_games: Annotated[int, Count(1000, "Hands; 0 runs until stopped.", short="-n", least=0)]
    min_players: Annotated[
        int | None,
        Count(None, "The fewest seats. Default: 2.", heading=TABLE, least=2, most=MAX_SEATS),
    ]
    max_players: Annotated[
        int | None,
        Count(None, "The most seats. Default: 3.", heading=TABLE, least=2, most=MAX_SEATS),
    ]
    format: Annotated[
        str | None,
        Text(
            None,
            "The format of the hands. Default: by the file's extension, or ohh.",
            metavar="ohh|phh|pokerstars|parquet",
            heading=OUTPUT,
            in_replay=InReplay.REFUSED,
        ),
    ]
    append: Annotated[bool, Switch(False, "Add to an existing file.", in_replay=InReplay.REFUSED)]
    force: Annotated[bool, Switch(False, "Replace an existing file.", in_replay=InReplay.REFUSED)]


class GenerateOptions(GenerateKeywords, total=False):
    output: Annotated[
        str | PathLike[str] | None,
        FilePath(
            None,
            "Required: .ohh, .phhs or .txt (PokerStars), which .gz compresses; .parquet; or - for "
            "standard output.",
            short="-o",
            in_replay=InReplay.REFUSED,
        ),
    ]
