"""`arena compare`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli.hand_options import Format, SaveHands
from arena.cli.options import Json, count_option, prints_to_stderr
from arena.cli.run_options import FIELD_HELP, Adjust, Aivat, Deals, OutputDir, with_run_flags

if TYPE_CHECKING:
    from arena.stats.ledger import Ledger


def show_ledger(ledger: "Ledger", as_json: bool) -> None:
    from arena.display.console import print_json
    from arena.report.ledger import print_ledger

    if as_json:
        print_json(ledger.to_dict())
    else:
        print_ledger(ledger)


@with_run_flags(may_isolate=True)
def compare(
    context: typer.Context,
    field: Annotated[list[str], typer.Argument(metavar="FIELD", help=FIELD_HELP)],
    num_games: Annotated[
        int, count_option("-n", "--num-games", help="Games to play in every seating.")
    ] = 1000,
    players: Annotated[
        int | None,
        typer.Option(
            "-p", "--players", metavar="N", help="Seats. Default: 3, or 2 for two agents."
        ),
    ] = None,
    seatings: Annotated[
        int | None, count_option(help="Sample this many seatings instead of all.")
    ] = None,
    deals: Deals = None,
    output_dir: OutputDir = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with the run in DIR; a larger -n extends it.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace an unfinished run, or other files.")
    ] = False,
    save_hands: SaveHands = None,
    format: Format = None,
    adjust: Adjust = True,
    aivat: Aivat = None,
    as_json: Json = False,
    *,
    options: Any,
) -> None:
    """Rank agents by playing them in every seating."""
    from arena.cli import running
    from arena.runs.compare.run import CompareRun
    from arena.runs.saving import HandsToSave

    hand_id = running.hand_to_replay(context, options)
    with prints_to_stderr():
        run = CompareRun(
            field,
            num_games,
            players,
            seatings,
            deals,
            adjust,
            aivat,
            output_dir,
            resume,
            force,
            options,
            HandsToSave(save_hands, format),
        )
    if hand_id is None:
        running.execute(context, run, lambda result: show_ledger(result, as_json))
    else:
        running.replay(run, hand_id)
