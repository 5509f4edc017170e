"""`arena hands verify`, `stats`, `export` and `convert`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena._util.files import STDOUT
from arena.cli.hand_options import Format, reads_histories
from arena.cli.options import Force, Json
from arena.errors import InputError, import_extra
from arena.runs.options import HISTORY_EXTENSIONS

if TYPE_CHECKING:
    from arena.runs.hands.run import Histories


@reads_histories()
def verify(histories: "Histories", json: Json = False) -> None:
    """Replay each hand through the engine. Exits with 1 if any is invalid."""
    from arena.display.console import note, print_json
    from arena.histories.tasks import nothing
    from arena.runs.hands.summary_text import note_lines, summary_lines

    for _ in histories.batches(nothing, by_time=False):
        pass
    summary = histories.summary
    if json:
        print_json(summary.to_dict())
        for line in note_lines(summary):
            note(line)
    else:
        print(*summary_lines(summary), sep="\n")
    histories.check_some_are_read()
    if summary.invalid:
        raise typer.Exit(1)


@reads_histories()
def stats(
    histories: "Histories",
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also save a report, as one HTML file.")
    ] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Print the ledger of the players in these hands."""
    from arena._util.output_kinds import REPORT
    from arena._util.outputs import Output
    from arena.display.console import note, note_saved_report, print_json
    from arena.display.summary import print_result
    from arena.runs import saved_results
    from arena.runs.hands.run import ledger_of, save_report

    of_report = {}
    if html is None:
        if force:
            raise InputError("--force needs a file to replace (--html)")
        ledger = ledger_of(histories)
    else:
        if html.name.lower().endswith((".ohh", ".gz", ".jsonl", ".phh", ".phhs")):
            raise InputError(f"--html takes the name of the report to write, not {html}")
        if html.name == saved_results.REPORT and html.is_file() and not force:
            saved_results.refuse_to_replace(html.parent)
        with Output(html, force=force, renews=REPORT, inputs=histories.files) as report:
            saved = save_report(histories, report)
        ledger = saved.statistics.ledger()
        if json:
            of_report["leaks"] = saved.leaks()
        note_saved_report(html)
    if len(currencies := sorted(histories.summary.currencies)) > 1:
        listed = " and ".join(code or "chips" for code in currencies)
        note(f"The hands are in {listed}, which the totals add up without converting.")
    if json:
        print_json(histories.summary.to_dict() | ledger.to_dict() | of_report)
    else:
        print_result(ledger)


@reads_histories()
def export(
    histories: "Histories",
    output: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output", metavar="FILE", help="Default: the input's name, with .parquet."
        ),
    ] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Save training data as Parquet, with one row per decision."""
    from arena._util.outputs import Output
    from arena.display.console import as_text, counted, print_json
    from arena.runs.hands.run import export_decisions

    import_extra("pyarrow", "parquet")
    output, summary = output or _named_after(histories.files), histories.summary
    with Output(output, force=force, inputs=histories.files) as table:
        rows = export_decisions(histories, table)
    if json:
        print_json(summary.to_dict() | {"hands": summary.valid, "rows": rows})
    else:
        wrote = f"Wrote {counted(rows, 'decision')} from {counted(summary.valid, 'hand')}"
        print(as_text(f"{wrote} to {output}"))


def _named_after(inputs: list[str]) -> Path:
    if len(inputs) > 1 or not Path(inputs[0]).is_file():
        raise InputError("name the Parquet file with -o FILE")
    path = Path(inputs[0])
    return (path.with_suffix("") if path.suffix.lower() == ".gz" else path).with_suffix(".parquet")


@reads_histories()
def convert(
    histories: "Histories",
    output: Annotated[
        str,
        typer.Option("-o", "--output", metavar="FILE", help=f"{HISTORY_EXTENSIONS}; - is stdout."),
    ],
    format: Format = None,
    hero: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Write the hands as this player saw them, for a tracker."
        ),
    ] = None,
    anonymize: Annotated[
        bool, typer.Option("--anonymize", help="Replace names, tables, numbers and times of day.")
    ] = False,
    force: Force = False,
    json: Json = False,
) -> None:
    """Write the valid hands in another format."""
    from arena.display.console import as_text, counted, note, print_json
    from arena.runs.hands.convert import convert_hands

    if json and output in STDOUT:
        raise InputError("--json and the hands cannot both go to stdout")
    convert_hands(histories, output, format, hero, anonymize, force)
    wrote = f"Wrote {counted(histories.summary.valid, 'hand')} to {output}"
    if json:
        print_json(histories.summary.to_dict())
    elif output in STDOUT:
        note(wrote)
    else:
        print(as_text(wrote))
