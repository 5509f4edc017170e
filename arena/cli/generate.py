"""`arena generate`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena._util.files import STDOUT
from arena.cli.hand_options import EXTENSIONS
from arena.cli.options import Json, count_option, prints_to_stderr
from arena.cli.run_options import FIELD_HELP, with_run_flags
from arena.errors import InputError

if TYPE_CHECKING:
    from arena.runs.results import Generated


def _show(result: "Generated", as_json: bool) -> None:
    from arena.display.console import as_text, counted, note, print_json

    said = f"Wrote {counted(result.hands, 'hand')} to {result.output}, seed {result.seed}"
    if as_json:
        print_json(asdict(result))
    elif result.output in STDOUT:
        note(said)
    else:
        print(as_text(said))


@with_run_flags(max_stack=300)
def generate(
    context: typer.Context,
    field: Annotated[
        list[str] | None,
        typer.Argument(metavar="FIELD", help=f"{FIELD_HELP} Default: @shipped."),
    ] = None,
    output: Annotated[
        str | None,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE",
            help=f"Required: {EXTENSIONS}; .parquet; or - for stdout.",
        ),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="ohh|phh|pokerstars|parquet",
            help="Default: by the file's extension, or ohh.",
        ),
    ] = None,
    num_games: Annotated[
        int, count_option("-n", "--num-games", help="Hands; 0 runs until stopped.")
    ] = 1000,
    min_players: Annotated[int | None, typer.Option(metavar="N", help="Default: 2.")] = None,
    max_players: Annotated[int | None, typer.Option(metavar="N", help="Default: 3.")] = None,
    append: Annotated[bool, typer.Option("--append", help="Add to an existing file.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace an existing file.")] = False,
    as_json: Json = False,
    *,
    options: Any,
) -> None:
    """Write fully labelled hands, as a history or as training data."""
    from arena.cli import running
    from arena.runs.generate.run import GenerateRun

    hand_id = running.hand_to_replay(context, options)
    if output is None and hand_id is None:
        raise InputError("name the file to write with -o FILE")
    if as_json and output in STDOUT:
        raise InputError("--json and the hands cannot both go to stdout")
    with prints_to_stderr():
        games = num_games if hand_id is None else 0  # an appended hand's number lies beyond -n
        run = GenerateRun(field or (), games, min_players, max_players, options)
    if output is not None:
        run.open(output, append, force, format)
        running.execute(context, run, lambda result: _show(result, as_json))
    elif hand_id is not None:
        running.replay(run, hand_id)
