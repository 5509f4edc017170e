"""A league's memory between runs: a SQLite file of JSON and numbers, which a kill cannot tear."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from arena._util.output_kinds import marked
from arena.errors import InputError, RunError
from arena.runs.league.totals import MatchRecord
from arena.stats import tally

VERSION = 1
_MARK = b"hldm"
IS_LEAGUE = marked(b"SQLite format 3\0.{52}" + _MARK)
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {int.from_bytes(_MARK)};
PRAGMA user_version = {VERSION};
CREATE TABLE kept (kind TEXT, key TEXT, value TEXT, PRIMARY KEY (kind, key));
COMMIT;
"""


class LeagueStore:
    """Without a path it is kept in memory."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        if path:
            path.touch(0o600)  # it holds the seed
        with self._explained():
            self._database = sqlite3.connect(path or ":memory:", isolation_level=None)
            [version] = self._database.execute("PRAGMA user_version").fetchone()
            if not version:
                self._database.executescript(_SCHEMA)
        if version > VERSION:
            raise InputError(f"{path}: a league of version {version}; this release reads {VERSION}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise RunError(f"cannot use {self._path}: {error}") from None
        except (sqlite3.DatabaseError, ValueError, TypeError) as error:
            raise InputError(f"{self._path}: damaged ({error}); move it to start over") from None

    def get(self, kind: str, key: str = "") -> Any:
        with self._explained():
            query = "SELECT value FROM kept WHERE kind = ? AND key = ?"
            row = self._database.execute(query, (kind, key)).fetchone()
            return row and json.loads(row[0])

    def all(self, kind: str) -> list[Any]:
        """In the order in which their keys were first put."""
        with self._explained():
            query = "SELECT value FROM kept WHERE kind = ? ORDER BY rowid"
            return [json.loads(value) for [value] in self._database.execute(query, (kind,))]

    def put(self, kind: str, values: Mapping[str, Any]) -> None:
        rows = [
            (kind, key, json.dumps(each, separators=(",", ":"))) for key, each in values.items()
        ]
        with self._explained(), self._database:
            self._database.execute("BEGIN")
            self._database.executemany(
                "INSERT INTO kept VALUES (?, ?, ?) "
                "ON CONFLICT (kind, key) DO UPDATE SET value = excluded.value",
                rows,
            )

    def match(self, key: str) -> MatchRecord | None:
        if (saved := self.get("match", key)) is None:
            return None
        with self._explained():
            record = MatchRecord(**{name: np.array(rows, float) for name, rows in saved.items()})
            added = (0, tally.COLUMNS - record.counts.shape[1])  # by a later release
            return record._replace(counts=np.pad(record.counts, ((0, 0), added)))

    def put_match(self, key: str, record: MatchRecord) -> None:
        self.put("match", {key: {name: each.tolist() for name, each in record._asdict().items()}})

    def close(self) -> None:
        self._database.close()
