"""The options of `play`."""

from typing import Annotated

from arena._util.options import Count, FilePath, Repeated, Switch
from arena.game.table_options import TableOptions
from arena.runs.options import (
    APPEND_TO_FILE,
    HISTORY_EXTENSIONS,
    HISTORY_FORMAT,
    REPLACE_FILE,
    CardOptions,
    SeedOptions,
)

MAX_PLAYERS = 9


class PlayCommandOptions(TableOptions, SeedOptions, CardOptions, total=False):
    players: Annotated[
        int | None,
        Count(
            None,
            "Seats, yours included; the bots repeat to fill them. Default: one for each.",
            short="-p",
            least=2,
            most=MAX_PLAYERS,
        ),
    ]
    hint: Annotated[list[str], Repeated((), "Offer hints from this agent too.", metavar="AGENT")]
    port: Annotated[
        int | None,
        Count(None, "The port to listen on. Default: any free one.", least=0, most=65535),
    ]
    no_browser: Annotated[bool, Switch(False, "Only print the address.")]
    output: Annotated[
        str | None, FilePath(None, f"Save each hand as it ends: {HISTORY_EXTENSIONS}.", short="-o")
    ]
    format: Annotated[str | None, HISTORY_FORMAT]
    append: Annotated[bool, APPEND_TO_FILE]
    force: Annotated[bool, REPLACE_FILE]
