"""Solutions of the small games: tables for the terminal, and a picture of convergence."""

from collections.abc import Mapping
from pathlib import Path

from arena.display.plots import figure_saved_to
from arena.solvers.small import Solution

Runs = Mapping[str, Solution]
"""By algorithm. The first one's strategy is the one shown."""


def print_kuhn(runs: Runs, alpha: float, errors: Mapping[str, float]) -> None:
    name, run = next(iter(runs.items()))
    print(f"Average strategy of {name}. Pass is check or fold; bet is bet or call.\n")
    print(f"{'Key':<6}{'Situation':<34}{'Pass':>8}{'Bet':>8}{'Known':>8}{'Error':>9}")
    for key, error in errors.items():
        passes, bets = run.strategy[key]
        situation = run.decisions[key].situation
        known = abs(bets - error)
        print(f"{key:<6}{situation:<34}{passes:8.4f}{bets:8.4f}{known:8.4f}{error:+z9.4f}")
    print(f"\nAlpha, from the jack's bluff: {alpha:.4f} (any from 0 to 1/3 is an equilibrium)")
    print(f"Largest error against that equilibrium: {max(map(abs, errors.values())):.4f}")
    _print_convergence(runs, "-1/18 = -0.055556")


def print_leduc(runs: Runs) -> None:
    name, run = next(iter(runs.items()))
    print(f"Average strategy of {name}. In brackets is how the first round went.\n")
    print(f"{'Key':<12}{'Situation':<50}{'Fold':>6}{'Call':>6}{'Bet':>6}")
    for key in sorted(run.strategy, key=_leduc_order):
        decision = run.decisions[key]
        chances = dict(zip(decision.actions, run.strategy[key], strict=True))
        cells = "".join(f"{chances[move]:6.3f}" if move in chances else "     -" for move in "fcb")
        print(f"{key:<12}{decision.situation:<50}{cells}")
    _print_convergence(runs, "-0.0856")


def _leduc_order(key: str) -> tuple[object, ...]:
    cards, moves = key.split(":")
    rounds = [(len(part), part) for part in moves.split("/")]
    return len(rounds), rounds, ["JQK".index(card) for card in reversed(cards)]


def _is_round(iterations: int) -> bool:
    """Whether it is 1, 2 or 5 times a power of ten."""
    return str(iterations).rstrip("0") in ("1", "2", "5")


def _print_convergence(runs: Runs, known_value: str) -> None:
    print("\nExploitability, in chips per hand\n")
    print(f"{'Iterations':>11}{''.join(f'{name:>12}' for name in runs)}")
    errors = [{at.iterations: at.exploitability for at in run.checkpoints} for run in runs.values()]
    last = {run.iterations for run in runs.values()}
    for done in sorted({done for by_iterations in errors for done in by_iterations}):
        if done in last or _is_round(done):
            cells = (f"{column[done]:12.2e}" if done in column else " " * 12 for column in errors)
            print(f"{done:>11,}{''.join(cells)}".rstrip())
    print(f"{'Game value':>11}{''.join(f'{run.value:12.6f}' for run in runs.values())}")
    print(f"\nThe value is the first player's. The known value is {known_value}.")
    for name, run in runs.items():
        if run.seed is not None:
            print(f"{name} used seed {run.seed}.")


def save_convergence(path: Path, title: str, runs: Runs) -> None:
    with figure_saved_to(path, 8, 5.5) as figure:
        axes = figure.add_subplot()
        for name, run in runs.items():
            points = [(at.iterations, at.exploitability) for at in run.checkpoints]
            axes.loglog(*zip(*points, strict=True), marker=".", label=name)
        axes.set(title=title, xlabel="Iterations", ylabel="Exploitability (chips per hand)")
        axes.grid(alpha=0.3)
        axes.legend()
