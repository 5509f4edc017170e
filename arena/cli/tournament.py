"""`arena tournament`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli.hand_options import Format, SaveHands
from arena.cli.options import Json, count_option, prints_to_stderr
from arena.cli.run_options import FIELD_HELP, OutputDir, with_run_flags

if TYPE_CHECKING:
    from arena.runs.tournament.result import TournamentStandings


def _show(standings: "TournamentStandings", as_json: bool) -> None:
    from arena.display.console import print_json
    from arena.runs.tournament.report import print_standings

    if as_json:
        print_json(standings.to_dict())
    else:
        print_standings(standings)


@with_run_flags(
    *("seed", "max_raises", "hide_cards", "act_timeout", "strict", "check"),
    *("workers", "concurrency", "cluster", "replay"),
    may_isolate=True,
)
def tournament(
    context: typer.Context,
    field: Annotated[list[str], typer.Argument(metavar="FIELD", help=FIELD_HELP)],
    num_games: Annotated[
        int, count_option("-n", "--num-games", help="Tournaments to play.")
    ] = 1000,
    players: Annotated[
        int | None,
        typer.Option("-p", "--players", metavar="N", help="Seats. Default: the field, up to 9."),
    ] = None,
    payouts: Annotated[
        str | None,
        typer.Option(
            metavar="PRIZES",
            help="First place first. Default: 100 up to 3 seats, 65,35 up to 6, then 50,30,20.",
        ),
    ] = None,
    stack: Annotated[
        int, count_option(metavar="CHIPS", help="What each player starts with.")
    ] = 1500,
    blinds: Annotated[
        str | None,
        typer.Option(
            metavar="FILE",
            help='A JSON list of levels, such as {"small_blind": 10, "big_blind": 20, "ante": 2}. '
            "Default: from 10/20, with antes from the fourth level.",
        ),
    ] = None,
    hands_per_level: Annotated[
        int, count_option(help='For the levels that have no "hands" of their own.')
    ] = 10,
    output_dir: OutputDir = None,
    save_hands: SaveHands = None,
    format: Format = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with the run in DIR; a larger -n extends it.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace an unfinished run, or other files.")
    ] = False,
    as_json: Json = False,
    *,
    options: Any,
) -> None:
    """Rank agents by their prizes in many sit-and-gos."""
    from arena.cli import running
    from arena.runs.saving import HandsToSave
    from arena.runs.tournament.run import TournamentRun

    hand_id = running.hand_to_replay(context, options)
    structure = {"payouts": payouts, "stack": stack, "hands_per_level": hands_per_level}
    with prints_to_stderr():
        run = TournamentRun(field, num_games, players, blinds, structure, options)
    if hand_id is None:
        run.open(output_dir, HandsToSave(save_hands, format), resume, force)
        running.execute(context, run, lambda result: _show(result, as_json))
    else:
        running.replay(run, hand_id)
