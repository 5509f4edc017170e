"""Ctrl-C and SIGTERM: never lost, and never in the middle of what must be done whole."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_RETRY_SECONDS = 0.01


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold SIGINT and SIGTERM back until the block has ended."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    handlers = {
        number: signal.signal(number, lambda number, _: held.append(number))
        for number in _STOP_SIGNALS
        if signal.getsignal(number) is not None
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if held:
        signal.raise_signal(held[0])


@contextmanager
def reliable_interrupts() -> Iterator[None]:
    """For a program's main thread: either signal ends the block with KeyboardInterrupt.

    Python drops one that is raised in a finalizer, and a compiled module that is being imported
    turns it into another error.
    """
    received, wakeup = os.pipe()
    for end in (received, wakeup):
        os.set_blocking(end, False)
    signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
    report = sys.unraisablehook

    def raise_again(lost: "sys.UnraisableHookArgs") -> None:
        if lost.exc_type is KeyboardInterrupt:
            threading.Timer(_RETRY_SECONDS, os.kill, (os.getpid(), signal.SIGINT)).start()
        else:
            report(lost)

    sys.unraisablehook = raise_again
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    except Exception:
        with suppress(BlockingIOError):
            if set(os.read(received, 1 << 16)) & set(_STOP_SIGNALS):
                raise KeyboardInterrupt from None
        raise
