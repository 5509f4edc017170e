"""A cluster of separate hosts gives the local result: `sudo python benchmarks/cluster_hosts.py`

It makes four network namespaces on a bridge of its own: a client, a Dask scheduler and two
workers. The three others cannot see the client's folder. Each command runs a bot with a helper
and a data file, locally and on the cluster, where one worker's link is cut in mid-run.
It needs Linux, root, `ip` and `unshare`.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psutil

HOSTS = {name: f"10.77.0.{n}" for n, name in enumerate(("client", "scheduler", "one", "two"), 1)}
SCHEDULER = f"tcp://{HOSTS['scheduler']}:8786"
PREFIX = f"arena{os.getpid()}-"
# So that a silent worker is given up in seconds, and not in Dask's default five minutes.
DASK = {"DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL": "10s"}
BOT = """import json
from pathlib import Path

from arena import Agent, Bet, Call, Fold
from helper import strength

DATA = json.loads((Path(__file__).parent / "sizes.json").read_text())


class Mine(Agent):
    def __init__(self, raise_at=0.7):
        self.raise_at = raise_at

    async def act(self, hand_id, state):
        if strength(state) > self.raise_at and state.can_raise:
            return Bet(min(state.min_bet + DATA["size"] * state.pot, state.max_bet))
        return Call() if strength(state) > 0.45 or not state.to_call else Fold()
"""
HELPER = """from arena import equity_vs_unknown


def strength(state):
    return equity_vs_unknown(state.hole_cards, state.board, 1)
"""
COMMANDS = [
    "compare bot.py @pot_control @random -n 15000",
    "leaks bot.py -n 30000",
    "tune bot.py --param raise_at=0.5:0.9 --max-hands 40000 -o tuned --force",
]


def ip(words: str) -> None:
    subprocess.run(["ip", *words.split()], check=True)


def on(host: str, *command: object) -> list[str]:
    return ["ip", "netns", "exec", PREFIX + host, *map(str, command)]


def build_network(stack: ExitStack) -> None:
    for host in ("switch", *HOSTS):
        ip(f"netns add {PREFIX}{host}")
        stack.callback(ip, f"netns delete {PREFIX}{host}")
    switch = f"-n {PREFIX}switch link"
    ip(f"{switch} add name br0 up type bridge")
    for host, address in HOSTS.items():
        ip(f"{switch} add name {host} up master br0 type veth peer name eth0 netns {PREFIX}{host}")
        ip(f"-n {PREFIX}{host} address add {address}/24 dev eth0")
        ip(f"-n {PREFIX}{host} link set eth0 up")
        ip(f"-n {PREFIX}{host} link set lo up")


def start_dask(stack: ExitStack, host: str, hidden: Path, role: str, *arguments: str):
    """With an empty folder mounted over the client's."""
    dask = [sys.executable, "-m", f"distributed.cli.dask_{role}", *arguments, "--host", HOSTS[host]]
    dask += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    hide = 'mount -t tmpfs none "$0" && test ! -e "$0/bot.py" && exec "$@"'
    command = on(host, "unshare", "--mount", "sh", "-c", hide, hidden, *dask)
    folder = stack.enter_context(tempfile.TemporaryDirectory())
    process = psutil.Popen(command, cwd=folder, env=os.environ | DASK, stderr=subprocess.DEVNULL)
    stack.enter_context(process)
    stack.callback(process.kill)
    return process


def is_playing(worker) -> bool:
    """Whether one of its processes has had long enough to load the run and begin a chunk."""
    return any(child.cpu_times().user > 1 for child in worker.children(recursive=True))


def check(words: str, folder: Path) -> bool:
    arena = [sys.executable, "-P", "-m", "arena", *words.split(), "-s", "1", "--json"]
    local = subprocess.run(arena, cwd=folder, capture_output=True, check=True).stdout
    with ExitStack() as stack:
        build_network(stack)
        start_dask(stack, "scheduler", folder, "scheduler")
        joining = "worker", SCHEDULER, "--no-nanny", "--nthreads", "1"
        _, doomed = (start_dask(stack, host, folder, *joining) for host in ("one", "two"))
        output = stack.enter_context(tempfile.TemporaryFile())
        client = on("client", *arena, "--cluster", SCHEDULER)
        started = time.monotonic()
        run = stack.enter_context(subprocess.Popen(client, cwd=folder, stdout=output))
        stack.callback(run.kill)
        while run.poll() is None and not is_playing(doomed):
            time.sleep(0.05)
        was_cut = run.poll() is None
        ip(f"-n {PREFIX}switch link set two down")
        status = run.wait(timeout=300)
        output.seek(0)
        is_same = status == 0 and json.load(output) == json.loads(local)
    seconds = time.monotonic() - started
    print(f"{words.split()[0]}: cut in mid-run {was_cut}, same result {is_same}, {seconds:.0f} s")
    return was_cut and is_same


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "bot.py").write_text(BOT)
        (folder / "helper.py").write_text(HELPER)
        (folder / "sizes.json").write_text('{"size": 0.6}')
        passed = [check(words, folder) for words in COMMANDS]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
