"""What many tests share."""

import json
import os
import resource
import secrets
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from subprocess import PIPE

import anyio
import psutil
import pytest

from arena import GameState, HoldemSimulation

ROOT = Path(__file__).resolve().parents[2]
CONFIGS = ROOT / "examples" / "configs"
SAVED = ROOT / "tests" / "saved"
ARENA = [sys.executable, "-P", "-m", "arena"]
FIVE_SIMPLE = [
    CONFIGS / f"{name}.json"
    for name in ("all_in", "calling", "folding", "random", "random_aggressive")
]


_launchers = []


def _launch(arguments, cwd=".", input=""):
    if not _launchers:
        command = [sys.executable, ROOT / "tests" / "support" / "launcher.py"]
        _launchers.append(subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True))
    launcher = _launchers.pop()  # and not put back if a time-out leaves it busy
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("in", "out", "err")]
        for stream, text in zip(streams, (input, "", ""), strict=True):
            stream.write_text(text)
        request = {"arguments": arguments, "cwd": Path(cwd).absolute(), "env": dict(os.environ)}
        request |= {"streams": streams, "chance": secrets.randbits(64)}
        print(json.dumps(request, default=str), file=launcher.stdin, flush=True)
        status = int(launcher.stdout.readline())
        _launchers.append(launcher)
        return subprocess.CompletedProcess(arguments, status, *map(Path.read_text, streams[1:]))


def run_arena(*arguments, status=0, **options):
    """Run the real command, and check its exit status and that it ended without a crash."""
    arguments = list(map(str, arguments))
    if options.keys() <= {"cwd", "input"}:
        done = _launch(arguments, **options)
    else:
        done = subprocess.run([*ARENA, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == status, done.stderr
    if status == 2:
        assert "Traceback" not in done.stderr
    return done


def arena_json(*arguments, **options):
    return json.loads(run_arena(*arguments, "--json", **options).stdout)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    try:
        return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def shared_data(name):
    """A path in the folder of outside data, or else skip the test."""
    path = Path(os.environ.get("ARENA_TEST_DATA") or ROOT.parent / "shared" / "data") / name
    if not path.exists():
        pytest.skip(f"no {name} in ARENA_TEST_DATA; docs/internals/testing.md says where to get it")
    return path


def table(stacks=(100, 100, 100), **options):
    return GameState(stacks, **{"small_blind": 1, "big_blind": 2} | options)


def play(state, agents, **options):
    return anyio.run(HoldemSimulation(state, agents, **options).run)


def full_disk(size):
    """Options for a process that can write no file beyond `size` bytes."""
    return {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        "env": os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},  # or Python would keep a cut .pyc
    }
