"""`arena duel`."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from arena.cli.compare import show_ledger
from arena.cli.options import Json, prints_to_stderr
from arena.cli.run_options import Adjust, OutputDir, with_run_flags
from arena.errors import InputError


class Gate(StrEnum):
    BETTER = "better"
    NOT_WORSE = "not-worse"


PASSING_VERDICTS = {Gate.BETTER: ("a",), Gate.NOT_WORSE: ("a", "undecided")}


@with_run_flags(max_stack=100)
def duel(
    context: typer.Context,
    a: Annotated[str, typer.Argument(metavar="A", help="One agent, named as in compare.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The agent to measure it against.")],
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD", help="Seat each among these opponents, not head to head. Repeatable."
        ),
    ] = None,
    players: Annotated[
        int | None,
        typer.Option(
            "-p",
            "--players",
            metavar="N",
            help="Seats. Default: all that can be filled, up to 3.",
        ),
    ] = None,
    max_hands: Annotated[
        int, typer.Option(metavar="N", help="Stop undecided after this many hands.")
    ] = 1_000_000,
    gate: Annotated[
        Gate | None,
        typer.Option(help="Exit with 1 unless A is shown better, or only if it is shown worse."),
    ] = None,
    output_dir: OutputDir = None,
    adjust: Adjust = True,
    as_json: Json = False,
    *,
    options: Any,
) -> None:
    """Play two agents until it is clear which is better."""
    from arena.cli import running
    from arena.runs.duel import DuelRun

    hand_id = running.hand_to_replay(context, options)
    with prints_to_stderr():
        run = DuelRun(a, b, against or (), players, max_hands, adjust, output_dir, options)
    if hand_id is not None:
        running.replay(run, hand_id)
        return
    if gate and max_hands < run.hands_for_a_verdict:
        raise InputError(
            f"--gate needs --max-hands of at least {run.hands_for_a_verdict:,}: "
            "no verdict is given before that"
        )
    result = running.execute(context, run, lambda result: show_ledger(result, as_json))
    if gate and result.verdict not in PASSING_VERDICTS[gate]:
        raise typer.Exit(1)
