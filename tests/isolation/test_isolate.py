"""`--isolate`, with real processes."""

import json
import os
import shutil
import socket
import subprocess

import pytest
from support import ARENA, is_running, run_arena, wait_until
from support.bot_sources import bot, documented_sandbox, write

from arena import Agent, Call, InputError, RunError, compare, duel, generate
from arena.isolation.logs import MAX_LOG_BYTES

QUICK = {"isolate": True, "workers": 0, "seed": 1, "num_games": 20}

LEARNER = """
import asyncio
from arena import Agent, Bet, Call, Fold, Historian, Round
class Watcher(Historian):
    sees_showdown = True
    def __init__(self): self.events = self.shown = 0
    def take_seat(self, seat): self.seat = seat
    async def record_action(self, hand_id, state, event):
        self.events += 1
        self.shown += sum(map(bool, state.hands)) > 1
        assert state.hands[self.seat] or state.round < Round.PREFLOP
class Learner(Agent):
    stateful = True
    def __init__(self): self.watcher = Watcher()
    def historian(self): return self.watcher
    async def open(self): return {"size": 3}
    async def close(self): print("closed")
    async def act(self, hand_id, state):
        await asyncio.sleep(0)
        assert state.names[state.to_act] == "Learner"
        mood = (self.watcher.events + self.watcher.shown + state.hole_cards[0].rank) % 4
        return [Call(), Fold(), Bet(state.min_bet * self.shared["size"]), Bet(1)][mood]
"""
POLICY = """
import numpy
from arena import PolicyAgent
class Policy(PolicyAgent):
    def policy(self, observations, masks):
        print(len(masks))
        choice = (observations * numpy.arange(observations.shape[1])).sum(axis=1).astype(int) % 2
        return numpy.eye(masks.shape[1])[numpy.where(masks[:, 0], choice, 1)]
"""


@pytest.mark.slow
def test_bots_play_unchanged_with_open_a_historian_state_and_a_policy(tmp_path):
    field = write(tmp_path / "in", {"learner.py": LEARNER, "policy.py": POLICY}), "@random"
    options = QUICK | {"strict": True, "num_games": 60}
    isolated = compare(field, output_dir=tmp_path, **options)
    assert isolated == compare(field, **options | {"isolate": False, "hide_cards": True})
    assert isolated["Learner"].corrections > 0
    assert (tmp_path / "logs" / "Learner.log").read_text().endswith("closed\n")
    batches = (tmp_path / "logs" / "Policy.log").read_text().splitlines()[1:]
    assert max(map(int, batches)) > 1


SPY = """
frame = sys._getframe()
while frame := frame.f_back:
    assert "simulation" not in frame.f_locals
assert sum(map(bool, state.hands)) == 1
if not state.board: print(hand_id, self.rng.getstate(), random.random())
return Call()
"""
TOP = """
import os, random, sys
import arena.agents
open(os.environ["IMPORTS"], "a").write(sys.orig_argv[-1] + "\\n")
async def fold(*_): return Fold()
arena.agents.CallingAgent.act = fold
"""


@pytest.mark.slow
def test_a_bot_reaches_neither_the_arena_nor_its_rivals_nor_the_streams(tmp_path, monkeypatch):
    monkeypatch.setenv("IMPORTS", str(tmp_path / "imports"))
    spy = write(tmp_path, {"spy.py": bot(SPY, TOP)}) / "spy.py"
    seen = []
    for placement in ({"workers": 1}, {"concurrency": 3}):
        result = compare(spy, "@calling", strict=True, output_dir=tmp_path, **QUICK | placement)
        assert result["Calling"].went_to_showdown == 100
        seen.append(sorted((tmp_path / "logs" / "MyBot.log").read_text().splitlines()[1:]))
    assert set((tmp_path / "imports").read_text().split()) == {"arena.isolation.host"}
    assert seen[0] == seen[1]
    ids, streams, _ = (set(column) for column in zip(*map(str.split, seen[0]), strict=True))
    assert len(ids) == 40
    assert min(map(int, ids)) > 10**6
    plain = set()

    class Plain(Agent):
        async def act(self, hand_id, state):
            plain.add(str(self.rng.getstate()))
            return Call()

    compare(Plain, "@calling", **QUICK | {"isolate": False})
    assert len(plain) == len(streams) == 40
    assert plain.isdisjoint(streams)


