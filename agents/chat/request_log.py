"""A run's requests and their answers, in a SQLite file that all of its workers share.

A request is counted before it is sent, and its answer is saved before it is played. So a kill loses
only the answers that were on their way, and the cap holds over all workers and after a resume.
"""

import json
import math
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from arena.errors import RunError
from arena.stats.usage import Usage

APPLICATION_ID = 0x48414348  # "HACH", which marks the file as this log
VERSION = 1
_LOCK_SECONDS = 60
_LONGEST_FLIGHT = 600.0  # seconds after which a request without a time-out counts as lost

_SCHEMA = f"""
BEGIN;
CREATE TABLE requests (
    agent TEXT NOT NULL,
    is_capped INTEGER NOT NULL,
    in_flight_until REAL,
    input_tokens INTEGER NOT NULL DEFAULT 0,
    output_tokens INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX in_flight ON requests (in_flight_until);
CREATE TABLE outcomes (key TEXT PRIMARY KEY, agent TEXT NOT NULL, outcome TEXT NOT NULL);
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""


@dataclass(frozen=True)
class Outcome:
    """A model's answer, or why there was none."""

    text: str = ""
    thinking: str = ""
    is_cut_off: bool = False
    input_tokens: int = 0
    output_tokens: int = 0
    failure: str = ""
    timed_out_after: float | None = None

    def could_succeed_within(self, timeout: float | None) -> bool:
        """Whether it failed for a shorter time-out than this one."""
        return self.timed_out_after is not None and self.timed_out_after < (timeout or math.inf)


class RequestLog:
    """It holds only a path, so it can be sent to a worker."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=_LOCK_SECONDS)) as database, database:
                # A kill cannot tear the file, and to wait for the disk would hold up every table.
                database.execute("PRAGMA synchronous = OFF")
                yield database
        except (sqlite3.Error, ValueError, TypeError) as error:
            raise RunError(
                f"cannot use the saved answers in {self.path}: {error}. Without that file, a "
                "resume asks again in the hands since the checkpoint, and counts from 0"
            ) from None

    def open(self) -> None:
        """Make the file if it is missing or empty. What was in flight in it is lost."""
        with self._transaction() as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise ValueError(f"it has version {version}, and this release reads {VERSION}")
            if not version:
                database.executescript(_SCHEMA)
            database.execute("UPDATE requests SET in_flight_until = NULL WHERE in_flight_until")

    def outcome(self, key: str) -> Outcome | None:
        with self._transaction() as database:
            row = database.execute("SELECT outcome FROM outcomes WHERE key = ?", [key]).fetchone()
            return Outcome(**json.loads(row[0])) if row else None

    def has_answer_of(self, agent: str) -> bool:
        query = "SELECT 1 FROM outcomes WHERE agent = ? AND json_extract(outcome, '$.failure') = ''"
        with self._transaction() as database:
            return database.execute(query, [agent]).fetchone() is not None

    def has_requests_in_flight(self) -> bool:
        query = "SELECT 1 FROM requests WHERE in_flight_until > ?"
        with self._transaction() as database:
            return database.execute(query, [time.time()]).fetchone() is not None

    def start(self, agent: str, limits: "RunLimits") -> int | None:
        """Count a request, and return its row. None if the cap has been reached."""
        with self._transaction() as database:
            database.execute("BEGIN IMMEDIATE")
            if limits.max_requests is not None:
                (made,) = database.execute("SELECT total(is_capped) FROM requests").fetchone()
                if made >= limits.max_requests:
                    return None
            until = time.time() + (limits.timeout or _LONGEST_FLIGHT)
            insert = "INSERT INTO requests (agent, is_capped, in_flight_until) VALUES (?, ?, ?)"
            return database.execute(insert, [agent, not limits.is_strangers, until]).lastrowid

    def end_without_answer(self, row: int, may_be_billed: bool) -> None:
        with self._transaction() as database:
            if may_be_billed:
                database.execute(
                    "UPDATE requests SET in_flight_until = NULL WHERE rowid = ?", [row]
                )
            else:
                database.execute("DELETE FROM requests WHERE rowid = ?", [row])

    def keep(self, key: str, agent: str, outcome: Outcome, row: int | None) -> None:
        """`row` is None for a request that the server refused, which does not count."""
        with self._transaction() as database:
            saved = [key, agent, json.dumps(asdict(outcome))]
            database.execute("INSERT OR REPLACE INTO outcomes VALUES (?, ?, ?)", saved)
            database.execute(
                "UPDATE requests SET in_flight_until = NULL, input_tokens = ?, output_tokens = ? "
                "WHERE rowid = ?",
                [outcome.input_tokens, outcome.output_tokens, row],
            )

    def usage(self) -> dict[str, Usage]:
        query = (
            "SELECT agent, count(*), sum(input_tokens), sum(output_tokens) FROM requests "
            "GROUP BY agent ORDER BY agent"
        )
        with self._transaction() as database:
            return {agent: Usage(*counts) for agent, *counts in database.execute(query)}


@dataclass
class RunLimits:
    """What a run asks of a chat model. Outside a run, nothing is saved or capped."""

    log: RequestLog | None = None
    max_requests: int | None = None
    timeout: float | None = None  # for one request; without it, the decision's own applies
    is_strangers: bool = False  # a league entry's own server, which may not keep the league waiting

    def clear(self) -> None:
        vars(self).update(vars(RunLimits()))


def is_request_log(path: Path) -> bool:
    """By SQLite's header, which has the application's id at byte 68."""
    with path.open("rb") as file:
        header = file.read(72)
    return header.startswith(b"SQLite format 3\0") and int.from_bytes(header[68:]) == APPLICATION_ID
