"""The 169 starting hands as a 13 x 13 chart, for the terminal, a notebook or a heat map."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text

from arena.cards.card import RANKS
from arena.cards.ranges import CLASS_COMBOS, CLASSES, COMBOS
from arena.display.plots import figure_saved_to
from arena.display.tables import html_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FREQUENCY_LEGEND = "Named hand: always. Percentage: sometimes. Dot: never. Suited is top right."
_SHADES = ("red", "yellow", "green")  # for each third between never and always
_SIDE = len(RANKS)


@dataclass(frozen=True)
class Grid:
    """A value from 0 to `top` for each of `CLASSES`. Without `labels` they are frequencies.

    A frequency of NaN leaves its cell blank.
    """

    title: str
    values: Sequence[float]
    labels: Sequence[str] | None = None
    top: float = 1.0

    def label(self, cell: int) -> str:
        """What the cell says: its own label, or its frequency as in `FREQUENCY_LEGEND`."""
        if self.labels:
            return self.labels[cell]
        if math.isnan(self.values[cell]):
            return ""
        percent = round(100 * self.values[cell])
        if percent == 0:
            return "."
        return CLASSES[cell] if percent == 100 else f"{percent}%"

    def caption(self, cell: int) -> list[str]:
        """The lines of a coloured cell: the hand, and the label if that says more."""
        name, label = CLASSES[cell], self.label(cell)
        return [name] if label in ("", ".", name) else [name, label]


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
        row, column = divmod(cell, _SIDE)
        if column == 0:
            text.append(f"\n {ranks[row]}", "bold")
        text.append(f"{grid.label(cell):>5}", _shade(value / grid.top))
    return text


def _shade(fraction: float) -> str:
    if math.isnan(fraction) or fraction < 0.005:
        return "dim"
    if fraction >= 0.995:
        return "bold green"
    return _SHADES[int(len(_SHADES) * fraction)]


def html_grids(grids: Sequence[Grid]) -> str:
    """The charts for a notebook, side by side where there is room."""
    tables = "".join(map(_html_grid, grids))
    return f'<div style="display:flex;flex-wrap:wrap;gap:1em;overflow-x:auto">{tables}</div>'


def _html_grid(grid: Grid) -> str:
    rows = []
    for start in range(0, len(CLASSES), _SIDE):
        cells = "".join(_html_cell(grid, cell) for cell in range(start, start + _SIDE))
        rows.append(f"<tr>{cells}</tr>")
    return (
        '<table style="border-collapse:collapse;font:10px/1.1 sans-serif;margin:0">'
        f'<caption style="caption-side:top;font-size:13px">{html_text(grid.title)}</caption>'
        f"{''.join(rows)}</table>"
    )


def _html_cell(grid: Grid, cell: int) -> str:
    fraction = grid.values[cell] / grid.top
    if math.isnan(fraction):
        colours = "background:#eee;color:#999"
    else:
        lightness = 100 - 45 * fraction
        colours = f"background:hsl(140,45%,{lightness:.0f}%);color:#000"
    text = "<br>".join(map(html_text, grid.caption(cell)))
    box = "width:26px;height:26px;padding:0;text-align:center;border:1px solid #ccc"
    return f'<td style="{box};{colours}">{text}</td>'


def save_heat_maps(path: Path, grids: Sequence[Grid], title: str) -> None:
    """Draw the grids in rows of two, in the picture format that `path` ends in."""
    columns = min(2, len(grids))
    rows = math.ceil(len(grids) / columns)
    with figure_saved_to(path, 6 * columns, 5.6 * rows + 0.4) as figure:
        figure.suptitle(title, fontsize=14, parse_math=False)
        for place, grid in enumerate(grids, start=1):
            _draw_heat_map(figure.add_subplot(rows, columns, place), grid)


def _draw_heat_map(axes: "Axes", grid: Grid) -> None:
    rows = [list(grid.values[start : start + _SIDE]) for start in range(0, len(CLASSES), _SIDE)]
    image = axes.imshow(rows, cmap="YlGnBu", vmin=0, vmax=grid.top)
    axes.figure.colorbar(image, ax=axes, shrink=0.8)
    axes.set_title(grid.title, parse_math=False)
    axes.set_axis_off()
    for cell, value in enumerate(grid.values):
        row, column = divmod(cell, _SIDE)
        caption, colour = "\n".join(grid.caption(cell)), _text_colour(value, grid.top)
        text = axes.text(column, row, caption, ha="center", va="center", size=7.5, color=colour)
        text.set_in_layout(False)


def _text_colour(value: float, top: float) -> str:
    if math.isnan(value):
        return "silver"
    return "white" if value > 0.55 * top else "black"
