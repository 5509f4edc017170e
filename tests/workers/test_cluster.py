import contextlib
import glob
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import sysconfig
import time
import venv
from pathlib import Path

import psutil
import pytest
from support import ARENA, CONFIGS, ROOT, arena_json, run_arena, wait_until

from arena import (
    Agent,
    Call,
    InputError,
    RunError,
    compare,
    duel,
    generate,
    leaks,
    load_agent,
    tournament,
    tune,
)
from arena.agents.loading.field import load_configs
from arena.workers import dask_backend as backend
from arena.workers.chunks import ChunkSizer
from arena.workers.job import ChunkResult, Job

distributed = pytest.importorskip("distributed")
RANDOM, CALLING = CONFIGS / "random.json", CONFIGS / "calling.json"

BOT = """
import json, os, signal, time
from pathlib import Path
from arena import Agent, Bet, Call, Fold
import helper

class Mine(Agent):
    def __init__(self, tables, nested):
        here = Path(__file__).parent
        files = [here / "weights" / "a.json", here / "extra" / f"{1 + 1}.json"]
        self.rate = sum(json.loads(Path(f).read_text()) for f in [*files, *tables, nested["far"]])

    async def act(self, hand_id, state):
        from lazy.neighbour import FOLD
        draw = self.rng.random()
        if draw < self.rate + helper.RAISE and state.can_raise:
            return Bet(state.min_bet)
        return Fold() if draw > FOLD and state.to_call else Call()
"""


class Machines:
    """A real scheduler and workers on loopback, in a folder that has none of the bots' files."""

    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self._start("dask_scheduler", "--port", "0", "--dashboard-address", "127.0.0.1:0")
        wait_until(lambda: (file := folder / "s.json").exists() and file.read_text().endswith("}"))
        self.address = json.loads((folder / "s.json").read_text())["address"]
        self.client = distributed.Client(self.address, set_as_default=False)

    def _start(self, module, *arguments, python=sys.executable, **environment):
        command = [python, "-m", f"distributed.cli.{module}", "--host", "127.0.0.1"]
        command += ["--no-dashboard", "--scheduler-file", "s.json", *arguments]
        with (self.folder / "log").open("a") as log:
            env = os.environ | environment
            self.processes.append(subprocess.Popen(command, cwd=self.folder, stderr=log, env=env))
        return self.processes[-1]

    def add_worker(self, **environment):
        before = self.client.nthreads().keys()
        flags = ["--no-nanny", "--nthreads", "1", "--dashboard-address", "127.0.0.1:0"]
        worker = self._start("dask_worker", *flags, "--local-directory", ".", **environment)
        wait_until(lambda: self.client.nthreads().keys() - before)
        return worker

    def unpacked(self):
        # Unlike Path.glob, this passes over a folder that a worker removes while it looks.
        pattern = f"{self.folder}/**/arena-*"
        return glob.glob(pattern, recursive=True, include_hidden=True)  # noqa: PTH207

    def is_clear(self):
        live = [psutil.Process(each.pid) for each in self.processes if each.poll() is None]
        return not any(each.children() for each in live) and not self.unpacked()

    def stop(self):
        self.client.close()
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def machines(tmp_path_factory):
    machines = Machines(tmp_path_factory.mktemp("machines"))
    try:
        machines.add_worker()
        yield machines
    finally:
        machines.stop()


@pytest.mark.slow
def test_tournaments_end_as_they_do_locally(machines):
    on_cluster = tournament(RANDOM, CALLING, num_games=20, seed=1, cluster=machines.address)
    assert on_cluster == tournament(RANDOM, CALLING, num_games=20, seed=1, workers=0)


@pytest.mark.slow
def test_a_bots_arguments_arrive_and_a_tuning_ends_as_it_does_locally(machines, tmp_path):
    (tmp_path / "bot.py").write_text("""
import os
from arena import Agent, Call, Fold

class Bot(Agent):
    def __init__(self, calls=0.0, limit=None):
        self.calls, self.limit = calls, limit

    async def act(self, hand_id, state):
        if self.calls > self.limit:
            os._exit(3)
        return Call() if self.rng.random() < self.calls or not state.to_call else Fold()
""")
    bot = f"{tmp_path / 'bot.py'}:Bot(limit=0.999)"
    options = {"against": CALLING, "max_hands": 300, "seed": 1}
    on_cluster = tune(bot, "calls=0:1", cluster=machines.address, **options)
    assert on_cluster == tune(bot, "calls=0:1", workers=1, **options)
    assert on_cluster.name == "Bot(limit=0.999)" and on_cluster.ci95
    assert "exit status 3" in on_cluster.failed[0].cause


@pytest.mark.slow
def test_leaks_are_those_found_locally(machines):
    options = {"against": "@pot_control", "hands": 1500, "seed": 1}
    on_cluster = leaks(CALLING, cluster=machines.address, **options)
    assert on_cluster.leaks and on_cluster == leaks(CALLING, workers=0, **options)


