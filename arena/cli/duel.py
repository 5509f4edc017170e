"""`arena duel`."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from arena.cli.compare import show_ledger
from arena.cli.hand_options import Format, SaveHands
from arena.cli.options import Force, Json, count_option, prints_to_stderr
from arena.cli.run_options import Adjust, Aivat, Deals, OutputDir, with_run_flags


class Gate(StrEnum):
    BETTER = "better"
    NOT_WORSE = "not-worse"


PASSING_VERDICTS = {Gate.BETTER: ("a",), Gate.NOT_WORSE: ("a", "undecided")}


@with_run_flags(may_isolate=True)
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
        int, count_option(help="Stop undecided after this many hands.")
    ] = 1_000_000,
    gate: Annotated[
        Gate | None,
        typer.Option(help="Exit with 1 unless A is shown better, or only if it is shown worse."),
    ] = None,
    deals: Deals = None,
    output_dir: OutputDir = None,
    force: Force = False,
    save_hands: SaveHands = None,
    format: Format = None,
    adjust: Adjust = True,
    aivat: Aivat = None,
    as_json: Json = False,
    *,
    options: Any,
) -> None:
    """Play two agents until it is clear which is better."""
    from arena.cli import running
    from arena.runs.duel.run import DuelRun
    from arena.runs.saving import HandsToSave

    hand_id = running.hand_to_replay(context, options)
    with prints_to_stderr():
        run = DuelRun(
            a,
            b,
            against or (),
            players,
            max_hands,
            deals,
            adjust,
            aivat,
            output_dir,
            force,
            options,
            HandsToSave(save_hands, format),
            needs_verdict=gate is not None,
        )
    if hand_id is not None:
        running.replay(run, hand_id)
        return
    result = running.execute(context, run, lambda result: show_ledger(result, as_json))
    both_played = result[result.a].ranked and result[result.b].ranked
    if not both_played or (gate and result.verdict not in PASSING_VERDICTS[gate]):
        raise typer.Exit(1)
