"""`arena league`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.run_command import Invocation, with_options
from arena.errors import InputError
from arena.runs.league.options import LeagueOptions

_ENTRIES = typer.Argument(
    metavar="FIELD",
    help="A directory of entries, or the entries: each a .py bot, a JSON config, a trained file, "
    "a folder with one bot, or a shipped agent such as @cfr.",
)


@with_options(LeagueOptions)
def league(field: Annotated[list[str], _ENTRIES], *, call: Invocation) -> None:
    """Rank strangers' bots, each confined. Run it again for new or changed entries."""
    from arena.display.console import note_saved_report
    from arena.runs.league.run import LeagueRun
    from arena.runs.saved_results import REPORT

    if call.options.get("dry_run"):
        checked = LeagueRun(field, call.options, call.held).check()
        call.show(checked)
        raise typer.Exit(1 if checked.disqualified or checked.warnings else 0)
    if "output_dir" not in call.options:
        raise InputError("a league keeps its matches in a directory: add -o DIR, or --dry-run")
    call.show(LeagueRun(field, call.options, call.held).play())
    note_saved_report(Path(call.options["output_dir"], REPORT))
