"""The options of `generate`."""

from os import PathLike
from typing import Annotated

from arena._util.options import Count, FilePath, InReplay
from arena.cards.sizes import MAX_SEATS
from arena.game.table_options import TABLE, TableOptions
from arena.runs.options import (
    APPEND_TO_FILE,
    HISTORY_EXTENSIONS,
    HISTORY_OR_PARQUET,
    REPLACE_FILE,
    CardOptions,
    DebugOptions,
    RunOptions,
    StretchOptions,
)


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
    format: Annotated[str | None, HISTORY_OR_PARQUET]
    append: Annotated[bool, APPEND_TO_FILE]
    force: Annotated[bool, REPLACE_FILE]


class GenerateOptions(GenerateKeywords, total=False):
    output: Annotated[
        str | PathLike[str] | None,
        FilePath(
            None,
            f"Required: {HISTORY_EXTENSIONS}; .parquet; or - for standard output.",
            short="-o",
            in_replay=InReplay.REFUSED,
        ),
    ]
