"""The 169 starting hands as a 13 x 13 chart, for the terminal and as a heat map."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from arena.cards.card import RANKS
from arena.cards.ranges import CLASS_COMBOS, CLASSES, COMBOS
from arena.display.plots import figure_saved_to

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FREQUENCY_LEGEND = "Named hand: always. Percentage: sometimes. Dot: never. Suited is top right."
_SHADES = ("dim", "red", "yellow", "green", "bold green")


@dataclass(frozen=True)
class Grid:
    """A value from 0 to `top` for each of `CLASSES`. Without `labels` they are frequencies.

    A frequency of NaN leaves its cell blank.
    """

    title: str
    values: Sequence[float]
    labels: Sequence[str] | None = None
    top: float = 1.0


def share_of_hands(frequencies: Sequence[float]) -> float:
    """The fraction of all dealt hands that frequencies by class add up to."""
    cells = zip(frequencies, CLASS_COMBOS, strict=True)
    return sum(frequency * len(combos) for frequency, combos in cells) / len(COMBOS)


def terminal_grid(grid: Grid) -> Text:
    """The chart in 67 columns. Colour only repeats what the text says."""
    ranks = RANKS[::-1]
    text = Text(no_wrap=True)
    text.append(f"{grid.title}\n  {''.join(f'{rank:>5}' for rank in ranks)}", "bold")
    for cell, value in enumerate(grid.values):
        if cell % 13 == 0:
            text.append(f"\n {ranks[cell // 13]}", "bold")
        label = grid.labels[cell] if grid.labels else _frequency_label(cell, value)
        text.append(f"{label:>5}", _shade(value / grid.top))
    return text


def _frequency_label(cell: int, frequency: float) -> str:
    if math.isnan(frequency):
        return ""
    percent = round(100 * frequency)
    return {0: ".", 100: CLASSES[cell]}.get(percent, f"{percent}%")


def _shade(fraction: float) -> str:
    if math.isnan(fraction) or fraction < 0.005:
        return _SHADES[0]
    return _SHADES[-1] if fraction >= 0.995 else _SHADES[1 + int(3 * fraction)]


def save_heat_maps(path: Path, grids: Sequence[Grid], title: str) -> None:
    """Draw the grids in rows of two, in the picture format that `path` ends in."""
    columns = min(2, len(grids))
    rows = -(-len(grids) // columns)
    with figure_saved_to(path, 6 * columns, 5.6 * rows + 0.4) as figure:
        figure.suptitle(title, fontsize=14, parse_math=False)
        for place, grid in enumerate(grids, start=1):
            _draw_heat_map(figure.add_subplot(rows, columns, place), grid)


def _draw_heat_map(axes: "Axes", grid: Grid) -> None:
    rows = [list(grid.values[start : start + 13]) for start in range(0, len(CLASSES), 13)]
    image = axes.imshow(rows, cmap="YlGnBu", vmin=0, vmax=grid.top)
    axes.figure.colorbar(image, ax=axes, shrink=0.8)
    axes.set_title(grid.title, parse_math=False)
    axes.set_axis_off()
    for cell, value in enumerate(grid.values):
        label = grid.labels[cell] if grid.labels else _frequency_label(cell, value)
        name = CLASSES[cell]
        caption = name if label in ("", ".", name) else f"{name}\n{label}"
        colour = "white" if value > 0.55 * grid.top else "silver" if math.isnan(value) else "black"
        axes.text(
            cell % 13, cell // 13, caption, ha="center", va="center", size=7.5, color=colour
        ).set_in_layout(False)
