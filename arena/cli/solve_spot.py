"""`arena solve spot`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli.options import Force, Json, count_option, number_or_none
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.solvers.postflop import SpotSolution, SpotSolver

_REQUIRED = ("board", "oop", "ip", "pot", "stack")
_IN_A_LINE = ("board", "pot", "stack", "max_raises")
_ONLY_FOR_SOLVING = (
    *_REQUIRED,
    *("bets", "oop_bets", "ip_bets", "max_raises", "target", "iterations", "workers", "output"),
)


def _option(metavar: str, help: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=help)


def solve_spot(
    context: typer.Context,
    line: Annotated[
        str | None,
        typer.Argument(
            metavar="[SPOT]",
            help="A spot(...) line from a replay or a leak, in single quotes. It gives the board, "
            "pot and stacks, and by default the ranges that @pro would hold there.",
        ),
    ] = None,
    board: Annotated[
        str | None, _option("CARDS", "A flop, turn or river, like Qs7h2c.", "-b", "--board")
    ] = None,
    oop: Annotated[
        str | None, _option("RANGE", 'The range that acts first, like "TT+,AKs,KQs:0.5".')
    ] = None,
    ip: Annotated[str | None, _option("RANGE", "The range that acts last.")] = None,
    pot: Annotated[float | None, _option("CHIPS", "The pot as the street begins.")] = None,
    stack: Annotated[float | None, _option("CHIPS", "What each player has behind.")] = None,
    bets: Annotated[
        list[str] | None,
        _option(
            "SIZES",
            "Besides all-in: 50% is a bet, 3x and r100% are raises. Repeat it with a street to "
            "set that street's: --bets river=75%,3x. Default: 20%,33%,52%,100%,2.5x, or "
            "fewer before the river with a range of @pro's.",
        ),
    ] = None,
    oop_bets: Annotated[list[str] | None, _option("SIZES", "Other sizes for oop.")] = None,
    ip_bets: Annotated[list[str] | None, _option("SIZES", "Other sizes for ip.")] = None,
    max_raises: Annotated[
        str | None, _option("N|none", "The cap on bets and raises per street. Default: 3.")
    ] = None,
    target: Annotated[
        float | None,
        _option("PERCENT", "Stop at this exploitability, of the pot. Default, without -i: 0.5."),
    ] = None,
    iterations: Annotated[
        int | None, count_option("-i", "--iterations", help="Stop after N iterations.", least=1)
    ] = None,
    workers: Annotated[
        int | None, count_option("--workers", help="Threads. Default: one per core.", least=0)
    ] = None,
    output: Annotated[Path | None, _option("FILE", "Save the solution.", "-o", "--output")] = None,
    load: Annotated[Path | None, _option("FILE", "Show a saved solution instead.")] = None,
    after: Annotated[
        str, _option("LINE", 'Show the decision after actions and cards: "check 50% call 7h".')
    ] = "",
    hand: Annotated[
        str | None, _option("RANGE", "List these hands with each action's value: AsKd, or TT+.")
    ] = None,
    plot: Annotated[Path | None, _option("FILE", "Also draw heat maps (.png, .svg, .pdf).")] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Solve a heads-up flop, turn or river for two ranges, or from a replay's spot line.

    Ctrl-C shows and saves the result so far.
    """
    from contextlib import nullcontext

    from arena.cards.card import format_cards
    from arena.cards.ranges import combo_index
    from arena.display.console import note
    from arena.display.plots import reserve_plot
    from arena.game.spot_text import read_spot_line
    from arena.solvers.postflop import SpotSolution, SpotSolver
    from arena.solvers.postflop.report import hands_asked, show_spot
    from arena.solvers.postflop.solution import solution_output
    from arena.solvers.postflop.solving import DEFAULT_MAX_RAISES, stopping_rule
    from arena.solvers.postflop.spot import street_start

    _check_flags(context.params)
    if load is not None:
        with reserve_plot(plot, force, [load]):
            show_spot(SpotSolution.load(load), after, hand, plot, json)
        return
    stopping_rule(target, iterations)
    if line is None:
        assert not (board is None or pot is None or stack is None)
        cap = number_or_none(
            "--max-raises", str(DEFAULT_MAX_RAISES) if max_raises is None else max_raises, int
        )
        state = street_start(board, pot, stack, cap)
    else:
        state = read_spot_line(line)
    solver = SpotSolver(
        state,
        oop=oop,
        ip=ip,
        bets=" ".join(bets) if bets else None,
        oop_bets=" ".join(oop_bets) if oop_bets else None,
        ip_bets=" ".join(ip_bets) if ip_bets else None,
        workers=workers,
    )
    player, held = solver.holdings_after(after)
    if hand is None and not after and state.hole_cards and held[combo_index(*state.hole_cards)]:
        hand = format_cards(state.hole_cards)
    hands_asked(hand, player, held)
    if untyped := [name for name, typed in (("oop", oop), ("ip", ip)) if typed is None]:
        note(f"For {' and '.join(untyped)}, the range is what @pro would hold after these actions.")
    with (
        reserve_plot(plot, force),
        nullcontext() if output is None else solution_output(output, force) as saved,
    ):
        solution, interrupted = _solve(solver, target, iterations)
        try:
            if saved is not None:
                solution.write(saved)
        finally:
            show_spot(solution, after, hand, plot, json)
    if interrupted:
        raise KeyboardInterrupt


def _check_flags(values: dict[str, Any]) -> None:
    given = [name for name in _ONLY_FOR_SOLVING if values[name] not in (None, (), [])]
    if values["load"] is not None and given:
        raise InputError(f"--load shows a spot as it was solved; leave out {_flags(given)}")
    if values["line"] is not None:
        if values["load"] is not None:
            raise InputError("--load shows a spot as it was solved; leave out the spot line")
        if repeated := [name for name in given if name in _IN_A_LINE]:
            raise InputError(f"a spot line has its own table; leave out {_flags(repeated)}")
    elif values["load"] is None and (missing := [name for name in _REQUIRED if name not in given]):
        raise InputError(
            f"a spot needs {_flags(missing)}, unless it comes from a spot(...) line or --load FILE"
        )


def _flags(names: list[str]) -> str:
    return ", ".join(f"--{name.replace('_', '-')}" for name in names)


def _solve(
    solver: "SpotSolver", target: float | None, iterations: int | None
) -> tuple["SpotSolution", bool]:
    """The solution, and whether Ctrl-C cut it short."""
    from arena._util.resources import format_size
    from arena.display.console import counted, note, progress
    from arena.solvers.postflop.solving import stopping_rule

    target, limit = stopping_rule(target, iterations)
    note(f"The tree needs {format_size(solver.memory)} of memory.")
    try:
        with progress("iterations", limit if target is None else None) as shown:
            solution = solver.run(
                target,
                limit,
                lambda done, percent: shown.update(
                    done, "" if percent is None else f"exploitability {percent:.3g}% of the pot"
                ),
            )
    except KeyboardInterrupt as stop:
        if "partial" not in vars(stop):
            raise
        solution = vars(stop)["partial"]
        note(f"Interrupted after {counted(solution.iterations, 'iteration')}.")
        return solution, True
    if target is not None and solution.exploitability_percent > target:
        note(f"{target:g}% was not reached in {counted(limit, 'iteration')}; -i sets that limit.")
    return solution, False
