"""`arena league`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from arena.cli.options import Force, Json, MaxMemory, Sandbox, count_option
from arena.cli.run_options import Adjust, with_run_flags
from arena.errors import InputError


@with_run_flags(
    *("seed", "small_blind", "big_blind", "ante", "big_blind_ante", "straddle", "rake_percent"),
    *("rake_cap", "min_stack_bb", "max_stack_bb", "max_raises", "chip", "stretch", "act_timeout"),
    *("workers", "concurrency", "cluster"),
)
def league(
    field: Annotated[
        list[str],
        typer.Argument(
            metavar="FIELD",
            help="A directory of entries, or the entries: each a .py bot, a JSON config, a "
            "trained file, a folder with one bot, or a shipped agent such as @cfr.",
        ),
    ],
    output_dir: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output-dir", metavar="DIR", help="Keeps the matches, results, report and logs."
        ),
    ] = None,
    num_games: Annotated[
        int, count_option("-n", "--num-games", help="Games to play in every seating.")
    ] = 1000,
    players: Annotated[
        int | None, count_option("-p", "--players", help="Seats. Default: 3, or 2 for two entries.")
    ] = None,
    line_ups: Annotated[
        int, count_option(help="Sample the line-ups if each entry would be in more than this.")
    ] = 200,
    time_bank: Annotated[
        float, typer.Option(metavar="SECONDS", help="Each bot's time per 1,000 hands.")
    ] = 60,
    sandbox: Sandbox = None,
    no_sandbox: Annotated[
        bool,
        typer.Option("--no-sandbox", help="Do not confine the entries: they get all your rights."),
    ] = False,
    allow_remote: Annotated[
        bool, typer.Option("--allow-remote", help="Let http entries play, over the network.")
    ] = False,
    max_memory: MaxMemory = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only check the entries. Exits with 1 on a problem.")
    ] = False,
    adjust: Adjust = True,
    force: Force = False,
    as_json: Json = False,
    *,
    options: Any,
) -> None:
    """Rank strangers' bots, each confined. Run it again for new or changed entries."""
    from arena.display.console import note_saved_report, print_json
    from arena.runs.directory import REPORT
    from arena.runs.league.report import check_text, league_text
    from arena.runs.league.run import league as play

    options |= {"num_games": num_games, "players": players, "line_ups": line_ups}
    options |= {"time_bank": time_bank, "adjust": adjust, "force": force, "output_dir": output_dir}
    options |= {"sandbox": sandbox, "max_memory": max_memory}
    options |= {"no_sandbox": no_sandbox, "allow_remote": allow_remote}
    if dry_run:
        checked = play(field, dry_run=True, **options)
        print_json(asdict(checked)) if as_json else print(check_text(checked))
        raise typer.Exit(1 if checked.disqualified or checked.warnings else 0)
    if output_dir is None:
        raise InputError("a league keeps its matches in a directory: add -o DIR, or --dry-run")
    result = play(field, **options)
    print_json(result.to_dict()) if as_json else print(league_text(result))
    note_saved_report(output_dir / REPORT)
