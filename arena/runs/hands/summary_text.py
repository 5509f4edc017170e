"""What reading some hand histories came to, as text."""

from collections.abc import Iterator

from arena.display.console import as_text, counted
from arena.histories.summary import ReadSummary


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
    if summary.repeated:
        yield f"Left out {counted(summary.repeated, 'repeat')}: each hand counts once"