@pytest.mark.slow
def test_files_that_a_bot_opens_are_sent_or_missed_and_count_for_a_resume(machines, tmp_path):
    source = """
from pathlib import Path
from arena import Agent, Call

def data(number):
    return (Path(__file__).parent / f"w{number}.txt").read_text()

class Bot(Agent):
    def __init__(self):
        data(1)

    async def act(self, hand_id, state):
        data(2)
        return Call()
"""
    for name, text in {"bot.py": source, "w1.txt": "1", "w2.txt": "2"}.items():
        (tmp_path / name).write_text(text)
    options = {"num_games": 2, "cluster": machines.address}
    with pytest.raises(RunError, match=r"w2\.txt, which was not sent to the cluster"):
        compare(tmp_path / "bot.py", CALLING, **options)
    (tmp_path / "bot.py").write_text(source.replace("data(2)", "pass"))
    options |= {"output_dir": tmp_path / "out", "resume": True}
    for games in (2, 4):
        result = compare(tmp_path / "bot.py", CALLING, **options | {"num_games": games})
        assert result.hands == 2 * games
    (tmp_path / "w1.txt").write_text("3")
    with pytest.raises(InputError, match=r"the file w1\.txt of Bot has changed"):
        compare(tmp_path / "bot.py", CALLING, **options | {"num_games": 6})


@pytest.mark.slow
def test_files_are_sent_and_the_result_is_the_local_one(machines, tmp_path):
    home, far = tmp_path / "home", tmp_path / "far.json"
    params = {"tables": ["near.json"], "nested": {"far": str(far)}}
    config = {"type": "python", "class": "bot.py:Mine", "params": params, "files": ["extra"]}
    files = {
        "bots/bot.py": BOT,
        "bots/mine.json": json.dumps(config),
        "bots/helper.py": "RAISE = 0.05",
        "bots/lazy/neighbour.py": "FOLD = 0.8",
        "bots/weights/a.json": "0.01",
        "bots/extra/2.json": "0.02",
        "bots/private.txt": "not for the workers",
        "near.json": "0.03",
        far: "0.04",
    }
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    shutil.copytree(ROOT / "examples" / "remote", tmp_path / "acpc")
    (home / "link").symlink_to(tmp_path / "acpc")
    arguments = [
        "compare",
        "bots/mine.json",
        "link/acpc.json",
        RANDOM,
        "-n",
        20,
        "-s",
        1,
        "--strict",
    ]
    local = arena_json(*arguments, "--workers", 1, cwd=home)

    # This machine is also the workers', so take the originals away once they have been packed.
    script = f"""
import os, shutil
from arena.cli.app import main
from arena.workers import dask_backend as cluster
def pack_and_remove(job, pack=cluster.bundle_job):
    bundle = pack(job)
    assert "private.txt" not in [path.name for path in bundle.files]
    os.chdir("/")
    shutil.rmtree({str(tmp_path)!r})
    return bundle
cluster.bundle_job = pack_and_remove
main()
"""
    command = [sys.executable, "-c", script, *map(str, arguments), "--cluster", machines.address]
    done = subprocess.run([*command, "--json"], cwd=home, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == local
    assert not home.exists()
    assert machines.is_clear()


@pytest.mark.slow
def test_duel_and_generate_equal_local_runs(machines, tmp_path):
    def results(**where):
        hands = tmp_path / f"{next(iter(where))}.ohh"
        generate(RANDOM, CALLING, output=hands, num_games=300, seed=1, **where)
        played = [line.partition('"players"')[2] for line in hands.read_text().splitlines()]
        return duel(RANDOM, CALLING, max_hands=2000, seed=1, **where), played

    assert results(cluster=machines.address) == results(workers=0)


def saboteur(action):
    class Saboteur(Agent):
        async def act(self, hand_id, state):
            if hand_id >= 100:  # in any one hand, the other seat may fold first
                action()
            return Call()

    return Saboteur


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
@pytest.mark.slow
def test_a_worker_lost_midway_changes_nothing(machines, tmp_path, how):
    def kill_my_dask_worker_once():
        with contextlib.suppress(FileExistsError):
            (tmp_path / "done").mkdir()  # atomic, or both workers could go
            os.kill(os.getppid(), how)
            time.sleep(60)

    machines.add_worker()
    options = {"num_games": 500, "seed": 2}
    result = compare(
        saboteur(kill_my_dask_worker_once), RANDOM, cluster=machines.address, **options
    )
    assert result == compare(saboteur(lambda: None), RANDOM, workers=0, **options)
    wait_until(lambda: len(machines.client.nthreads()) == 1)
    for left_by_the_dead in machines.unpacked():
        shutil.rmtree(left_by_the_dead, ignore_errors=True)


@pytest.mark.slow
def test_a_bot_that_kills_its_process_is_named_and_the_cluster_lives(machines):
    with pytest.raises(RunError, match="Saboteur killed its worker"):
        compare(saboteur(lambda: os._exit(9)), RANDOM, seed=1, cluster=machines.address)
    assert len(machines.client.nthreads()) == 1


@pytest.mark.slow
def test_work_in_flight_is_bounded_and_a_killed_client_leaves_nothing(machines, tmp_path):
    output = tmp_path / "h.ohh"
    command = [*ARENA, "generate", CALLING, "-n", "0", "-o", output, "--cluster", machines.address]
    tasks = []

    def has_written_enough():
        assert run.poll() is None
        tasks.append(
            machines.client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))
        )
        return output.exists() and output.stat().st_size > 5_000_000

    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as run:
        try:
            wait_until(has_written_enough)
            assert machines.unpacked()
        finally:
            run.kill()
    assert 1 <= max(tasks) <= 9
    wait_until(machines.is_clear)


