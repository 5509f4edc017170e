"""The file from which `--resume` goes on, for every kind of run that has one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import NDArray

from arena._util.archive import Arrays, open_archive, write_archive
from arena._util.options import flag_for
from arena.errors import InputError
from arena.report.failures import FirstFailures
from arena.solvers import generation

NOT_RECORDED = "not recorded"  # the time-out of a run that began before they were kept

Upgrade: TypeAlias = Callable[[dict[str, Any], dict[str, NDArray[Any]]], None]
"""Brings the header and the arrays of an earlier release's file up to date, in place."""


class CheckpointFormat(NamedTuple):
    name: str
    version: int
    upgrade: Upgrade | None = None


@dataclass(frozen=True, kw_only=True)
class Checkpoint:
    settings: dict[str, Any]
    agents: dict[str, dict[str, str]]  # each agent's fingerprint, by name and in order
    done: int  # in the run's own unit, such as games
    finished: bool
    act_timeouts: list[tuple[int, float | str | None]]  # each from so much `done` on
    failures: FirstFailures
    state: dict[str, Any]  # whatever else the run keeps as JSON
    arrays: Arrays

    def save(self, path: Path, format: CheckpointFormat) -> None:
        header = {
            **self.state,
            "format": format.name,
            "version": format.version,
            "finished": self.finished,
            "done": self.done,
            "settings": self.settings,
            "agents": self.agents,
            "act_timeouts": self.act_timeouts,
            "failures": self.failures.to_json(),
        }
        write_archive(path, header, self.arrays, compress=True, quickly=True)


def load_checkpoint(path: Path, format: CheckpointFormat) -> Checkpoint:
    try:
        with open_archive(path, format.name, format.version) as archive:
            header = archive.header
            arrays = {name: archive.array(name) for name in archive.names}
            if format.upgrade:
                format.upgrade(header, arrays)
            return Checkpoint(
                settings={generation.SAVED_AS: generation.FIRST, **header.pop("settings")},
                agents=dict(header.pop("agents")),
                done=int(header.pop("done")),
                finished=bool(header.pop("finished")),
                act_timeouts=[(int(done), seconds) for done, seconds in header.pop("act_timeouts")],
                failures=FirstFailures.from_json(header.pop("failures", {})),
                state=header,
                arrays=arrays,
            )
    except InputError as error:
        raise InputError(f"{error}; --force starts over") from None


def named_under(prefix: str, arrays: Arrays) -> dict[str, NDArray[Any]]:
    """The arrays of one part of a run, named so that a checkpoint can hold several parts."""
    return {f"{prefix}{name}": array for name, array in arrays.items()}


def found_under(prefix: str, arrays: Arrays) -> dict[str, NDArray[Any]]:
    """The inverse of `named_under`."""
    return {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}


def changed_settings(
    before: Mapping[str, Any], now: Mapping[str, Any], may_grow: str | None
) -> list[str]:
    """In words, how a run that would resume differs from the saved one."""
    changes = []
    for key in {**before, **now}:
        old, new = before.get(key), now.get(key)
        if old == new or (key == may_grow and now[key] > before[key]):
            continue
        if isinstance(old, list) and isinstance(new, list):
            changes.append(f"the {key} have changed")
        else:
            changes.append(f"{flag_for(key)} was {_in_words(old)}, and is now {_in_words(new)}")
    return changes


def _in_words(value: object) -> object:
    return "not set" if value is None or isinstance(value, list) else value
