"""`arena hands verify`, `stats`, `show` and `export`."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.cli.options import Force, Json, count_option
from arena.errors import InputError, import_extra

if TYPE_CHECKING:
    from arena.histories.reader import Entry

Files = Annotated[
    list[str],
    typer.Argument(
        metavar="FILE...",
        help="Open Hand History files, plain or gzipped; directories of them; or - for stdin.",
    ),
]


def verify(files: Files, json: Json = False) -> None:
    """Replay each hand through the engine. Exits with 1 if any is invalid."""
    from arena.histories.reader import ReadSummary, history_files
    from arena.report.console import print_json
    from arena.report.histories import census_lines, valid_hands

    census = ReadSummary()
    for _ in valid_hands(history_files(files), census):
        pass
    if json:
        print_json(census.to_dict())
    else:
        print(*census_lines(census), sep="\n")
    if census.invalid:
        raise typer.Exit(1)


def stats(
    files: Files,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also save a report, as one HTML file.")
    ] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Print the ledger of the players in these hands."""
    from arena._util.output_kinds import REPORT
    from arena._util.outputs import Output
    from arena.histories.reader import ReadSummary, history_files
    from arena.report.console import note, print_json
    from arena.report.histories import ledger_of, save_report
    from arena.report.ledger import print_ledger

    census, inputs = ReadSummary(), history_files(files)
    if html is None:
        if force:
            raise InputError("--force needs a file to replace (--html)")
        ledger = ledger_of(inputs, census)
    else:
        if html.name.lower().endswith((".ohh", ".gz", ".jsonl")):
            raise InputError(f"--html takes the name of the report to write, not {html}")
        with Output(html, force=force, renews=REPORT, inputs=inputs) as report:
            ledger = save_report(inputs, census, report.path)
        note(f"Saved the report as {html}")
    if json:
        print_json(census.to_dict() | ledger.to_dict())
    else:
        print_ledger(ledger)


def show(
    files: Files,
    hand: Annotated[
        str | None,
        typer.Option(metavar="NUMBER", help="Start at this game number. Default: the first hand."),
    ] = None,
    count: Annotated[
        int, count_option("-n", "--count", least=0, most=2**63 - 1, help="How many; 0 for all.")
    ] = 1,
    json: Json = False,
) -> None:
    """Print hands as readable text."""
    from arena.report.console import as_text, note, print_json

    found = _from_hand(files, hand)
    shown = map(_as_shown, islice(found, count or None))
    if json:
        print_json({"hands": list(shown)})
        return
    for each in shown:
        print(*map(as_text, each["lines"]), "", sep="\n")
    if count == 1 and hand is None and next(found, None):
        note("That was the first hand. Choose others with --hand NUMBER or -n N.")


def _from_hand(files: list[str], number: str | None) -> Iterator["Entry"]:
    from arena.histories.reader import entries, history_files

    found = entries(history_files(files))
    for entry in found:
        if number in (None, entry.game_number):
            yield entry
            yield from found
            return
    raise InputError(f"no hand has the game number {number}")


def _as_shown(entry: "Entry") -> dict[str, Any]:
    from arena.histories.ohh.record import InvalidHand, UnsupportedHand, amount_text
    from arena.histories.replay import replay
    from arena.histories.text import hand_lines

    lines = []
    try:
        record = entry.record()
        lines = hand_lines(record)
        played = replay(record)
    except InvalidHand as cause:
        lines.append(f"Invalid: {entry.problem(cause)}")
    except UnsupportedHand as reason:
        lines.append(f"Not replayed: {reason}")
    else:
        lines.append("Profit")
        for seat in played.state.dealt_in:
            profit = played.profits[seat]
            lines.append(f"  {played.names[seat]}: {'+' * (profit > 0)}{amount_text(profit)}")
    return {"game_number": entry.game_number, "lines": lines}


def export(
    files: Files,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output", metavar="FILE", help="Default: the input's name, with .parquet."
        ),
    ] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Save training data as Parquet, with one row for each decision."""
    from arena._util.outputs import Output
    from arena.histories.reader import ReadSummary, history_files
    from arena.report.console import as_text, print_json
    from arena.report.histories import usable_hands

    import_extra("pyarrow", "parquet")
    from arena.histories.parquet_export import export_decisions

    census, inputs = ReadSummary(), history_files(files)
    output = output or _named_after(inputs)
    with Output(output, force=force, inputs=inputs) as table:
        rows = export_decisions(usable_hands(inputs, census), table.path)
    if json:
        print_json(census.to_dict() | {"hands": census.valid, "rows": rows})
    else:
        print(as_text(f"Wrote {rows:,} decisions from {census.valid:,} hands to {output}"))


def _named_after(inputs: list[str]) -> Path:
    if inputs[1:] or not Path(inputs[0]).is_file():
        raise InputError("name the Parquet file with -o FILE")
    path = Path(inputs[0])
    return (path.with_suffix("") if path.suffix.lower() == ".gz" else path).with_suffix(".parquet")
