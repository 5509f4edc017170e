"""Recognises the files that the arena has written, in any release, so that it may renew them."""

import hashlib
import json
import os
import re
import zipfile
from contextlib import suppress
from pathlib import Path

from arena._util.outputs import Kind
from arena._util.resources import cache_directory

ARCHIVE_HEADER = "header.json"  # not in `archive`, which imports NumPy
_SEARCHED_BYTES = 1 << 16


def marked(pattern: bytes) -> Kind:
    """Files whose start and end, joined, match this regular expression from the first byte."""

    def matches(path: Path) -> bool:
        with path.open("rb") as file:
            ends = file.read(_SEARCHED_BYTES)
            file.seek(max(len(ends), path.stat().st_size - _SEARCHED_BYTES))
            return bool(re.match(pattern, ends + file.read(), re.DOTALL))

    return matches


def archive_format(path: Path) -> str:
    """The "format" of a file from `write_archive`, or "" for any other file."""
    try:
        if not path.is_file():  # a pipe would never end
            return ""
        with zipfile.ZipFile(path) as archive:
            return str(json.loads(archive.read(ARCHIVE_HEADER))["format"])
    except Exception:  # whatever is wrong with it, it is not known to be ours
        return ""


def is_checkpoint(path: Path) -> bool:
    """Whether a run of any kind could resume from it."""
    return re.fullmatch(r"holdem-arena \w+ checkpoint", archive_format(path)) is not None


def archive_of(kind: str, *, without: str | None = None) -> Kind:
    """Files from `write_archive` with this "format", and without the array of that name."""

    def matches(path: Path) -> bool:
        if archive_format(path) != kind:
            return False
        with zipfile.ZipFile(path) as archive:
            return f"{without}.npy" not in archive.namelist()

    return matches


def note_saved_plot(path: Path, picture: bytes) -> None:
    """Keep a picture's checksum in the cache. Without one, replacing the picture takes --force."""
    with suppress(OSError):
        receipt = _receipt_of(path)
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.write_bytes(hashlib.sha256(picture).digest())


def is_saved_plot(path: Path) -> bool:
    """Whether the arena saved this very picture here, and nobody has changed it since."""
    try:
        checksum = _receipt_of(path).read_bytes()
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest() == checksum
    except OSError:
        return False


def _receipt_of(path: Path) -> Path:
    return cache_directory() / "plots" / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()


REPORT = marked(
    rb"\s*<!doctype html>.{0,2000}(<meta name=\"generator\" content=\"holdem-arena"
    rb"|img-src data:\">\n<link rel=\"icon\" href=\"data:,\">)"
)
RESULTS_JSON = marked(rb'\{\s*"version": \d+,\s*"arena": "')
RESULTS_MARKDOWN = marked(rb"# .*\n## Settings\n\n\| Setting \| Value \|\n")
_HAND_SUFFIXES = {".ohh", ".phh", ".phhs", ".parquet"}
_HANDS_AS_TEXT = marked(rb'\s*(\{\s*"ohh"|PokerStars )')
_PROGRESS = (is_checkpoint, marked(b"SQLite format 3\0.{52}hldm"))


def is_hand_history(path: Path) -> bool:
    return not _HAND_SUFFIXES.isdisjoint(path.suffixes) or _HANDS_AS_TEXT(path)


def is_arena_output(path: Path) -> bool:
    """Whether it looks like the hands, the results or the saved progress of a run."""
    with suppress(OSError):
        kinds = is_hand_history, RESULTS_JSON, RESULTS_MARKDOWN, REPORT, is_saved_plot, *_PROGRESS
        return any(is_kind(path) for is_kind in kinds)
    return False
