"""`arena solve pushfold` and `arena train pushfold`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.options import Force, Json, Seed, count_option

if TYPE_CHECKING:
    from arena.solvers.pushfold import PushFold
    from arena.solvers.pushfold.report import Strategies

Stack = Annotated[
    float | None,
    typer.Option(
        metavar="BB",
        help="Show this stack, in big blinds before posting. Default: the largest stack, from 2 "
        "to 20, at which each hand plays.",
    ),
]
Ante = Annotated[float, typer.Option(metavar="BB", help="Each player's ante, in big blinds.")]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Draw heat maps: .png, .svg or .pdf.")
]


def solve_pushfold(
    stack: Stack = None, ante: Ante = 0, plot: Plot = None, force: Force = False, json: Json = False
) -> None:
    """Solve heads-up push/fold exactly, and show its charts."""
    from arena.display.console import print_json
    from arena.display.grid import save_heat_maps
    from arena.display.plots import reserve_plot
    from arena.solvers.pushfold import report

    games = _games(stack, ante)
    with reserve_plot(plot, force):
        solved = _equilibria(games)
        if plot:
            title = f"Push/fold equilibrium, ante {ante:g} bb\n{report.legend(solved)}"
            save_heat_maps(plot, report.charts(solved), title)
    if json:
        print_json({"ante": ante, "stacks": report.summary(solved)})
    else:
        report.print_charts(solved)
        report.print_summary(solved)


def train_pushfold(
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FILE", help="Where to save the weights.")
    ] = Path("pushfold.npz"),
    deals: Annotated[
        int | None,
        count_option("-n", "--deals", help="Hands dealt to each seat. Default: 10,000,000."),
    ] = None,
    force: Force = False,
    stack: Stack = None,
    ante: Ante = 0,
    plot: Plot = None,
    seed: Seed = None,
    json: Json = False,
) -> None:
    """Learn heads-up push/fold by deep Q-learning, and judge it against the equilibrium."""
    from arena._util.outputs import Output
    from arena.cards.rng import fresh_seed
    from arena.display.console import as_text, note, print_json
    from arena.display.grid import save_heat_maps
    from arena.display.plots import reserve_plot
    from arena.solvers.pushfold import report, training

    games, every_game = _games(stack, ante), _games(None, ante)
    seed = fresh_seed() if seed is None else seed
    deals = training.DEFAULT_DEALS if deals is None else deals
    reports: list[training.TrainingReport] = []

    def show(at: training.TrainingReport) -> None:
        reports.append(at)
        errors = at.exploitability
        worst = max(errors, key=errors.__getitem__)
        note(
            f"{at.deals:>11,} deals ({min(at.deals / deals, 1):4.0%}): exploitability "
            f"{1000 * sum(errors.values()) / len(errors):6.2f} mbb on average, "
            f"{1000 * errors[worst]:6.2f} at {worst} bb"
        )

    with Output(output, force=force) as weights, reserve_plot(plot, force):
        network = training.train_pushfold(deals, ante=ante, seed=seed, progress=show)
        network.save(weights.path)
        shown = {game: network.strategy(game.stack) for game in games}
        if plot:
            ours = report.charts(shown, "Learnt: ")
            exact = report.charts(_equilibria(games), "Exact: ")
            title = f"Push/fold by deep Q-learning, ante {ante:g} bb\n{report.legend(shown)}"
            side_by_side = [grid for pair in zip(ours, exact, strict=True) for grid in pair]
            save_heat_maps(plot, side_by_side, title)
    learnt = {game: network.strategy(game.stack) for game in every_game}
    if json:
        worst = [
            {"deals": at.deals, "exploitability": max(at.exploitability.values())} for at in reports
        ]
        stacks = report.summary(learnt | shown)
        print_json(worst[-1] | {"seed": seed, "ante": ante, "checkpoints": worst, "stacks": stacks})
    else:
        report.print_charts(shown)
        report.print_summary(learnt)
        print(f"\nSaved {as_text(str(output))} after {reports[-1].deals:,} deals, seed {seed}.")


def _games(stack: float | None, ante: float) -> list["PushFold"]:
    from arena.solvers.pushfold import PushFold
    from arena.solvers.pushfold.training import STACKS

    return [PushFold(size, ante) for size in (STACKS if stack is None else [stack])]


def _equilibria(games: list["PushFold"]) -> "Strategies":
    from arena.display.console import progress
    from arena.solvers import pushfold

    solved = {}
    with progress("stacks", len(games)) as shown:
        for game in games:
            solved[game] = pushfold.solve_pushfold(game)
            shown.update(len(solved))
    return solved
