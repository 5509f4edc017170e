"""Each barrier against the real kernel, also with only the rules of Ubuntu 22.04 and 24.04."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from support import ROOT

from arena.confinement.installation import clean_environment, shared_paths
from arena.confinement.policy import Policy, landlock_version, why_unavailable
from arena.confinement.programs import start_program

pytestmark = pytest.mark.skipif(bool(why_unavailable()), reason=str(why_unavailable()))
versions = pytest.mark.parametrize(
    "version", sorted({min(each, landlock_version()) for each in (1, 4, 99)})
)
IN_THIS_PROCESS = """
import json, sys, probes
from arena.confinement.barriers import confine
from arena.confinement.policy import Policy
confine(Policy(*json.loads(sys.argv[2])))
probes.report(*json.loads(sys.argv[1]))
"""


class Targets:
    """Files, loopback servers and an idle process, for the probes to try."""

    def __init__(self, held):
        # Short, for the names of sockets.
        self.root = root = Path(held.enter_context(tempfile.TemporaryDirectory()))
        self.own, self.scratch = root / "own", root / "scratch"
        for folder in (self.own, self.scratch):
            folder.mkdir()
        for name in ("secret", "own/data", "own/moved", "own/deleted"):
            (root / name).write_text("text")
        (self.own / "link").symlink_to(root / "secret")
        shutil.copy(ROOT / "tests/support/confinement_probes.py", self.own / "probes.py")

        def server(address, family=socket.AF_INET, kind=socket.SOCK_STREAM):
            opened = held.enter_context(socket.socket(family, kind))
            opened.bind(address)
            if kind == socket.SOCK_STREAM:
                opened.listen()
            return opened

        tcp, udp = server(("127.0.0.1", 0)), server(("127.0.0.1", 0), kind=socket.SOCK_DGRAM)
        self.dealer = server(("127.0.0.1", 0))
        self.port = self.dealer.getsockname()[1]
        server(("127.0.0.2", self.port))
        server(str(root / "stream"), socket.AF_UNIX)
        server(f"\0{root}", socket.AF_UNIX)
        server(str(root / "datagram"), socket.AF_UNIX, socket.SOCK_DGRAM)
        idle = held.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE, process_group=0))
        self.arguments = [str(root), idle.pid, tcp.getsockname()[1], udp.getsockname()[1]]

    def policy(self, version, port=None):
        readable = list(map(str, [*shared_paths(), self.own]))
        return Policy(readable, [str(self.scratch)], version, port)

    def run_program(self, policy):
        command = [sys.executable, "probes.py", json.dumps([*self.arguments, self.port])]
        options = {"stdout": subprocess.PIPE, "env": clean_environment(str(self.scratch))}
        return json.loads(start_program(command, self.own, policy, **options).communicate()[0])

    def assert_confined(self, worked):
        assert [name for name, did in worked["forbidden"].items() if did] == []
        assert [name for name, did in worked["allowed"].items() if not did] == []
        assert (self.own / "data").read_text() == "text"


@pytest.fixture
def targets():
    with ExitStack() as held:
        yield Targets(held)


def test_every_probe_works_without_confinement(targets):
    worked = targets.run_program(None)
    assert [name for name, did in worked["forbidden"].items() if not did] == []


@versions
def test_a_process_confines_itself(targets, version):
    arguments = json.dumps(targets.arguments), json.dumps(targets.policy(version))
    printed = subprocess.check_output(
        [sys.executable, "-c", IN_THIS_PROCESS, *arguments],
        cwd=targets.own,
        env=clean_environment(str(targets.scratch)),
    )
    targets.assert_confined(json.loads(printed))


@versions
def test_a_program_reaches_only_its_dealer(targets, version):
    targets.assert_confined(targets.run_program(targets.policy(version, targets.port)))
    with targets.dealer.accept()[0] as connection:
        assert connection.recv(10) == b"hello"


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
def test_a_program_can_be_built_in_its_scratch_folder(targets):
    (targets.scratch / "bot.c").write_text("int main(void) { return 7; }")
    command = ["sh", "-c", "cc bot.c -o bot && ./bot"]
    assert start_program(command, targets.scratch, targets.policy(1)).wait() == 7


@pytest.mark.skipif(os.getuid() != 0, reason="only root has capabilities to lose")
def test_root_cannot_get_its_capabilities_back_by_starting_a_program(targets):
    command = ["grep", "CapPrm", "/proc/self/status"]
    process = start_program(command, targets.own, targets.policy(1), stdout=subprocess.PIPE)
    may_read_any_users_files = 1 << 2
    assert int(process.communicate()[0].split()[1], 16) in (0, may_read_any_users_files)


def test_a_program_that_is_not_readable_does_not_start(targets):
    program = shutil.copy(shutil.which("true"), targets.root)
    with pytest.raises(OSError, match="Permission denied"):
        start_program([program], targets.own, targets.policy(1))
