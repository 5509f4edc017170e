"""Starts a bot's program, or its build step, confined by a policy."""

import json
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from arena.confinement.installation import clean_environment
from arena.confinement.policy import Policy

_MAX_MESSAGE_BYTES = 1000


def start_program(
    command: Sequence[str], folder: Path, policy: Policy | None, **options: Any
) -> subprocess.Popen[bytes]:
    """Like `subprocess.Popen`, which takes the options. Without a policy, nothing is confined.

    The first writable folder of the policy is the program's home and temporary folder.
    """
    if policy is None:
        return subprocess.Popen(command, cwd=folder, **options)
    from arena.confinement.supervisor import supervise

    options.setdefault("env", clean_environment(policy.writable[0]))
    channel, launchers_end = socket.socketpair()
    with channel:
        with launchers_end:
            number = launchers_end.fileno()
            launcher = [sys.executable, "-P", "-m", "arena.confinement.launcher", str(number)]
            process = subprocess.Popen(
                [*launcher, *command], cwd=folder, pass_fds=[number], **options
            )
        channel.sendall(json.dumps(policy).encode() + b"\n")
        first_byte, listeners, _, _ = socket.recv_fds(channel, 1, 1)
        failure = channel.recv(_MAX_MESSAGE_BYTES)
    if listeners:
        threading.Thread(target=supervise, args=(listeners[0], policy), daemon=True).start()
    else:
        failure = b"it could not be confined: " + first_byte + failure
    if failure:
        process.communicate()
        raise OSError(None, failure.decode(errors="replace"))
    return process
