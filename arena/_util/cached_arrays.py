"""Arrays that are slow to build, kept in the user's cache directory."""

import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from arena._util.archive import Arrays, open_archive, write_archive
from arena._util.resources import cache_directory
from arena.errors import InputError, RunError


def cache_path(name: str, version: int) -> Path:
    return cache_directory() / f"{name.replace(' ', '-')}-{version}.npz"


def cached_arrays(name: str, version: int, build: Callable[[], Arrays]) -> Arrays:
    """Read them, or else build and save them. A damaged file is replaced."""
    path, kind = cache_path(name, version), f"holdem-arena {name}"

    def read() -> Arrays:
        with open_archive(path, kind, version) as archive:
            return {each: archive.array(each) for each in archive.names}

    with suppress(InputError):
        return read()
    from filelock import FileLock

    arrays = None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Of several workers, one builds and the rest wait.
        with FileLock(path.with_suffix(".lock"), fallback_to_soft=False):
            with suppress(InputError):
                return read()
            arrays = build()
            write_archive(path, {"format": kind, "version": version}, arrays)
    except (OSError, RunError) as error:
        warnings.warn(
            f"cannot cache the {name} ({error}); set ARENA_CACHE_DIR to a writable folder",
            stacklevel=3,
        )
    return arrays or build()
