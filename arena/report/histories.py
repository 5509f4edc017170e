"""What reading hand histories has to say in a terminal."""

from collections.abc import Iterator

from arena.errors import InputError
from arena.ohh.reader import Census, Entry, entries
from arena.ohh.replay import Replay
from arena.report.console import as_text, note, progress

_PROBLEMS_IN_A_NOTE = 3


def valid_hands(files: list[str], census: Census) -> Iterator[tuple[Entry, Replay]]:
    """Replay every hand, showing progress. `census` accounts for those left out."""
    with progress("hands", None) as shown:
        for done, entry in enumerate(entries(files), 1):
            if played := census.replay(entry):
                yield entry, played
            shown.update(done)


def usable_hands(files: list[str], census: Census) -> Iterator[tuple[str, Replay]]:
    """The valid hands by game number, of which there must be some, then a note on the rest."""
    for entry, played in valid_hands(files, census):
        yield entry.game_number, played
    if census.valid < census.hands:
        note("\n".join(census_lines(census, _PROBLEMS_IN_A_NOTE)))
    if not census.valid:
        raise InputError("there is no valid no-limit hold'em hand to use")


def census_lines(census: Census, most_problems: int | None = None) -> Iterator[str]:
    problems = census.problems[:most_problems]
    yield from (as_text(str(problem)) for problem in problems)
    if census.invalid > len(problems):
        yield f"... and {census.invalid - len(problems):,} more invalid"
    yield (
        f"{census.hands:,} hand{'s' * (census.hands != 1)}: {census.valid:,} valid, "
        f"{census.invalid:,} invalid, {census.skipped:,} skipped"
    )
    for reason, count in census.skipped_by_reason.most_common():
        yield f"  {count:,} skipped for {reason}"
