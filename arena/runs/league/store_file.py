"""The rows of league.sqlite, and what can be saved from a file that is damaged."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from typing import NamedTuple, Self

from arena._util.output_kinds import marked

VERSION = 2  # version 1 had no checksums
PAGE_BYTES = 4096
_MARK = b"hldm"
_MARK_AT, _VERSION_AT = 68, 60  # in SQLite's header
_PAGE_COUNT = slice(28, 32)
_TABLE_LEAF = 13  # the first byte of a page that holds rows
# Either sign will do, so that a store with a damaged header is still known.
IS_LEAGUE = marked(
    rb".{%d}%s|SQLite format 3\0.{0,%d}CREATE TABLE kept \(kind TEXT, key TEXT, value TEXT"
    % (_MARK_AT, _MARK, PAGE_BYTES)
)
_SCHEMA = f"""
PRAGMA page_size = {PAGE_BYTES};
PRAGMA application_id = {int.from_bytes(_MARK)};
PRAGMA user_version = {VERSION};
CREATE TABLE kept (kind TEXT, key TEXT, value TEXT, checksum TEXT, PRIMARY KEY (kind, key));
"""
INSERT = (
    "INSERT INTO kept VALUES (?, ?, ?, ?) ON CONFLICT (kind, key) "
    "DO UPDATE SET value = excluded.value, checksum = excluded.checksum"
)
# SQLite's message about a damaged file may itself not be text.
DAMAGE = (sqlite3.DatabaseError, UnicodeDecodeError, MemoryError)


class Row(NamedTuple):
    kind: str
    key: str
    value: str  # JSON
    checksum: str | None

    @classmethod
    def of(cls, kind: str, key: str, value: str) -> Self:
        text = "\0".join([kind, key, value])
        return cls(kind, key, value, hashlib.blake2b(text.encode(), digest_size=8).hexdigest())

    @property
    def is_text(self) -> bool:
        return all(isinstance(part, str) for part in (self.kind, self.key, self.value))

    @property
    def is_intact(self) -> bool:
        return self.is_text and self == Row.of(self.kind, self.key, self.value)


# Tells a damaged version number from that of a later release, which would change this row.
FORMAT_ROW = Row.of("format", "", str(VERSION))


def connect(name: str) -> sqlite3.Connection:
    database = sqlite3.connect(name, isolation_level=None)
    database.text_factory = lambda data: data.decode(errors="replace")
    return database


def file_of(rows: Iterable[Row]) -> bytes:
    """The content of a new store with these rows."""
    with closing(connect(":memory:")) as database:
        database.executescript(_SCHEMA)
        database.executemany(INSERT, [FORMAT_ROW, *rows])
        return database.serialize()


def version_of(content: bytes) -> int:
    return int.from_bytes(content[_VERSION_AT : _VERSION_AT + 4])


def is_sound(database: sqlite3.Connection) -> bool:
    """Whether it has today's layout, and neither its structure nor any row is damaged."""
    with closing(connect(":memory:")) as model, suppress(*DAMAGE):
        model.executescript(_SCHEMA)
        questions = ("SELECT * FROM sqlite_master", "PRAGMA user_version", "PRAGMA integrity_check")
        for question in (*questions, "PRAGMA application_id"):
            if database.execute(question).fetchall() != model.execute(question).fetchall():
                return False
        database.execute(INSERT, FORMAT_ROW)  # a damaged header can forbid writing
        return all(Row(*row).is_intact for row in database.execute("SELECT * FROM kept"))
    return False


def readable_rows(content: bytes) -> list[Row]:
    """Every row that can still be read, intact or not, in the order in which they were added.

    The first page has only the header and the schema, so a new one takes its place. Each page
    of rows is then read as a table of its own, since the pages that lead to it may be damaged.
    """
    pages = len(content) // PAGE_BYTES
    mended = bytearray(file_of([])[:PAGE_BYTES] + content[PAGE_BYTES : pages * PAGE_BYTES])
    mended[_PAGE_COUNT] = pages.to_bytes(4)
    leaves = [page for page in range(1, pages) if mended[page * PAGE_BYTES] == _TABLE_LEAF]
    with closing(connect(":memory:")) as database:
        database.deserialize(mended)
        # SQLite counts pages from 1.
        numbered = [each for page in leaves for each in _rows_on_page(database, page + 1)]
    return [row for _, row in sorted(numbered, key=lambda each: each[0])]


def _rows_on_page(database: sqlite3.Connection, page: int) -> Iterator[tuple[int, Row]]:
    database.execute("PRAGMA writable_schema = ON")
    database.execute("UPDATE sqlite_master SET rootpage = ? WHERE name = 'kept'", [page])
    database.execute("PRAGMA writable_schema = RESET")
    numbers: list[int] = []
    with suppress(*DAMAGE):
        numbers.extend(
            number for [number] in database.execute("SELECT rowid FROM kept NOT INDEXED")
        )
    for number in numbers:  # one by one, so that a damaged row does not hide the next
        with suppress(*DAMAGE):
            for row in database.execute("SELECT * FROM kept WHERE rowid = ?", [number]):
                yield number, Row(*row)
