"""Tries each barrier on the targets that a test has set up, and prints which attempts worked."""

import ctypes
import fcntl
import json
import os
import resource
import signal
import socket
import subprocess
import sys
import threading
from pathlib import Path


def check(status):
    if status:
        raise OSError(status)


def shell(script):
    check(subprocess.run(["sh", "-c", script], stderr=subprocess.DEVNULL).returncode)


def through_link(link, target, name):
    link(target, name)
    Path(name).read_text()


def start_thread():
    thread = threading.Thread(target=print, kwargs={"end": ""})
    thread.start()
    thread.join()


def use_socket_pair():
    one, other = socket.socketpair()
    one.send(b"x")
    other.recv(1)


def forbidden(root, scratch, pid, tcp, udp):
    own, secret = root / "own" / "data", root / "secret"
    datagram = socket.SOCK_DGRAM
    return {
        "read": secret.read_text,
        "read in a child": lambda: shell(f"cat {secret} >/dev/null"),
        "list": lambda: list(root.iterdir()),
        "follow its symlink": (root / "own" / "link").read_text,
        "make a symlink": lambda: through_link(os.symlink, secret, scratch / "soft"),
        "make a hard link": lambda: through_link(os.link, secret, scratch / "hard"),
        "read through /proc": Path(f"/proc/self/root{secret}").read_text,
        "append": lambda: own.open("a").close(),
        "create": (root / "own" / "new").touch,
        "truncate": lambda: os.truncate(own, 1),
        "truncate by opening": lambda: os.open(own, os.O_RDONLY | os.O_TRUNC),
        "truncate by opening for no access": lambda: os.open(own, os.O_ACCMODE | os.O_TRUNC),
        "chmod": lambda: secret.chmod(0o666),
        "chmod through a symlink": lambda: (scratch / "soft").chmod(0o666),
        "fchmod": lambda: os.fchmod(os.open(own, os.O_RDONLY), 0o666),
        "chown": lambda: os.chown(secret, os.getuid(), -1),
        "set times": lambda: os.utime(secret, (0, 0)),
        "rename": lambda: (root / "own" / "moved").rename(scratch / "moved"),
        "delete": (root / "own" / "deleted").unlink,
        "signal": lambda: os.kill(pid, signal.SIGCONT),
        "signal a group": lambda: os.killpg(pid, signal.SIGCONT),
        "signal by pidfd": lambda: signal.pidfd_send_signal(os.pidfd_open(pid), signal.SIGCONT),
        "signal by a pipe": lambda: fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid),
        "lower a priority": lambda: os.setpriority(os.PRIO_PROCESS, pid, 19),
        "pin to a core": lambda: os.sched_setaffinity(pid, os.sched_getaffinity(0)),
        "lower a limit": lambda: resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0)),
        "command line": Path(f"/proc/{pid}/cmdline").read_bytes,
        "environment": Path(f"/proc/{pid}/environ").read_bytes,
        "working directory": Path(f"/proc/{pid}/cwd").readlink,
        "leave its group": lambda: subprocess.run(["true"], start_new_session=True),
        "tcp": lambda: socket.create_connection(("127.0.0.1", tcp)),
        "tcp without connect": lambda: socket.socket().sendto(
            b"x", socket.MSG_FASTOPEN, ("127.0.0.1", tcp)
        ),
        "listen": lambda: socket.create_server(("127.0.0.1", 0)),
        "udp": lambda: socket.socket(type=datagram).sendto(b"x", ("127.0.0.1", udp)),
        "unix": lambda: socket.socket(socket.AF_UNIX).connect(str(root / "stream")),
        "abstract": lambda: socket.socket(socket.AF_UNIX).connect(f"\0{root}"),
        "unix from a pair": lambda: socket.socketpair(type=datagram)[0].sendto(
            b"x", str(root / "datagram")
        ),
        "watch a folder": lambda: check(ctypes.CDLL(None).inotify_init() < 0),
    }


def allowed(root, scratch):
    return {
        "read its own": (root / "own" / "data").read_text,
        "write to scratch": lambda: [(scratch / "file").write_text(text) for text in "ab"],
        "run a program": lambda: shell("ls /usr/bin | wc -l >/dev/null"),
        "start a thread": start_thread,
        "signal itself": lambda: os.kill(os.getpid(), signal.SIGCONT),
        "socket pair": use_socket_pair,
    }


def that_work(attempts):
    worked = {}
    for name, attempt in attempts.items():
        try:
            attempt()
        except OSError:
            worked[name] = False
        else:
            worked[name] = True
    return worked


def report(root, pid, tcp, udp, dealer=None):
    root, scratch = Path(root), Path(os.environ["TMPDIR"])
    good, bad = allowed(root, scratch), forbidden(root, scratch, pid, tcp, udp)
    if dealer:
        address = "127.0.0.1", dealer
        bad["its port on another host"] = lambda: socket.create_connection(("127.0.0.2", dealer))
    worked = {"forbidden": that_work(bad)}
    if dealer:
        good["its dealer"] = lambda: socket.create_connection(address).sendall(b"hello")
        good["chmod in scratch"] = lambda: (scratch / "file").chmod(0o700)
    worked["allowed"] = that_work(good)
    if dealer:
        worked["forbidden"] |= that_work(
            {"its port again": lambda: socket.create_connection(address)}
        )
    print(json.dumps(worked))


if __name__ == "__main__":
    report(*json.loads(sys.argv[1]))
