"""The options of `leaks`."""

from typing import Annotated

from arena._util.options import Count, Repeated
from arena.cards.sizes import MAX_SEATS
from arena.game.table_options import TableOptions
from arena.runs.options import (
    CardOptions,
    DebugOptions,
    IsolationOptions,
    ResumeOptions,
    RunOptions,
    StretchOptions,
)

DEFAULT_HANDS = 220_000
DEFAULT_HANDS_WITH_LEARNER = 30_000
DEFAULT_HANDS_IF_REMOTE = 2000
MIN_HANDS, MAX_HANDS = 100, 10**9


class LeakKeywords(
    TableOptions,
    RunOptions,
    CardOptions,
    DebugOptions,
    IsolationOptions,
    StretchOptions,
    ResumeOptions,
    total=False,
):
    """Those that the function `leaks` does not name itself."""

    players: Annotated[
        int,
        Count(2, "Seats. Opponents sit twice if they must.", short="-p", least=2, most=MAX_SEATS),
    ]
    hands: Annotated[
        int | None,
        Count(
            None,
            f"The most hands to deal; each is played several times. Default: {DEFAULT_HANDS:,}, or "
            f"{DEFAULT_HANDS_WITH_LEARNER:,} with a stateful agent and "
            f"{DEFAULT_HANDS_IF_REMOTE:,} with a remote one.",
            short="-n",
            least=MIN_HANDS,
            most=MAX_HANDS,
        ),
    ]


class LeakOptions(LeakKeywords, total=False):
    against: Annotated[object, Repeated((), "The opponents. Default: @pro.", metavar="FIELD")]