def test_a_version_mismatch_is_named(machines, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import arena; arena.__version__ = '0.0.1'")
    worker = machines.add_worker(PYTHONPATH=str(tmp_path))
    try:
        with pytest.raises(RunError, match=r"mismatch: the worker tcp.* has holdem-arena 0\.0\.1"):
            compare(RANDOM, CALLING, cluster=machines.address)
    finally:
        worker.kill()
        wait_until(lambda: len(machines.client.nthreads()) == 1)


@pytest.mark.slow
def test_a_worker_without_the_arena_is_named(machines, tmp_path):
    venv.create(tmp_path, symlinks=True)
    (packages,) = tmp_path.glob("lib/*/site-packages")
    for package in Path(sysconfig.get_path("purelib")).iterdir():
        if "arena" not in package.name:
            (packages / package.name).symlink_to(package)
    worker = machines.add_worker(python=tmp_path / "bin" / "python")
    try:
        done = run_arena("compare", RANDOM, CALLING, "--cluster", machines.address, status=1)
    finally:
        worker.kill()
        wait_until(lambda: len(machines.client.nthreads()) == 1)
    assert "has no holdem-arena" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.slow
def test_losing_every_worker_or_the_scheduler_ends_the_run(tmp_path, monkeypatch):
    monkeypatch.setattr(backend, "NO_WORKER_SECONDS", 1)
    machines = Machines(tmp_path)
    try:
        with pytest.raises(RunError, match="no workers"):
            compare(RANDOM, CALLING, cluster=machines.address)
        for victim, cause, seconds in [(-1, "no workers", 1), (0, "lost the cluster", 60)]:
            monkeypatch.setattr(backend, "NO_WORKER_SECONDS", seconds)
            machines.add_worker()
            pid = machines.processes[victim].pid
            bot = saboteur(lambda pid=pid: os.kill(pid, signal.SIGKILL))
            with pytest.raises(RunError, match=cause):
                compare(bot, CALLING, seed=1, cluster=machines.address)
    finally:
        machines.stop()


def test_a_bad_address_is_named(monkeypatch):
    monkeypatch.setattr(backend, "CONNECT_SECONDS", 0.2)
    with socket.socket() as held:  # ours, and never listening
        held.bind(("127.0.0.1", 0))
        with pytest.raises(RunError, match="no Dask scheduler answers at"):
            compare(RANDOM, CALLING, cluster=f"127.0.0.1:{held.getsockname()[1]}")
    for address in ("", "nonsense://127.0.0.1"):
        with pytest.raises(InputError, match="scheduler's address"):
            compare(RANDOM, CALLING, cluster=address)


def test_chunks_grow_with_the_cluster():
    def size(cores):
        sizer = ChunkSizer(Job(load_configs(CALLING)), cores, 10**9)
        sizer.observe(ChunkResult(range(100_000), None, [], 10.0, 10.0, False))
        return len(next(sizer.cut(0, None)))

    assert [size(cores) for cores in (2, 20, 200, 2000)] == [2000, 2000, 20_000, 50_000]


@pytest.mark.parametrize(("seconds", "ends"), [(0.1, [6, 12, 18]), (1.0, [2, 3, 4])])
def test_seatings_that_share_cards_stay_in_one_chunk_unless_they_are_slow(seconds, ends):
    sizer = ChunkSizer(Job(load_configs(CALLING)), 2, 10**9, group=6)
    sizer.observe(ChunkResult(range(1), None, [], seconds, seconds, False))
    chunks = sizer.cut(1, None)
    assert [next(chunks).stop for _ in ends] == ends


def test_a_wrapped_bot_takes_its_files_along(machines, tmp_path, monkeypatch):
    class Wrapper(Agent):
        def __init__(self, inner):
            self.inner = inner

        async def act(self, hand_id, state):
            return await self.inner.act(hand_id, state)

    monkeypatch.chdir(tmp_path)
    (tmp_path / "total.txt").write_text("77")
    (tmp_path / "sizes.py").write_text("def read(file): return int(open(file).read())")
    (tmp_path / "bot.py").write_text("""
import sizes
from arena import Agent, Bet
class Mine(Agent):
    def __init__(self, file): self.file = file
    async def act(self, hand_id, state): return Bet(sizes.read(self.file))
""")
    inner = load_agent({"type": "python", "class": "bot.py:Mine", "params": {"file": "total.txt"}})
    field, options = (Wrapper(inner), RANDOM), {"num_games": 5, "seed": 1, "strict": True}
    assert compare(field, cluster=machines.address, **options) == compare(
        field, workers=0, **options
    )
