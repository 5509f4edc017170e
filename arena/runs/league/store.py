"""A league's memory between runs: a SQLite file of JSON and numbers, which a kill cannot tear."""

import json
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from arena._util.files import write_atomically
from arena.display.console import counted, note
from arena.errors import InputError, RunError
from arena.runs.league import store_file
from arena.runs.league.store_file import DAMAGE, FORMAT_ROW, INSERT, VERSION, Row
from arena.runs.league.store_file import IS_LEAGUE as IS_LEAGUE
from arena.runs.league.totals import MatchRecord
from arena.stats import tally

_SPARE = "spare "  # begins the kind of a row's second copy


class LeagueStore:
    """Opening it drops any row that is damaged. Without a path it is kept in memory."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        with self._explained():
            if path:
                _prepare(path)
            self._database = store_file.connect(str(path or ":memory:"))
            if not path:
                self._database.deserialize(store_file.file_of([]))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (*DAMAGE, OSError) as error:
            raise RunError(f"cannot use {self._path}: {error}") from None

    def _values(self, condition: str, *arguments: str) -> list[Any]:
        with self._explained():
            query = f"SELECT * FROM kept WHERE {condition} ORDER BY rowid"
            rows = [Row(*row) for row in self._database.execute(query, arguments)]
        return [json.loads(row.value) for row in rows if row.is_intact]

    def get(self, kind: str, key: str = "") -> Any:
        values = self._values("kind = ? AND key = ?", kind, key)
        return values[0] if values else None

    def all(self, kind: str) -> list[Any]:
        """In the order in which their keys were first put."""
        return self._values("kind = ?", kind)

    def put(self, kind: str, values: Mapping[str, Any]) -> None:
        rows = [_row(kind, key, value) for key, value in values.items()]
        rows = _with_spares(rows)
        with self._explained(), self._database:
            self._database.execute("BEGIN")
            self._database.executemany(INSERT, rows)

    def match(self, key: str) -> MatchRecord | None:
        saved = self.get("match", key)
        return None if saved is None else _record_of(saved)

    def put_match(self, key: str, record: MatchRecord) -> None:
        arrays = {name: each.tolist() for name, each in record._asdict().items()}
        # Every match depends on the seed, so each has a spare copy of it.
        self.put("match", {key: arrays | {"seed": self.get("seed")}})

    def close(self) -> None:
        self._database.close()


def _row(kind: str, key: str, value: object) -> Row:
    return Row.of(kind, key, json.dumps(value, separators=(",", ":")))


def _record_of(saved: dict[str, Any]) -> MatchRecord:
    record = MatchRecord(*(np.array(saved[name], float) for name in MatchRecord._fields))
    added = (0, tally.COLUMNS - record.counts.shape[1])  # by a later release
    return record._replace(counts=np.pad(record.counts, ((0, 0), added)))


def _prepare(path: Path) -> None:
    """Make the file a sound store of today's version, with all that can be kept of it."""
    path.touch(0o600)  # it holds the seed
    with closing(store_file.connect(str(path))) as database:
        if store_file.is_sound(database):  # this also undoes a write that a kill cut short
            return
    content = path.read_bytes()
    version = store_file.version_of(content)
    found = store_file.readable_rows(content) if content else []
    rows = [row for row in found if row.is_intact]
    if version > VERSION and FORMAT_ROW not in rows:
        raise InputError(f"{path}: a league of version {version}; this release reads {VERSION}")
    is_old = version < VERSION and not rows
    if is_old:
        rows = _from_version_1(found)
    if content and not (is_old and len(rows) == len(found)):
        _keep_damaged(path, content, rows)
    write_atomically(path, store_file.file_of(_with_spares(_with_seed(_restored(rows)))))


def _keep_damaged(path: Path, content: bytes, intact: list[Row]) -> None:
    copy = path.with_name(f"{path.name}.damaged")
    copy.touch(0o600)
    write_atomically(copy, content)
    matches = sum(row.kind == "match" for row in intact)
    note(
        f"{path} was damaged. It keeps the results of {counted(matches, 'line-up')}, and what is "
        f"missing is played again. The damaged file is now {copy.name}."
    )


def _with_spares(rows: list[Row]) -> list[Row]:
    """A match can be played again. All else is small, and is saved twice."""
    spares = [Row.of(_SPARE + row.kind, row.key, row.value) for row in rows if row.kind != "match"]
    return rows + spares


def _restored(rows: list[Row]) -> list[Row]:
    """Each row once, from whichever of its copies is left."""
    originals = (Row.of(row.kind.removeprefix(_SPARE), row.key, row.value) for row in rows)
    return list(dict.fromkeys(originals))


def _with_seed(rows: list[Row]) -> list[Row]:
    """If the page with the seed is lost, the last match has the seed."""
    matches = [row for row in rows if row.kind == "match"]
    if not matches or any(row.kind == "seed" for row in rows):
        return rows
    return [*rows, _row("seed", "", json.loads(matches[-1].value)["seed"])]


def _from_version_1(rows: list[Row]) -> list[Row]:
    """Its rows had no checksums, so all that is well formed is trusted from here on."""
    values = {}
    for row in rows:
        with suppress(ValueError, TypeError, KeyError, IndexError):
            value = json.loads(row.value)
            if row.kind == "match":
                _record_of(value)
            if row.is_text:
                values[row.kind, row.key] = value
    seed = {"seed": values.get(("seed", ""))}
    return [
        _row(kind, key, value | seed if kind == "match" else value)
        for (kind, key), value in values.items()
    ]
