"""What a confined process may do, and whether this system can enforce that."""

import sys
from typing import NamedTuple


class Policy(NamedTuple):
    """What is not listed is denied. Paths are absolute, and a folder covers its contents."""

    readable: list[str]  # these may also be run
    writable: list[str]
    landlock_version: int  # rules of later versions are left to seccomp
    port: int | None = None  # on 127.0.0.1, to which it may connect once


def landlock_version() -> int:
    """The version of the kernel's Landlock interface, or 0 without one."""
    if sys.platform != "linux":
        return 0
    import landlockpy

    try:
        return landlockpy.abi_version()
    except OSError:  # a container forbids the call
        return 0


def why_unavailable() -> str | None:
    """Why this system cannot confine a process, or None if it can."""
    if sys.platform != "linux":
        return "only Linux has Landlock and seccomp"
    if not landlock_version():
        return "its kernel has no Landlock, which needs Linux 5.13 and must be enabled"
    import seccompy

    try:
        seccompy.arch()
        if sys.maxsize > 2**32 and seccompy.action_supported(seccompy.Action.USER_NOTIF):
            return None
    except OSError:
        pass
    return "it needs seccomp, and a 64-bit Python on x86 or ARM"
