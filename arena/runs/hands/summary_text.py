"""What reading some hand histories came to, as text."""

from collections.abc import Iterator
from itertools import islice

from arena.display.console import as_text, counted
from arena.histories.summary import ReadSummary

_MOST_FILES = 20


def summary_lines(summary: ReadSummary, most_problems: int | None = None) -> Iterator[str]:
    problems = summary.problems[:most_problems]
    yield from (as_text(str(problem)) for problem in problems)
    if summary.invalid > len(problems):
        yield f"... and {summary.invalid - len(problems):,} more invalid"
    yield (
        f"{counted(summary.hands, 'hand')}: {summary.valid:,} valid, "
        f"{summary.invalid:,} invalid, {summary.skipped:,} skipped"
    )
    for reason, count in summary.skipped_by_reason.most_common():
        yield f"  {count:,} skipped for {reason}"
    yield from note_lines(summary)


def note_lines(summary: ReadSummary) -> Iterator[str]:
    """What the counts of valid, invalid and skipped hands do not say."""
    for file, unread in islice(summary.unread_files.items(), _MOST_FILES):
        yield as_text(
            f"Not read: {counted(unread.hands, 'hand')} in {file}, from line {unread.line}"
        )
    if len(summary.unread_files) > _MOST_FILES:
        yield f"... and hands in {counted(len(summary.unread_files) - _MOST_FILES, 'more file')}"
    if summary.passed_over:
        names = ", ".join(summary.passed_over[:_MOST_FILES])
        more = len(summary.passed_over) - _MOST_FILES
        yield as_text(f"Not read: {names}" + (f" and {more:,} more" if more > 0 else ""))
    if summary.without_result:
        hands = counted(summary.without_result, "hand")
        yield f"No result is recorded in {hands}: the profits there are before any rake"
    if summary.repeated:
        yield f"Left out {counted(summary.repeated, 'repeat')}: each hand counts once"
