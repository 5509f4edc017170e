"""Shows one decision of a solved spot: as text, as HTML, as JSON and as heat maps."""

from __future__ import annotations

import math
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from arena.cards.card import format_cards
from arena.cards.ranges import CLASSES, COMBO_CLASSES, COMBOS, parse_range
from arena.display.console import console, counted, print_json
from arena.display.grid import FREQUENCY_LEGEND, Grid, html_grids, save_heat_maps, terminal_grid
from arena.display.tables import html_paragraph, html_table
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.solvers.postflop import HandPlay, SpotNode, SpotSolution

_RARE = 0.01  # of a line; the exploitability then says little about the play on it
_LEAST_FOR_A_GRID = 0.005
_LEGEND = f"{FREQUENCY_LEGEND}\nBlank: not in the range here."


def hands_asked(hands: str | None, player: str, held: NDArray[np.bool_]) -> list[int]:
    """The combos of `--hand` that the player to act can hold, the highest first."""
    if hands is None:
        return []
    if combos := [combo for combo in reversed(parse_range(hands)) if held[combo]]:
        return combos
    raise InputError(f"{player} is to act there, and has no {hands!r} in range on that board")


def show_spot(
    solution: SpotSolution, after: str, hands: str | None, plot: Path | None, json: bool
) -> None:
    node = solution.node(after)
    plays = [node.hand(COMBOS[combo]) for combo in hands_asked(hands, node.player, node.held)]
    if json:
        print_json(solution.to_dict(after) | {"hands": [asdict(play) for play in plays]})
    else:
        print(f"{accuracy(solution)}\n\n{_summary(node)}")
        if plays:
            _print_hands(node, plays)
        else:
            _print_grids(node)
    if plot is not None:
        save_heat_maps(plot, _grids(node), _title(node))


def accuracy(solution: SpotSolution) -> str:
    return (
        f"Exploitability {solution.exploitability_percent:.3g}% of the pot, after "
        f"{counted(solution.iterations, 'iteration')}."
    )


def node_text(node: SpotNode) -> str:
    grids = [terminal_grid(grid).plain for grid in _grids(node)]
    return "\n\n".join([_summary(node), *grids, _LEGEND])


def node_html(node: SpotNode) -> str:
    return (
        html_paragraph(_situation(node))
        + html_table(["Player", "Value", "Equity"], _player_rows(node))
        + html_grids(_grids(node))
        + html_paragraph("Each grid has an action's frequency. Grey: not in the range here.")
    )


def _title(node: SpotNode) -> str:
    after = f" after {node.after}" if node.after else ""
    owed = f", {node.to_call:g} to call" if node.to_call else ""
    return f"{node.player} to act on {format_cards(node.board)}{after}: pot {node.pot:g}{owed}"


def _figure(value: float, form: str) -> str:
    return "-" if math.isnan(value) else format(value, form)


def _amount_form(node: SpotNode) -> str:
    """Enough decimals for a thousandth of the pot."""
    return f"z.{max(2, 3 - math.floor(math.log10(node.pot)))}f"


def _situation(node: SpotNode) -> str:
    if node.reach < _RARE:
        return (
            f"{_title(node)}\nThe solution plays this line {node.reach:.2%} of the time, so its "
            "play here can be far from an equilibrium."
        )
    if node.after:
        return f"{_title(node)}\nThe solution plays this line {node.reach:.1%} of the time."
    return _title(node)


def _player_rows(node: SpotNode) -> list[list[str]]:
    return [
        [player, _figure(value, _amount_form(node)), _figure(node.equities[player], ".1%")]
        for player, value in node.values.items()
    ]


def _summary(node: SpotNode) -> str:
    lines = [_situation(node), "", f"{'Player':<8}{'Value':>12}{'Equity':>9}"]
    for player, value, equity in _player_rows(node):
        lines.append(f"{player:<8}{value:>12}{equity:>9}")
    width = max(map(len, node.actions)) + 2
    lines += ["", f"{'Action':<{width}}{'Frequency':>10}"]
    for action, frequency in zip(node.actions, node.frequencies, strict=True):
        lines.append(f"{action:<{width}}{_figure(frequency, '.1%'):>10}")
    return "\n".join(lines)


def _print_hands(node: SpotNode, plays: list[HandPlay]) -> None:
    form = _amount_form(node)
    rows = [["Hand", "Weight", "Equity", *node.actions]]
    for play in plays:
        cells = [
            f"{play.strategy[action]:.1%} ({_figure(play.action_values[action], form)})"
            for action in node.actions
        ]
        rows.append([play.hand, f"{play.weight:.3f}", _figure(play.equity, ".1%"), *cells])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print()
    for row in rows:
        print("  ".join(map(str.rjust, row, widths)))
    print("\nEach action has its frequency, and its value in brackets.")


def _grids(node: SpotNode) -> list[Grid]:
    """For each action that is taken, its frequency in each class that gets here."""
    weights = node.matchups if node.matchups.any() else node.held.astype(np.float64)
    totals = np.bincount(COMBO_CLASSES, weights, len(CLASSES))
    grids = []
    for action, chances in zip(node.actions, node.probabilities.T, strict=True):
        taken = np.bincount(COMBO_CLASSES, weights * chances, len(CLASSES))
        frequencies = taken / np.where(totals > 0, totals, np.nan)
        if np.nanmax(frequencies) >= _LEAST_FOR_A_GRID:
            grids.append(Grid(f"{action}: {taken.sum() / totals.sum():.1%}", frequencies.tolist()))
    return grids


def _print_grids(node: SpotNode) -> None:
    screen = console()
    for grid in _grids(node):
        screen.print("", terminal_grid(grid), sep="\n")
    screen.print(f"\n{_LEGEND}")
