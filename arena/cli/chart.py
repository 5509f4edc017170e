"""`arena chart`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.agent_argument import OneAgent
from arena.cli.options import Json, Seed, prints_to_stderr
from arena.errors import InputError, did_you_mean

if TYPE_CHECKING:
    from arena.game.state import GameState
    from arena.report.grid import Grid
    from arena.runs.chart import Chart

_MOST_SIZES_LISTED = 8


def chart(
    agent: OneAgent,
    players: Annotated[
        int | None,
        typer.Option("-p", "--players", metavar="N", help="Default: 6, or a blueprint's own."),
    ] = None,
    stack: Annotated[
        float | None,
        typer.Option(min=2, max=1e6, metavar="BB", help="Default: 100, or a blueprint's own."),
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
        int, typer.Option(min=1, metavar="N", help="Probes of `act` for each class, on average.")
    ] = 100,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw heat maps (.png, .svg, .pdf).")
    ] = None,
    seed: Seed = None,
    json: Json = False,
) -> None:
    """Show how an agent plays each starting hand, by position or in any one spot."""
    import anyio

    from arena.agents.loading.field import load_config
    from arena.cards.ranges import CLASSES
    from arena.cards.rng import fresh_seed
    from arena.matches.fixed_table import table_for, trained_table
    from arena.report.console import print_json
    from arena.report.grid import save_heat_maps
    from arena.report.plots import check_plot
    from arena.runs.chart import draw_charts

    if plot is not None:
        check_plot(plot)
    seed = fresh_seed() if seed is None else seed
    with prints_to_stderr():
        config = load_config(agent)
        usual_players, usual_stack = trained_table(config) or (6, 100)
        players = usual_players if players is None else players
        stack = usual_stack if stack is None else stack
        spots = _spots(table_for(config, players, stack), position, after, board)
        charts = anyio.run(draw_charts, config.build(), spots, hand or "random", samples, seed)
    title = f"{config.name}: {players} players, {stack:g} bb, seed {seed}"
    if plot is not None:
        grids = [grid for each in charts for grid in _grids(each)]
        save_heat_maps(plot, grids, title)
    if not json:
        _print_charts(title, charts, hand)
        return
    described = [
        {"position": each.position, "situation": each.situation, "actions": each.overall}
        | {name: dict(zip(CLASSES, row, strict=True)) for name, row in each.by_class.items()}
        for each in charts
    ]
    table = {"agent": config.name, "players": players, "stack": stack, "seed": seed}
    print_json(table | {"spots": described})


def _spots(
    table: "GameState", position: str | None, after: str | None, board: str
) -> list["GameState"]:
    from arena.cards.card import parse_cards
    from arena.runs.chart import first_in_spots, spot_after

    if after is None and board:
        raise InputError("--board needs --after, with the actions that lead to the spot")
    spots = (
        first_in_spots(table) if after is None else [spot_after(table, after, parse_cards(board))]
    )
    if position is None:
        return spots
    wanted = "SB" if table.seats == 2 and position.upper() == "BTN" else position.upper()
    if chosen := [spot for spot in spots if spot.position() == wanted]:
        return chosen
    names = {spot.position().lower() for spot in spots}
    raise InputError(f"{position!r} is not a position to act here; {did_you_mean(position, names)}")


def _grids(each: "Chart") -> list["Grid"]:
    from arena.report.grid import Grid

    return [
        Grid(f"{each.position} {each.situation}: {words}", each.by_class[name])
        for name, words in (("raise", "bets or raises"), ("call", "checks or calls"))
    ]


def _print_charts(title: str, charts: list["Chart"], hand: str | None) -> None:
    from arena.report.console import as_text, console
    from arena.report.grid import FREQUENCY_LEGEND, terminal_grid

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
