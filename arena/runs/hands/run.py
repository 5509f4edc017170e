"""Reading hand histories for a command: progress, a ledger or report, and what was left out."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, TypeVar

from arena._util.outputs import Output
from arena.display.console import note, progress
from arena.errors import InputError
from arena.histories.acpc.parser import Stakes
from arena.histories.batches import Batch, Task, read_batches
from arena.histories.finished_hand import FinishedHand
from arena.histories.hand_info import ACPC_SITE, number_in_run
from arena.histories.reader import FORMATS, entries
from arena.histories.summary import ReadSummary
from arena.histories.tasks import rows_that_fit, the_hands
from arena.histories.time_order import in_time_order
from arena.runs.hands.summary_text import summary_lines

if TYPE_CHECKING:
    from arena.runs.hands.report import RecordedReport
    from arena.stats.ledger import Ledger
    from arena.stats.ledger_builder import Counts

T = TypeVar("T")
_PROBLEMS_IN_A_NOTE = 3
_WIDTH_OF_NAMES = 500


@dataclass
class Histories:
    """The files that a command reads. `summary` accounts for the hands read so far."""

    files: list[str]
    stakes: Stakes | None = None
    workers: int | None = None
    summary: ReadSummary = field(default_factory=ReadSummary)

    def batches(self, task: Task[T], by_time: bool = True) -> Iterator[Batch[T]]:
        """Without `by_time` the hands come in the order of the files, which saves sorting them."""
        summary, found = self.summary, entries(self.files, self.stakes)
        if by_time:
            found = in_time_order(found)
        with progress("hands", None) as shown:
            for batch in read_batches(found, task, summary, self.workers):
                yield batch
                shown.update(summary.hands + summary.repeated)

    def usable(self, task: Task[T], by_time: bool = True) -> Iterator[Batch[T]]:
        """The batches, which must have some valid hand, and then a note on the other hands."""
        yield from self.batches(task, by_time)
        if self.summary.needs_a_note:
            note("\n".join(summary_lines(self.summary, _PROBLEMS_IN_A_NOTE)))
        self.check_some_are_read()
        if not self.summary.valid:
            raise InputError("there is no valid no-limit hold'em hand to use")

    def check_some_are_read(self) -> None:
        if self.summary.unread and self.summary.unread == self.summary.hands:
            raise InputError(f"no hand could be read; the formats are {FORMATS}")


def ledger_of(histories: Histories) -> "Ledger":
    from arena.stats.ledger_builder import LedgerBuilder  # numpy would slow the start of `verify`

    builder = LedgerBuilder()
    for batch in histories.usable(_count, by_time=False):
        for counts in batch.result:
            builder.add_counts(counts)
    return builder.ledger()


def _count(hands: list[FinishedHand]) -> tuple[list["Counts"], list[str]]:
    from arena.stats.ledger_builder import HandCounter

    counter = HandCounter()
    for hand in hands:
        counter.add(hand.state, hand.names, hand.withheld, hand.rake)
    return counter.take_all(), []


def save_report(histories: Histories, output: Output) -> "RecordedReport":
    from arena.runs.hands.report import RecordedReport

    report, files, summary = RecordedReport(), histories.files, histories.summary
    for batch in histories.usable(the_hands):
        for hand in batch.result:
            report.add(
                hand.state,
                hand.names,
                number_in_run(hand.number),
                hand.withheld,
                rake=hand.rake,
                currency=hand.info.currency,
                hero=hand.info.hero,
                is_averaged=bool(hand.cashouts) and hand.info.site == ACPC_SITE,
            )
        for each in batch.left_out:
            if problem := each.problem:
                report.add_invalid(each.names, number_in_run(problem.game_number), problem.cause)
    title = Path(files[0]).name if len(files) == 1 else f"{len(files)} hand histories"
    left_out = {f"skipped for {reason}": n for reason, n in summary.skipped_by_reason.items()}
    left_out |= {"invalid": summary.invalid, "repeats left out": summary.repeated}
    left_out["no recorded result, so before any rake"] = summary.without_result
    settings: dict[str, object] = {name: count for name, count in left_out.items() if count}
    if summary.unread_files:
        names = [Path(file).name for file in summary.unread_files]
        settings["not read"] = shorten(", ".join(names), _WIDTH_OF_NAMES)
    report.save(output, "Hand histories" if title == "-" else title, settings)
    return report


def export_decisions(histories: Histories, output: Output) -> int:
    """Write the Parquet table, and return how many rows it has."""
    from arena.histories.parquet_export import ParquetFile

    with ParquetFile(output) as table:
        for batch in histories.usable(rows_that_fit):
            table.write(batch.result)
    return table.rows
