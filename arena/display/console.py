"""Terminal output that every command shares: results to stdout, everything else to stderr."""

import sys
import time
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from pathlib import Path
from typing import Any

from rich.console import Console, Group, RenderableType
from rich.progress_bar import ProgressBar
from rich.text import Text

from arena.display.live import REFRESH_SECONDS, live_display

PLAIN_LINE_SECONDS = 5
_BIDI_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def as_text(text: str, keep: str = "") -> str:
    """Spell out the characters that a terminal would obey, except those in `keep`."""
    return "".join(
        char.encode("unicode_escape").decode() if _is_control(char) and char not in keep else char
        for char in text
    )


def _is_control(char: str) -> bool:
    return (
        unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")
        or unicodedata.bidirectional(char) in _BIDI_CONTROLS
    )


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def console() -> Console:
    """A console that reads no markup or emoji codes in strings, so names stay as written."""
    return Console(markup=False, emoji=False, highlight=False)


def note(message: str) -> None:
    # In one write, so that a bot's prints cannot land before the line's end.
    print(as_text(f"{message}\n", keep="\n"), end="", file=sys.stderr, flush=True)


def note_saved_report(path: Path) -> None:
    sys.stdout.flush()  # to keep the order where both streams go to one file
    note(f"Saved the report as {path}")


def print_json(result: Any) -> None:
    from arena._util.json_bytes import indented_json  # a run that prints text need not load it

    sys.stdout.flush()
    sys.stdout.buffer.write(indented_json(result) + b"\n")
    sys.stdout.buffer.flush()


class Progress:
    """Work done, its rate and the time left."""

    def __init__(self, unit: str, total: int | None, done: int, live: bool) -> None:
        self.unit, self.total, self.done, self.detail = unit, total, done, ""
        self.above: Callable[[], RenderableType] = Group  # shown over the bar in a terminal
        self._above: RenderableType = Group()  # built here, as the display has its own thread
        self._live, self._first, self._started = live, done, time.monotonic()
        self._due = self._started + (0 if live else PLAIN_LINE_SECONDS)

    def restart(self, unit: str, total: int | None) -> None:
        """Go on to another stage of the work, whose rate is its own."""
        self.unit, self.total, self.done, self.detail = unit, total, 0, ""
        self._first, self._started = 0, time.monotonic()

    def update(self, done: int, detail: str = "") -> None:
        self.done, self.detail = done, detail
        if (now := time.monotonic()) < self._due:
            return
        if self._live:
            self._due, self._above = now + REFRESH_SECONDS, self.above()
        else:
            self._due = now + min(max(PLAIN_LINE_SECONDS, (now - self._started) / 4), 300)
            note(self._line())

    def _line(self) -> str:
        rate = (self.done - self._first) / max(time.monotonic() - self._started, 1e-9)
        count = f"{self.done:,} of {self.total:,}" if self.total else f"{self.done:,}"
        parts = [f"{count} {self.unit}"]
        parts.append(f"{rate:,.0f} a second" if rate >= 10 else f"{rate:.1f} a second")
        if self.total and rate:
            left = min(max(self.total - self.done, 0) / rate, 1e10)
            parts.append(f"{timedelta(seconds=round(left))} left")
        return ", ".join([*parts, self.detail] if self.detail else parts)

    def __rich__(self) -> RenderableType:
        bar = ProgressBar(self.total, self.done, width=60)
        return Group(self._above, bar, Text(), Text(as_text(self._line())))


@contextmanager
def progress(
    unit: str, total: int | None, done: int = 0, *, plain: bool = False
) -> Iterator[Progress]:
    """Show progress on stderr: live in a terminal, and otherwise as a plain line now and then."""
    live = sys.stderr.isatty() and not plain
    shown = Progress(unit, total, done, live)
    with live_display(shown) if live else nullcontext():
        yield shown
