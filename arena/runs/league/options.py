"""The options of `league`."""

from collections.abc import Sequence
from typing import Annotated

from arena._util.options import Count, Number, Repeated, Switch
from arena.cards.sizes import MAX_SEATS
from arena.game.table_options import TableOptions
from arena.runs.options import (
    AGENTS,
    Adjust,
    DirectoryOptions,
    MaxMemory,
    RunOptions,
    Sandbox,
    StretchOptions,
)


class LeagueKeywords(TableOptions, RunOptions, StretchOptions, DirectoryOptions, total=False):
    """Those that the function `league` does not name itself."""

    num_games: Annotated[
        int, Count(1000, "Games to play in every seating.", short="-n", least=1, most=1_000_000)
    ]
    players: Annotated[
        int | None,
        Count(
            None, "Seats. Default: 3, or 2 for two entries.", short="-p", least=2, most=MAX_SEATS
        ),
    ]
    line_ups: Annotated[
        int, Count(200, "Sample the line-ups if each entry would be in more than this.", least=1)
    ]
    time_bank: Annotated[
        float,
        Number(60, "Each bot's time per 1,000 hands.", metavar="SECONDS", heading=AGENTS, above=0),
    ]
    adjust: Adjust
    sandbox: Sandbox
    no_sandbox: Annotated[
        bool, Switch(False, "Do not confine the entries: they get all your rights.", heading=AGENTS)
    ]
    allow_remote: Annotated[
        bool, Switch(False, "Let http and chat entries play, over the network.", heading=AGENTS)
    ]
    share_key_with: Annotated[
        str | Sequence[str],
        Repeated(
            (),
            "Chat entries with this base_url get your OPENAI_API_KEY.",
            metavar="URL",
            heading=AGENTS,
        ),
    ]
    max_memory: MaxMemory


class LeagueOptions(LeagueKeywords, total=False):
    dry_run: Annotated[
        bool, Switch(False, "Only check the entries. The command exits with 1 on a problem.")
    ]
