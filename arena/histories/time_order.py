"""Puts hands in the order in which they were played, in constant memory."""

import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain

from arena.errors import RunError
from arena.histories.hand_info import NO_DATE
from arena.histories.reader import Entry
from arena.histories.source import Piece


@dataclass
class _File:
    first: Entry
    first_date: str
    last_date: str


def in_time_order(entries: Iterable[Entry]) -> Iterator[Entry]:
    """The hands without a time as they come, and then the others from the earliest.

    Hands of the same second keep their file's order, or its reverse if it lists the newest first.
    """
    remaining = iter(entries)
    for entry in remaining:
        if _date_of(entry):
            try:
                yield from _sorted(chain([entry], remaining))
            except (OSError, sqlite3.Error) as error:
                where = tempfile.gettempdir()
                raise RunError(f"cannot sort the hands by time in {where}: {error}") from None
            return
        yield entry


def _date_of(entry: Entry) -> str:
    date = entry.date
    return "" if date == NO_DATE else date


def _sorted(entries: Iterator[Entry]) -> Iterator[Entry]:
    """The texts wait in a temporary file, and a temporary database sorts their places in it."""
    files: list[_File] = []
    # Python may resume or close this generator on another thread.
    connection = sqlite3.connect("", check_same_thread=False)
    with tempfile.TemporaryFile() as texts, closing(connection) as places:
        places.execute("CREATE TABLE hands (date, file, start, size, offset, line)")
        places.execute("CREATE TABLE files (file INTEGER PRIMARY KEY, direction)")
        start = 0
        for entry in entries:
            date, piece = _date_of(entry), entry.piece
            if not date:
                yield entry
                continue
            if not files or files[-1].first.file != entry.file:
                files.append(_File(entry._replace(piece=piece._replace(text=b"")), date, date))
            files[-1].last_date = date
            row = (date, len(files) - 1, start, len(piece.text), piece.offset, piece.line)
            places.execute("INSERT INTO hands VALUES (?, ?, ?, ?, ?, ?)", row)
            start += texts.write(piece.text)
        for number, file in enumerate(files):
            direction = -1 if file.last_date < file.first_date else 1
            places.execute("INSERT INTO files VALUES (?, ?)", (number, direction))
        for number, start, size, offset, line in places.execute(
            "SELECT file, start, size, offset, line FROM hands JOIN files USING (file)"
            " ORDER BY date, file, start * direction"
        ):
            texts.seek(start)
            first = files[number].first
            yield Entry(
                first.file, first.format, Piece(texts.read(size), offset, line), first.stakes
            )