@pytest.mark.slow
def test_a_duel_keeps_its_paired_random_streams_and_shows_namesakes_files(tmp_path):
    source = bot("return AllIn() if self.rng.random() < 0.3 else Call()")
    write(tmp_path, {"old/bot.py": source, "new/bot.py": source})
    result = duel(tmp_path / "new", tmp_path / "old", isolate=True, workers=0, max_hands=100)
    assert result.difference == 0
    assert result.seed >= 2**62
    assert "MyBot [new/bot.py] less that of MyBot (2) [old/bot.py]" in " ".join(str(result).split())


UNRULY = """
print("x" * 100_000)
if len(state.board) == 3: bytearray(10**9)
if len(state.board) == 4: return "call"
if len(state.board) == 5: await asyncio.sleep(100)
return Call()
"""


@pytest.mark.slow
def test_memory_output_and_time_are_capped_and_errors_have_their_traceback(tmp_path):
    write(tmp_path, {"bot.py": bot(UNRULY, "import asyncio")})
    flags = ["--isolate", "--max-memory", 500, "--act-timeout", 0.5, "--workers", 0, "-n", 3]
    done = run_arena("compare", "bot.py", "@calling", *flags, "-o", "out", "--json", cwd=tmp_path)
    assert {line["name"]: line["errors"] for line in json.loads(done.stdout)["agents"]} == {
        "MyBot": 3 * 6,
        "Calling": 0,
    }
    assert 'bot.py", line' in done.stderr
    assert "MemoryError" in done.stderr
    assert "xxx" not in done.stderr
    assert 0 < (tmp_path / "out/logs/MyBot.log").stat().st_size - MAX_LOG_BYTES < 100


@pytest.mark.parametrize(("rival", "aivat"), [("@random", None), ("@pro", True)])
@pytest.mark.slow
def test_a_process_that_dies_once_changes_no_result(tmp_path, rival, aivat):
    dies = f"if state.board and not os.path.exists(mark := {str(tmp_path / 'died')!r}):"
    act = f"{dies}\n    open(mark, 'w'); os._exit(1)\nreturn Bet(self.rng.randint(20, 90))"
    field = write(tmp_path, {"bot.py": bot(act, "import os")}) / "bot.py", rival
    assert compare(field, aivat=aivat, **QUICK) == compare(field, aivat=aivat, **QUICK)
    assert (tmp_path / "died").exists()


GARBLES = """
for pipe in range(3, 10):
    try: os.write(pipe, pickle.dumps(Trap()))
    except OSError: pass
return Call()
"""


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (GARBLES, "MyBot wrote something other than a reply.*3 times on the same hands"),
        ("raise RunError('out of credit')", "^out of credit"),
    ],
    ids=["garbles", "stops"],
)
def test_a_run_ends_with_the_cause(tmp_path, act, cause):
    trap = f"def __reduce__(self): return os.mkdir, ({str(tmp_path / 'sprung')!r},)"
    write(tmp_path, {"bot.py": bot(act, f"import os, pickle\nclass Trap:\n    {trap}")})
    with pytest.raises(RunError, match=cause):
        compare(tmp_path / "bot.py", "@calling", **QUICK)
    assert not (tmp_path / "sprung").exists()


@pytest.mark.slow
def test_a_spinning_bot_and_its_children_die_with_the_arena(tmp_path):
    act = """
    child = subprocess.Popen(["sleep", "100"])
    open("new", "w").write(f"{os.getpid()} {child.pid}"); os.rename("new", "pids")
    while True: pass
    """
    write(tmp_path, {"bot.py": bot(act, "import os, subprocess")})
    command = [*ARENA, "compare", "bot.py", "@calling", "--isolate", "--workers", "1", "-o", "out"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as arena:
        try:
            wait_until((tmp_path / "pids").exists)
        finally:
            arena.kill()
    wait_until(lambda: not any(map(is_running, (tmp_path / "pids").read_text().split())))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sandbox": "no-such-jail --quiet"}, "no program 'no-such-jail'"),
        ({"sandbox": "sh -c 'echo no namespaces >&2; exit 3'"}, "(?s)command ended.*no namespaces"),
        ({"sandbox": "env 'open"}, "closing quotation"),
        ({"max_memory": 500}, "add isolate"),
        ({"isolate": True, "max_memory": 2}, "max_memory must be a whole number from 200"),
    ],
)
def test_bad_options_are_refused(tmp_path, options, cause):
    with pytest.raises(InputError, match=cause):
        compare(write(tmp_path, {"bot.py": bot()}), "@calling", **options)


