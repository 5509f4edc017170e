"""The options of `rate`."""

from typing import Annotated

from arena._util.options import Count
from arena.cards.sizes import MAX_SEATS
from arena.game.table_options import TableOptions
from arena.runs.options import Aivat, ResumeOptions, RunOptions, StretchOptions

DEFAULT_HANDS = 60_000


class RateKeywords(RunOptions, TableOptions, StretchOptions, ResumeOptions, total=False):
    """Those that the function `rate` does not name itself."""

    players: Annotated[
        int | None,
        Count(
            None,
            "Rate it at a table of this size alone. Default: heads-up and at six seats.",
            short="-p",
            least=2,
            most=MAX_SEATS,
        ),
    ]
    exploit_hands: Annotated[
        int | None,
        Count(
            None,
            "Hands for the best response. Default: a fortieth of --hands, and none for a bot that "
            "waits or is slow.",
            least=0,
        ),
    ]
    leak_hands: Annotated[
        int | None,
        Count(
            None,
            "Hands for finding the bot's leaks. Default: 2.5 times --hands, and none for a bot "
            "that waits or is slow.",
            least=0,
            most=10**9,
        ),
    ]
    aivat: Aivat


class RateOptions(RateKeywords, total=False):
    hands: Annotated[
        int,
        Count(DEFAULT_HANDS, "Hands at each table.", short="-n", least=12, most=10**9),
    ]
