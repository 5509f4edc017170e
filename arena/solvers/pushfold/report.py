"""Push/fold strategies as charts, for one stack or for a run of stacks."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from arena.display.console import console
from arena.display.grid import FREQUENCY_LEGEND, Grid, html_grids, share_of_hands, terminal_grid
from arena.display.tables import html_paragraph

if TYPE_CHECKING:
    from arena.solvers.pushfold import PushFold, PushFoldStrategy

Strategies: TypeAlias = Mapping["PushFold", "PushFoldStrategy"]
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
            _stack_label(stack, gap, stacks[-1]) for stack, gap in zip(largest, gaps, strict=True)
        ]
        grids.append(Grid(f"{whose}{title} up to (bb)", largest.tolist(), labels, stacks[-1]))
    return grids


def _stack_label(stack: float, has_gap: bool, deepest: float) -> str:
    if not stack:
        return "."
    if has_gap:
        return f"{stack:.3g}*"
    return f"{stack:.3g}+" if stack == deepest else f"{stack:.3g}"


def frequency_charts(strategy: PushFoldStrategy) -> list[Grid]:
    """The push and call charts of a strategy whose stack is not known."""
    grids = []
    for move, title in _SEATS.items():
        values = getattr(strategy, move).tolist()
        grids.append(Grid(f"{title} {share_of_hands(values):.1%} of hands", values))
    return grids


def charts_text(grids: list[Grid], legend: str = FREQUENCY_LEGEND) -> str:
    return "\n\n".join([*(terminal_grid(grid).plain for grid in grids), legend])


def charts_html(grids: list[Grid], legend: str = "") -> str:
    return html_grids(grids) + html_paragraph(legend) if legend else html_grids(grids)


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
