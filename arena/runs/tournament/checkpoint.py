"""The file from which `tournament --resume` goes on."""

from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from arena._util.archive import Arrays, open_archive, write_archive
from arena.errors import InputError
from arena.report.failures import FirstFailures

FORMAT, VERSION = "holdem-arena tournament checkpoint", 1


class TournamentCheckpoint(NamedTuple):
    settings: dict[str, Any]
    agents: dict[str, dict[str, str]]  # each agent's fingerprint, by name and in order
    saves_hands: bool
    totals: Arrays  # of PrizeTotals
    sample: list[tuple[float, ...]]  # the first tournament's stacks after each hand
    failures: FirstFailures

    @property
    def tournaments(self) -> int:
        return int(self.totals["at"][0])

    def save(self, path: Path) -> None:
        header = {"format": FORMAT, "version": VERSION, "settings": self.settings}
        header |= {"agents": self.agents, "saves_hands": self.saves_hands}
        header |= {"failures": self.failures.to_json()}
        write_archive(path, header, {**self.totals, "sample": np.array(self.sample)})

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with open_archive(path, FORMAT, VERSION) as archive:
                header = archive.header
                totals = {name: archive.array(name) for name in ("rows", "at")}
                sample = [*map(tuple, archive.array("sample").tolist())]
                failures = FirstFailures.from_json(header.get("failures", {}))
                settings, agents = header["settings"], header["agents"]
                return cls(settings, agents, header["saves_hands"], totals, sample, failures)
        except InputError as error:
            raise InputError(f"{error}; --force starts over") from None
