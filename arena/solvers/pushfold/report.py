"""Push/fold strategies as charts, for one stack or for a run of stacks."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from arena.display.console import console
from arena.display.grid import FREQUENCY_LEGEND, Grid, share_of_hands, terminal_grid
from arena.solvers.pushfold import PushFold, PushFoldStrategy

Strategies = Mapping[PushFold, PushFoldStrategy]
"""By rising stack."""

_SEATS = {"push": "Small blind pushes", "call": "Big blind calls"}


def stack_name(stack: float) -> str:
    return f"{stack:.10g}"


def charts(strategies: Strategies, whose: str = "") -> list[Grid]:
    """The push and call charts of one stack, or the largest stack at which each hand plays."""
    grids = []
    for move, title in _SEATS.items():
        frequencies = np.array([getattr(strategy, move) for strategy in strategies.values()])
        stacks = np.array([game.stack for game in strategies])
        if len(stacks) == 1:
            values = frequencies[0].tolist()
            share = f"{share_of_hands(values):.1%} of hands at {stack_name(stacks[0])} bb"
            grids.append(Grid(f"{whose}{title} {share}", values))
            continue
        plays = frequencies >= 0.5
        largest = (plays * stacks[:, None]).max(axis=0)
        gaps = (~plays & (stacks[:, None] < largest)).any(axis=0)
        labels = [
            (f"{stack:.3g}" if stack else ".")
            + ("*" if gap else "+" if stack == stacks[-1] else "")
            for stack, gap in zip(largest, gaps, strict=True)
        ]
        grids.append(Grid(f"{whose}{title} up to (bb)", largest.tolist(), labels, stacks[-1]))
    return grids


def legend(strategies: Strategies) -> str:
    if len(strategies) == 1:
        return FREQUENCY_LEGEND
    return "+ at every stack solved. * but not at every smaller one. Suited is top right."


def print_charts(strategies: Strategies) -> None:
    for grid in charts(strategies):
        console().print(terminal_grid(grid), end="\n\n", crop=False)
    print(legend(strategies), end="\n\n")


def print_summary(strategies: Strategies) -> None:
    print("Stack (bb)     Push     Call   Small blind wins (bb)   Exploitability (mbb)")
    for name, row in summary(strategies).items():
        print(
            f"{name:>10} {row['push_share']:8.1%} {row['call_share']:8.1%} "
            f"{row['value']:+z23.6f} {1000 * row['exploitability']:22.4f}"
        )


def summary(strategies: Strategies) -> dict[str, dict[str, Any]]:
    """The `stacks` object of the JSON output."""
    return {
        stack_name(game.stack): {
            "value": game.value(strategy),
            "exploitability": game.exploitability(strategy),
            "push_share": share_of_hands(strategy.push.tolist()),
            "call_share": share_of_hands(strategy.call.tolist()),
        }
        | strategy.by_hand()
        for game, strategy in strategies.items()
    }
