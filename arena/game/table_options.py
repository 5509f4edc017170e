"""The options that describe a cash table. One with the name of a `TableRules` field sets it."""

from functools import partial
from typing import Annotated, TypeAlias, TypedDict

from arena._util.options import Count, Number

TABLE = "The table"
_chips = partial(Number, metavar="CHIPS", heading=TABLE)
_depth = partial(Number, metavar="BB", heading=TABLE, above=0)

SmallBlind: TypeAlias = Annotated[float, _chips(5, "The small blind.")]
BigBlind: TypeAlias = Annotated[float, _chips(10, "The big blind.")]
MaxRaises: TypeAlias = Annotated[
    int | None,
    Count(3, "The cap on bets and raises per street.", heading=TABLE, least=0, most=10**9),
]


class TableOptions(TypedDict, total=False):
    """A new option is None when it is off, so that runs saved before it still match."""

    small_blind: SmallBlind
    big_blind: BigBlind
    ante: Annotated[float, _chips(0, "What every seat pays before the blinds.")]
    min_stack_bb: Annotated[
        float | None, _depth(None, "The shortest stack that is drawn. Default: 100.")
    ]
    max_stack_bb: Annotated[
        float | None,
        _depth(None, "The deepest stack that is drawn. Default: 100, or 300 in generate."),
    ]
    max_raises: MaxRaises
    chip: Annotated[
        float | None, _chips(None, "The smallest amount. Default: 0.01, or 1 with an ACPC bot.")
    ]
    big_blind_ante: Annotated[
        float | None, _chips(None, "What the big blind pays as the table's ante.")
    ]
    straddle: Annotated[float | None, _chips(None, "A third blind, posted after the big blind.")]
    rake_percent: Annotated[
        float | None,
        _chips(None, "What the house takes from pots that see a flop.", metavar="PERCENT"),
    ]
    rake_cap: Annotated[float | None, _chips(None, "The most rake in one hand. Default: no cap.")]
