"""`arena chart`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli.agent_argument import OneAgent
from arena.cli.options import Force, Json, count_option, prints_to_stderr
from arena.cli.run_options import with_run_flags

if TYPE_CHECKING:
    from arena.display.grid import Grid
    from arena.runs.chart.job import Chart

_MOST_SIZES_LISTED = 8


@with_run_flags("seed", "act_timeout", "workers")
def chart(
    context: typer.Context,
    agent: OneAgent,
    players: Annotated[
        int | None,
        typer.Option("-p", "--players", metavar="N", help="Default: 6, or a blueprint's own."),
    ] = None,
    stack: Annotated[
        float | None,
        typer.Option(
            min=2, max=1_000_000, metavar="BB", help="Default: 100, or a blueprint's own."
        ),
    ] = None,
    position: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this position, such as BTN.")
    ] = None,
    after: Annotated[
        str | None,
        typer.Option(
            metavar="ACTIONS",
            help='Chart the spot after these actions instead: "2.5 call check 33%". A number is '
            "a total in big blinds, a percentage is of the pot.",
        ),
    ] = None,
    board: Annotated[str, typer.Option(metavar="CARDS", help="The board of that spot.")] = "",
    hand: Annotated[
        str | None, typer.Option(metavar="RANGE", help="Only these hands: AsKd, or TT+,AKs.")
    ] = None,
    samples: Annotated[
        int, count_option("--probes", "--samples", help="Calls of `act` per class, on average.")
    ] = 100,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw heat maps (.png, .svg, .pdf).")
    ] = None,
    force: Force = False,
    json: Json = False,
    *,
    options: Any,
) -> None:
    """Show how an agent plays each starting hand, by position or in any one spot."""
    from arena.cards.ranges import CLASSES
    from arena.cli import running
    from arena.display.console import print_json
    from arena.display.grid import save_heat_maps
    from arena.display.plots import reserve_plot
    from arena.runs.chart.run import ChartRun

    with prints_to_stderr():
        run = ChartRun(
            agent,
            options,
            players=players,
            stack=stack,
            position=position,
            after=after,
            board=board,
            hands=hand,
            samples=samples,
        )
    context.with_resource(reserve_plot(plot, force, run.inputs))
    name, seed = run.setup.names[0], run.setup.seed
    title = f"{name}: {run.players} players, {run.stack:g} bb, seed {seed}"

    def show(charts: list["Chart"]) -> None:
        if json:
            described = [
                {"position": each.position, "situation": each.situation, "actions": each.overall}
                | {key: dict(zip(CLASSES, row, strict=True)) for key, row in each.by_class.items()}
                for each in charts
            ]
            table = {"agent": name, "players": run.players, "stack": run.stack, "seed": seed}
            print_json(table | {"spots": described})
        elif charts:
            _print_charts(title, charts, hand)

    charts = running.execute(context, run, show)
    if plot is not None:
        save_heat_maps(plot, [grid for each in charts for grid in _grids(each)], title)


def _grids(each: "Chart") -> list["Grid"]:
    from arena.display.grid import Grid

    return [
        Grid(f"{each.position} {each.situation}: {words}", each.by_class[name])
        for name, words in (("raise", "bets or raises"), ("call", "checks or calls"))
    ]


def _print_charts(title: str, charts: list["Chart"], hand: str | None) -> None:
    from arena.display.console import as_text, console
    from arena.display.grid import FREQUENCY_LEGEND, terminal_grid

    screen = console()
    screen.print(as_text(title))
    for each in charts:
        held = f" with {as_text(hand)}" if hand else ""
        screen.print(f"\n{each.position}{held} {each.situation}", style="bold")
        played = {name: share for name, share in each.overall.items() if share >= 0.0005}
        listed = sorted(played, key=played.__getitem__)[-_MOST_SIZES_LISTED:]
        parts = [f"{name} {share:.1%}" for name, share in played.items() if name in listed]
        if (rest := 1 - sum(played[name] for name in listed)) >= 0.005:
            parts.append(f"other sizes {rest:.1%}")
        screen.print(", ".join(parts))
        for grid in _grids(each) if hand is None else ():
            if max(grid.values) >= 0.005:
                screen.print("", terminal_grid(grid), sep="\n")
    if hand is None:
        screen.print(f"\n{FREQUENCY_LEGEND}")
