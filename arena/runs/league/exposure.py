"""Refuses a league whose entries, although confined, could read a rival or the results."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from arena.agents.loading.field import SHIPPED
from arena.isolation.launch import WAYS_OUT, SandboxError, check_can_confine, refuse_if_shared
from arena.runs.league.entry_search import Entry


def check_exposure(entries: list[Entry], output_dir: Path | None) -> None:
    check_can_confine()
    if output_dir:
        refuse_if_shared(output_dir, "the results")
    private = [entry for entry in entries if entry.path and not _is_shipped(entry.path)]
    if len({entry.path for entry in private}) > 1:  # alone, it has nobody to hide from
        for entry in private:
            for place in entry.places:
                refuse_if_shared(place, f"the entry {entry.name}")
    _refuse_hard_links(private, output_dir)


def _is_shipped(path: Path) -> bool:
    examples = SHIPPED.parent.resolve()
    folders = [examples / name for name in ("bots", "configs", "ppo", "remote")]
    path = path.resolve()
    return path in folders or (path.is_file() and path.parent in (examples, *folders))


def _refuse_hard_links(entries: list[Entry], output_dir: Path | None) -> None:
    """Neither name of such a file is the original, so no entry can be blamed."""
    places = [(entry.path, place) for entry in entries for place in entry.places]
    if output_dir:
        places.append((output_dir, output_dir.resolve()))
    first_seen: dict[tuple[int, int], tuple[Path | None, Path]] = {}
    for owner, place in places:
        for inode, file in _hard_links_in(place):
            first_owner, first = first_seen.setdefault(inode, (owner, file))
            if owner != first_owner and file != first:
                raise SandboxError(
                    f"{file} and {first} are one file (a hard link), so an entry could read what "
                    f"is not its own. Remove one, or replace it by a copy. Otherwise {WAYS_OUT}"
                )


def _hard_links_in(place: Path) -> Iterator[tuple[tuple[int, int], Path]]:
    """Each file that has several names, after its device and inode."""
    for path in place.rglob("*") if place.is_dir() else [place]:
        with suppress(OSError):
            status = path.lstat()
            if status.st_nlink > 1 and status.st_size and path.is_file():
                yield (status.st_dev, status.st_ino), path
