"""A display at the foot of a terminal, which makes way for whatever bots print."""

import os
import select
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from rich.console import Console, RenderableType
from rich.live import Live

REFRESH_SECONDS = 0.25
_PIPE_BYTES = 1 << 20  # one read empties the pipe


@contextmanager
def live_display(shown: RenderableType) -> Iterator[None]:
    """Keep `shown` up to date on stderr, and erase it at the end.

    Meanwhile stderr is a pipe, which workers inherit: the display has to be erased before anything
    else is written, or it would draw over that.
    """
    sys.stderr.flush()
    reader, writer = os.pipe()
    over = threading.Event()
    with os.fdopen(os.dup(2), "w", encoding=sys.stderr.encoding, errors="replace") as terminal:
        relay = threading.Thread(target=_relay, args=(reader, terminal, shown, over), daemon=True)
        relay.start()
        try:
            os.dup2(writer, 2)
            yield
        finally:
            os.dup2(terminal.fileno(), 2)
            over.set()  # a bot's stray child could keep the pipe from ever ending
            os.close(writer)
            relay.join()


def _relay(reader: int, terminal: TextIO, shown: RenderableType, over: threading.Event) -> None:
    screen = Console(file=terminal)
    live = _new_live(shown, screen)
    last, drawn_at = b"\n", time.monotonic()
    with os.fdopen(reader, "rb", buffering=0) as pipe:
        while True:
            ending = over.is_set()
            if select.select([pipe], [], [], 0 if ending else REFRESH_SECONDS)[0]:
                if live.is_started:
                    live.stop()
                    live = _new_live(shown, screen)  # the old one would erase its old height again
                last = pipe.read(_PIPE_BYTES) or b""
                terminal.buffer.write(last)
                terminal.flush()
            if ending:
                return live.stop()
            if last.endswith(b"\n") and time.monotonic() >= drawn_at + REFRESH_SECONDS:
                live.start()
                live.refresh()
                drawn_at = time.monotonic()


def _new_live(shown: RenderableType, screen: Console) -> Live:
    return Live(
        shown,
        console=screen,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
