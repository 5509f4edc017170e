"""`arena solve kuhn` and `arena solve leduc`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli.options import Force, Json, Seed, count_option

if TYPE_CHECKING:
    from arena.solvers.small import Game, Solution

Algorithms = Annotated[
    list[str] | None,
    typer.Option(
        "-a",
        "--algorithm",
        metavar="NAME",
        help="discounted, cfr+, linear, vanilla, mccfr or all. Repeat it to compare; the first "
        "one's strategy is shown. Default: the fastest for this game.",
    ),
]
Target = Annotated[
    float | None,
    typer.Option(
        metavar="CHIPS",
        help="Stop at this exploitability. Default, without -i: 1e-4, within 100,000 iterations.",
    ),
]
Iterations = Annotated[
    int | None, count_option("-i", "--iterations", help="Stop after N iterations.")
]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Draw the convergence: .png, .svg or .pdf.")
]


def solve_kuhn(
    algorithm: Algorithms = None,
    target: Target = None,
    iterations: Iterations = None,
    plot: Plot = None,
    force: Force = False,
    seed: Seed = None,
    json: Json = False,
) -> None:
    """Solve Kuhn poker by CFR, and compare with its known equilibria."""
    from arena.display.console import print_json
    from arena.display.plots import reserve_plot
    from arena.solvers.small import report as solutions
    from arena.solvers.small.kuhn import distance_from_family, kuhn

    with reserve_plot(plot, force):
        runs = _run("Kuhn poker", kuhn, algorithm or ["cfr+"], target, iterations, plot, seed)
    alpha, errors = distance_from_family(next(iter(runs.values())).strategy)
    if json:
        print_json(
            _as_json(runs) | {"alpha": alpha, "family_error": max(map(abs, errors.values()))}
        )
    else:
        solutions.print_kuhn(runs, alpha, errors)


def solve_leduc(
    algorithm: Algorithms = None,
    target: Target = None,
    iterations: Iterations = None,
    plot: Plot = None,
    force: Force = False,
    seed: Seed = None,
    json: Json = False,
) -> None:
    """Solve Leduc hold'em by CFR."""
    from arena.display.console import print_json
    from arena.display.plots import reserve_plot
    from arena.solvers.small import leduc
    from arena.solvers.small import report as solutions

    algorithms = algorithm or ["discounted"]
    with reserve_plot(plot, force):
        runs = _run("Leduc hold'em", leduc, algorithms, target, iterations, plot, seed)
    if json:
        print_json(_as_json(runs))
    else:
        solutions.print_leduc(runs)


def _run(
    title: str,
    game: "Game",
    algorithms: list[str],
    target: float | None,
    iterations: int | None,
    plot: Path | None,
    seed: int | None,
) -> dict[str, "Solution"]:
    from arena.display.console import note, progress
    from arena.solvers.small.report import save_convergence
    from arena.solvers.small.solving import ALGORITHMS, algorithm_named, solve, stopping_rule

    names = [
        name
        for word in ",".join(algorithms).split(",")
        for name in (ALGORITHMS if word.lower() == "all" else [algorithm_named(word.strip())])
    ]
    target, iterations = stopping_rule(target, iterations)
    runs = {}
    for name in dict.fromkeys(names):
        with progress(f"iterations of {name}", iterations if target is None else None) as shown:
            runs[name] = run = solve(
                game,
                name,
                target=target,
                iterations=iterations,
                seed=seed,
                progress=lambda at: shown.update(
                    at.iterations, f"exploitability {at.exploitability:.2e}"
                ),
            )
        if target is not None and run.exploitability > target:
            note(
                f"{name} had not reached {target:g} after {iterations:,} iterations; -i sets that."
            )
    if plot:
        save_convergence(plot, title, runs)
    return runs


def _as_json(runs: dict[str, "Solution"]) -> dict[str, Any]:
    first, *others = [{"algorithm": name} | run.to_dict() for name, run in runs.items()]
    for other in others:
        del other["strategy"], other["actions"]
    return first | {"other_runs": others}
