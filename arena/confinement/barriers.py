"""Confines this process, and all that it starts, for good."""

import ctypes
import os
from contextlib import suppress
from pathlib import Path

from landlockpy import AccessFS, AccessNet, Ruleset, Scope, fs_for_abi, scope_for_abi
from seccompy.notify import Listener

from arena.confinement.policy import Policy
from arena.confinement.system_calls import system_call_filter

_READ = AccessFS.READ_FILE | AccessFS.READ_DIR | AccessFS.EXECUTE
_WRITE = (
    _READ
    | AccessFS.WRITE_FILE
    | AccessFS.TRUNCATE
    | AccessFS.MAKE_REG
    | AccessFS.MAKE_DIR
    | AccessFS.MAKE_SYM
    | AccessFS.MAKE_FIFO
    | AccessFS.REMOVE_FILE
    | AccessFS.REMOVE_DIR
    | AccessFS.REFER
)
_FOR_FILES = AccessFS.READ_FILE | AccessFS.EXECUTE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
_CAPABILITY_VERSION_3 = 0x20080522
_CAP_DAC_READ_SEARCH = 1 << 2


class _Capabilities(ctypes.Structure):
    _fields_ = tuple((name, ctypes.c_uint32) for name in ("effective", "permitted", "inheritable"))


def confine(policy: Policy, *, supervised: bool = False) -> Listener | None:
    """If `supervised`, the calls that seccomp cannot judge wait on the listener. Else they fail."""
    if len(list(Path("/proc/self/task").iterdir())) > 1:
        raise OSError("a process with several threads cannot be confined")
    scopes = scope_for_abi(policy.landlock_version)
    calls = system_call_filter(
        signals_are_scoped=Scope.SIGNAL in scopes,
        has_port=policy.port is not None,
        supervised=supervised,
    )
    # Without `best_effort`, a rule that the kernel lacks is an error, and is not skipped.
    with Ruleset(
        handled_fs=fs_for_abi(policy.landlock_version),
        handled_net=AccessNet.NONE,  # a rule for a port would open that port on every host
        scoped=scopes,
        best_effort=False,
    ) as rules:
        for path in [*policy.readable, "/proc/self"]:
            _allow(rules, path, _READ)
        for path in [*policy.writable, os.devnull]:
            _allow(rules, path, _WRITE)
        rules.restrict()
    _drop_capabilities()
    return calls.load()


def _allow(rules: Ruleset, path: str, access: AccessFS) -> None:
    with suppress(FileNotFoundError, PermissionError):  # it could not be read anyway
        rules.allow_path(path, access if Path(path).is_dir() else access & _FOR_FILES)


def _drop_capabilities() -> None:
    """Root keeps only the right to read other users' files, which Landlock limits."""
    libc = ctypes.CDLL(None, use_errno=True)
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, os.getpid())
    held, kept = (_Capabilities * 2)(), (_Capabilities * 2)()  # the low and the high 32 bits
    libc.capget(header, held)
    kept[0].effective = kept[0].permitted = held[0].permitted & _CAP_DAC_READ_SEARCH
    if libc.capset(header, kept):
        raise OSError(ctypes.get_errno(), "cannot drop the process's capabilities")
