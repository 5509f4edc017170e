"""An agent's charts, for the terminal, as JSON and as heat maps."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rich.console import Console

from arena.cards.ranges import CLASSES
from arena.display.console import as_text
from arena.display.grid import FREQUENCY_LEGEND, Grid, save_heat_maps, terminal_grid
from arena.runs.chart.job import Chart

MOST_SIZES_LISTED = 8
LEAST_SHARE_LISTED = 0.0005
LEAST_SHARE_DRAWN = 0.005


@dataclass(frozen=True, kw_only=True)
class Charts:
    name: str
    players: int
    stack: float
    seed: int
    hand: str | None  # the range that was asked about, if not every hand
    spots: list[Chart]

    @property
    def title(self) -> str:
        return f"{self.name}: {self.players} players, {self.stack:g} bb, seed {self.seed}"

    def to_dict(self) -> dict[str, Any]:
        spots = []
        for chart in self.spots:
            spot: dict[str, Any] = {
                "position": chart.position,
                "situation": chart.situation,
                "actions": chart.overall,
            }
            for action, chances in chart.by_class.items():
                spot[action] = dict(zip(CLASSES, chances, strict=True))
            spots.append(spot)
        return {
            "agent": self.name,
            "players": self.players,
            "stack": self.stack,
            "seed": self.seed,
            "spots": spots,
        }

    def print(self, screen: Console) -> None:
        if not self.spots:
            return
        screen.print(as_text(self.title))
        held = f" with {as_text(self.hand)}" if self.hand else ""
        for chart in self.spots:
            screen.print(f"\n{chart.position}{held} {chart.situation}", style="bold")
            screen.print(_shares(chart))
            if self.hand is None:
                for grid in _grids(chart):
                    if max(grid.values) >= LEAST_SHARE_DRAWN:
                        screen.print("", terminal_grid(grid), sep="\n")
        if self.hand is None:
            screen.print(f"\n{FREQUENCY_LEGEND}")

    def save_plot(self, path: Path) -> None:
        save_heat_maps(path, [grid for chart in self.spots for grid in _grids(chart)], self.title)


def _shares(chart: Chart) -> str:
    """How often it takes each of its commonest actions."""
    played = {name: share for name, share in chart.overall.items() if share >= LEAST_SHARE_LISTED}
    listed = sorted(played, key=played.__getitem__)[-MOST_SIZES_LISTED:]
    parts = [f"{name} {share:.1%}" for name, share in played.items() if name in listed]
    rest = 1 - sum(played[name] for name in listed)
    if rest >= LEAST_SHARE_DRAWN:
        parts.append(f"other sizes {rest:.1%}")
    return ", ".join(parts)


def _grids(chart: Chart) -> list[Grid]:
    spot = f"{chart.position} {chart.situation}"
    return [
        Grid(f"{spot}: bets or raises", chart.by_class["raise"]),
        Grid(f"{spot}: checks or calls", chart.by_class["call"]),
    ]
