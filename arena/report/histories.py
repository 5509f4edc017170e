"""Reading hand histories for a command: progress, a ledger or report, and what was left out."""

from collections.abc import Iterator
from pathlib import Path

from arena.errors import InputError
from arena.histories.reader import Entry, ReadSummary, entries
from arena.histories.replay import Replay
from arena.report.console import as_text, counted, note, progress
from arena.stats.ledger import Ledger

_PROBLEMS_IN_A_NOTE = 3


def valid_hands(files: list[str], census: ReadSummary) -> Iterator[tuple[Entry, Replay]]:
    """Replay every hand, showing progress. `census` accounts for those left out."""
    with progress("hands", None) as shown:
        for done, entry in enumerate(entries(files), 1):
            if played := census.replay(entry):
                yield entry, played
            shown.update(done)


def usable_hands(files: list[str], census: ReadSummary) -> Iterator[tuple[str, Replay]]:
    """The valid hands by game number, of which there must be some, then a note on the rest."""
    for entry, played in valid_hands(files, census):
        yield entry.game_number, played
    if census.valid < census.hands:
        note("\n".join(census_lines(census, _PROBLEMS_IN_A_NOTE)))
    if not census.valid:
        raise InputError("there is no valid no-limit hold'em hand to use")


def ledger_of(files: list[str], census: ReadSummary) -> Ledger:
    from arena.stats.ledger_builder import LedgerBuilder  # numpy would slow the start of `verify`

    statistics = LedgerBuilder()
    for _, played in usable_hands(files, census):
        statistics.add(played.state, played.names, played.rake)
    return statistics.ledger()


def save_report(files: list[str], census: ReadSummary, path: Path) -> Ledger:
    from arena.report.recorded import RecordedReport

    report = RecordedReport()
    for game_number, played in usable_hands(files, census):
        report.add(played.state, played.names, game_number, played.rake)
    title = Path(files[0]).name if len(files) == 1 else f"{len(files)} hand histories"
    left_out = {f"skipped for {reason}": n for reason, n in census.skipped_by_reason.items()}
    if census.invalid:
        left_out["invalid"] = census.invalid
    report.save(path, "Hand histories" if title == "-" else title, left_out)
    return report.statistics.ledger()


def census_lines(census: ReadSummary, most_problems: int | None = None) -> Iterator[str]:
    problems = census.problems[:most_problems]
    yield from (as_text(str(problem)) for problem in problems)
    if census.invalid > len(problems):
        yield f"... and {census.invalid - len(problems):,} more invalid"
    yield (
        f"{counted(census.hands, 'hand')}: {census.valid:,} valid, "
        f"{census.invalid:,} invalid, {census.skipped:,} skipped"
    )
    for reason, count in census.skipped_by_reason.most_common():
        yield f"  {count:,} skipped for {reason}"
