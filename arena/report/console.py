"""Terminal output that every command shares: results to stdout, everything else to stderr."""

import sys
import time
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import orjson
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

PLAIN_LINE_SECONDS = 5
_BIDI_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def as_text(text: str, keep: str = "") -> str:
    """Spell out the characters that a terminal would obey, except those in `keep`."""
    return "".join(
        char.encode("unicode_escape").decode()
        if char not in keep
        and (
            unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")
            or unicodedata.bidirectional(char) in _BIDI_CONTROLS
        )
        else char
        for char in text
    )


def console(*, stderr: bool = False) -> Console:
    """A console that reads no markup or emoji codes in strings, so names stay as written."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def note(message: str) -> None:
    # In one write, so that a bot's prints cannot land before the line's end.
    print(as_text(f"{message}\n", keep="\n"), end="", file=sys.stderr, flush=True)


def print_json(result: Any) -> None:
    options = orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
    sys.stdout.flush()
    sys.stdout.buffer.write(orjson.dumps(result, option=options))
    sys.stdout.buffer.flush()


class Progress:
    """Work done, its rate and the time left."""

    def __init__(self, unit: str, total: int | None, done: int) -> None:
        self.unit, self.total, self.done, self.detail = unit, total, done, ""
        self.above: Callable[[], RenderableType] | None = None  # shown over the bar in a terminal
        self._first, self._started = done, time.monotonic()
        self._next_line: float | None = self._started + PLAIN_LINE_SECONDS

    def update(self, done: int, detail: str = "") -> None:
        self.done, self.detail = done, detail
        if self._next_line is not None and time.monotonic() >= self._next_line:
            waited = time.monotonic() - self._started
            self._next_line = time.monotonic() + min(max(PLAIN_LINE_SECONDS, waited / 4), 300)
            note(self._line())

    def _line(self) -> str:
        rate = (self.done - self._first) / max(time.monotonic() - self._started, 1e-9)
        parts = [f"{self.done:,}{f' of {self.total:,}' if self.total else ''} {self.unit}"]
        parts.append(f"{rate:,.0f} a second" if rate >= 10 else f"{rate:.1f} a second")
        if self.total and rate:
            left = min(max(self.total - self.done, 0) / rate, 1e10)
            parts.append(f"{timedelta(seconds=round(left))} left")
        return ", ".join([*parts, self.detail] if self.detail else parts)

    def __rich__(self) -> RenderableType:
        above = [self.above()] if self.above else []
        bar = ProgressBar(self.total, self.done, width=60)
        return Group(*above, bar, Text(), Text(as_text(self._line())))


@contextmanager
def progress(unit: str, total: int | None, done: int = 0) -> Iterator[Progress]:
    """Show progress on stderr: live in a terminal, and as a plain line now and then if piped."""
    shown = Progress(unit, total, done)
    if not sys.stderr.isatty():
        yield shown
        return
    shown._next_line = None
    screen = console(stderr=True)
    with Live(shown, console=screen, transient=True, refresh_per_second=4, redirect_stdout=False):
        yield shown
