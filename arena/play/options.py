"""The options of `play`."""

from typing import Annotated

from arena._util.options import Count, FilePath, Repeated, Switch, Text
from arena.game.table_options import TableOptions
from arena.runs.options import OUTPUT, CardOptions, SeedOptions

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
        str | None,
        FilePath(
            None,
            "Save each hand as it ends: .ohh, .phhs or .txt (PokerStars), which .gz compresses.",
            short="-o",
        ),
    ]
    format: Annotated[
        str | None,
        Text(
            None,
            "The format of the hands. Default: by the file's extension, or ohh.",
            metavar="ohh|phh|pokerstars",
            heading=OUTPUT,
        ),
    ]
    append: Annotated[bool, Switch(False, "Add to an existing file.", heading=OUTPUT)]
    force: Annotated[bool, Switch(False, "Replace an existing file.", heading=OUTPUT)]
