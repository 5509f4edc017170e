"""The cores, memory and cache folder that this process may use."""

import os
import resource
import sys
from contextlib import suppress
from pathlib import Path

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def available_memory() -> int:
    """The least of what is free, the container's limit and the process's limit, in bytes."""
    import psutil

    limits: list[int] = [psutil.virtual_memory().available]
    for name in _CONTAINER_LIMITS:  # psutil reports the host's memory
        with suppress(OSError, ValueError):
            limits.append(int(Path(name).read_text()))
    if (own := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
        limits.append(own)
    return min(limits)


def peak_memory() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def format_size(size: float) -> str:
    if size >= 1e9:
        return f"{size / 1e9:,.1f} GB"
    return f"{size / 1e6:.0f} MB" if size >= 1e6 else f"{size / 1e3:.0f} kB"


def cache_directory() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("ARENA_CACHE_DIR") or user_cache_path("holdem-arena")).absolute()