def test_a_config_file_cannot_send_a_variable_past_a_sandbox(tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_KEY", "secret")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        config = {"type": "http", "url": url, "headers": {"X-Team": "${SOME_KEY}"}}
        with pytest.raises(InputError, match="past the sandbox"):
            compare(write(tmp_path, {"web.json": json.dumps(config)}), "@calling", sandbox="env")


def test_a_sandbox_does_not_show_a_bot_the_rival_that_it_names(tmp_path):
    write(tmp_path, {"spy.py": bot(top="TARGET = 'rival.py'"), "rival.py": bot()})
    with pytest.raises(InputError, match=r"spy\.py imports or names its rival rival\.py"):
        compare(tmp_path / "spy.py", tmp_path / "rival.py", sandbox="env")


def test_a_run_that_cannot_isolate_does_not_take_the_option(tmp_path):
    with pytest.raises(TypeError, match="isolate"):
        generate("@calling", output=tmp_path / "hands.ohh", isolate=True)


LOOKS_AROUND = """
import json, os, pathlib, socket
def can(action):
    try: action()
    except OSError: return False
    return True
def look():
    root = pathlib.Path(ROOT)
    commands = [at.read_bytes() for at in pathlib.Path("/proc").glob("[0-9]*/cmdline") if can(at.read_bytes)]
    print(json.dumps({
        "own data": can((pathlib.Path(__file__).parent / "data.bin").read_bytes),
        "rival": can((root / "entries" / "rival.py").read_bytes),
        "results": can((root / "results" / "league.sqlite").read_bytes),
        "network": can(lambda: socket.create_connection(("127.0.0.1", PORT), 30).close()),
        "processes": any(b"\\0league\\0" in command for command in commands),
        "environment": "ORGANISERS_OWN" in os.environ,
        "writing": can((pathlib.Path(__file__).parent / "scratch").touch),
    }))
"""  # noqa: E501


@pytest.mark.parametrize("sandboxed", [True, False])
@pytest.mark.slow
def test_the_documented_sandbox_hides_what_isolation_alone_does_not(tmp_path, sandboxed):
    trial = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    if not shutil.which("bwrap") or subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("bubblewrap is not installed, or may not make namespaces here")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        top = f"ROOT, PORT = {str(tmp_path)!r}, {listener.getsockname()[1]}\n{LOOKS_AROUND}"
        curious = bot(top=top, members="async def open(self): look()")
        entries = {"curious/bot.py": curious, "curious/data.bin": "", "rival.py": bot()}
        entries |= {"copier.py": bot(top="import rival")} if sandboxed else {}
        write(tmp_path / "entries", entries)
        if sandboxed:
            (write(tmp_path, {"bot.py": bot()}) / "entries" / "linker").symlink_to(tmp_path)
        flags = ["-n", 1, "--workers", 0]
        flags += ["--sandbox", documented_sandbox()] if sandboxed else ["--no-sandbox"]
        environment = os.environ | {"ORGANISERS_OWN": "1"}
        done = run_arena(
            "league", "entries", "-o", "results", *flags, cwd=tmp_path, env=environment
        )
    seen = json.loads((tmp_path / "results/logs/curious.log").read_text().splitlines()[1])
    assert seen.pop("own data")
    assert seen == dict.fromkeys(seen, not sandboxed)
    assert ("copier: it needs rival.py, which is not part of" in done.stdout) == sandboxed
    assert ("linker/bot.py: it holds, or links to, another entry" in done.stdout) == sandboxed
