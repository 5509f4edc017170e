"""The file from which `compare --resume` goes on, and the steps that update an old one."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arena._util.archive import Archive, Arrays, open_archive, write_archive
from arena.errors import InputError
from arena.report.failures import FirstFailures
from arena.runs.compare.old_examples import upgrade_examples
from arena.runs.stretches import LONG
from arena.stats import tally
from arena.stats.sampling import ENOUGH_BIG_POTS

FORMAT, VERSION = "holdem-arena compare checkpoint", 2
NOT_RECORDED = "not recorded"


class Progress(NamedTuple):
    """All that has been counted, as the arrays of RunningTotals and of ReportCells."""

    totals: Arrays
    report: Arrays

    @property
    def games(self) -> int:
        return int(self.totals["at"][0])


@dataclass(frozen=True)
class Checkpoint:
    settings: dict[str, Any]
    agents: dict[str, dict[str, str]]  # each agent's fingerprint, by name and in order
    act_timeouts: list[tuple[int, float | str | None]]  # each from a game on
    progress: Progress
    # If the run's end cut a stretch short, the progress before it, from which a longer run goes on.
    before_last_stretch: Progress | None = None
    first_version: int = VERSION  # of the file, when the run began
    failures: FirstFailures = field(default_factory=FirstFailures)

    @property
    def finished(self) -> bool:
        return bool(self.progress.games == self.settings["num_games"])

    def save(self, path: Path) -> None:
        header = {"format": FORMAT, "version": VERSION, "finished": self.finished}
        header |= {"settings": self.settings, "agents": self.agents}
        header |= {"act_timeouts": self.act_timeouts, "first_version": self.first_version}
        header |= {"failures": self.failures.to_json()}
        parts = dict(zip(_PARTS, (*self.progress, *(self.before_last_stretch or ())), strict=False))
        arrays = {f"{part}.{name}": parts[part][name] for part in parts for name in parts[part]}
        write_archive(path, header, arrays, compress=True, quickly=True)


def changes_between(was: dict[str, Any], settings: dict[str, Any]) -> list[str]:
    """In words, how a run that would resume differs from the saved one. It may be longer."""
    changes = []
    for key in was | settings:
        longer = key == "num_games" and settings[key] > was[key]
        if was.get(key) != settings.get(key) and not longer:
            before, now = (_in_words(each.get(key)) for each in (was, settings))
            changes.append(f"--{key.replace('_', '-')} was {before}, and is now {now}")
    return changes


_PARTS = ("book", "insights", "earlier_book", "earlier_insights")  # how the arrays' names begin


def _in_words(value: object) -> object:
    return "not set" if value is None or isinstance(value, list) else value


def load_checkpoint(path: Path) -> Checkpoint:
    try:
        with open_archive(path, FORMAT, VERSION) as archive:
            saved = _read(archive)
            for version in range(archive.version, VERSION):
                saved = _UPGRADES[version](saved)
            saved.finished  # noqa: B018 (a damaged file fails here, where it is named as such)
            return saved
    except InputError as error:
        raise InputError(f"{error}; --force starts over") from None


def _read(archive: Archive) -> Checkpoint:
    parts: dict[str, dict[str, Any]] = {part: {} for part in _PARTS}
    for member in archive.names:
        part, name = member.split(".")
        parts[part][name] = archive.array(member)
    totals, report, *earlier = parts.values()
    header = archive.header
    timeouts = [(int(game), seconds) for game, seconds in header.get("act_timeouts", ())]
    before = Progress(*earlier) if earlier[0] else None
    first = int(header.get("first_version", archive.version))
    progress = Progress(totals, report)
    failures = FirstFailures.from_json(header.get("failures", {}))
    return Checkpoint(
        header["settings"], header["agents"], timeouts, progress, before, first, failures
    )


def _from_version_1(saved: Checkpoint) -> Checkpoint:
    """Version 1 had one way to deal and to cut stretches, and kept fewer figures."""
    deals = "lineup" if saved.settings["seatings"] is None else "rotation"
    old = saved.progress.totals
    counts = np.pad(old["counts"], ((0, 0), (0, tally.COLUMNS - old["counts"].shape[1])))
    # Its answers were at least its calls, its raises and the chances to enter that it did not fail.
    asked, errors = counts[:, tally.VPIP + 1], counts[:, tally.ERRORS]
    counts[:, tally.ANSWERS] = np.maximum(asked - errors, 0) + counts[:, tally.RAISES]
    counts[:, tally.ANSWERS] += counts[:, tally.CALLS]
    counts[:, tally.BIG_POTS] = ENOUGH_BIG_POTS if saved.progress.games else 0
    totals = {**old, "counts": counts, "sums": np.pad(old["sums"], ((0, 0), (0, 1), (0, 0)))}
    report = saved.progress.report and upgrade_examples(saved.progress.report, saved.settings)
    return replace(
        saved,
        settings=saved.settings | {"deals": deals, "aivat": False, "stretch": list(LONG.lengths)},
        act_timeouts=[(0, NOT_RECORDED)],
        progress=Progress(totals, report),
    )


# A new setting needs a new version, whose step says what the setting was in older files.
_UPGRADES = {1: _from_version_1}
