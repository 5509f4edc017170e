"""What a league's entries can and cannot reach, with no flag given."""

import json
import os
import shutil
import site
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from support import ROOT, SAVED, run_arena
from support.bot_sources import bot, write

from arena import InputError, league
from arena._util.scratch import Scratch
from arena.confinement.policy import landlock_version, why_unavailable
from arena.runs.league.entry_search import find_entries

pytestmark = pytest.mark.skipif(bool(why_unavailable()), reason=str(why_unavailable()))
QUICK = {"num_games": 2, "players": 2, "workers": 0, "time_bank": 10_000}
CHECK = {"dry_run": True, "workers": 0}
REPORTS = "report.html", "results.md", "results.json"

LOOKS_AROUND = """
import os, pathlib, socket, tempfile
def can(action):
    try: action()
    except OSError: return False
    return True
def look():
    root = pathlib.Path(ROOT)
    leaks = {
        "rival": can((root / "in" / ("riv" + "al.py")).read_bytes),
        "its data": can((root / "in" / "rival.txt").read_bytes),
        "the organiser's": can((root / "in" / ".env").read_bytes),
        "listing": can(lambda: os.listdir(root / "in")),
        "seed": can((root / "out" / "league.sqlite").read_bytes),
        "writing": can(pathlib.Path("new").touch),
        "cache": can(pathlib.Path(os.environ["ARENA_CACHE_DIR"], "new").touch),
        "signal": can(lambda: os.kill(os.getppid(), 0)),
        "socket": can(lambda: socket.create_server(("127.0.0.1", 0))),
        "environment": "ORGANISERS_OWN" in os.environ,
    }
    assert not any(leaks.values()), leaks
    tempfile.TemporaryFile().close()
look()
"""


def causes(checked):
    return {each.name: each.cause for each in checked.disqualified + checked.warnings}


@pytest.mark.parametrize("version", [1, landlock_version()])
@pytest.mark.slow
def test_entries_are_confined_as_they_load_and_play(tmp_path, monkeypatch, version):
    monkeypatch.setattr("arena.confinement.policy.landlock_version", lambda: version)
    monkeypatch.setenv("ORGANISERS_OWN", "1")
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    look = f"ROOT = {str(tmp_path)!r}\n{LOOKS_AROUND}"
    program = look + (ROOT / "examples/remote/acpc_bot.py").read_text()
    entries = {"lone.py": bot("look()\nreturn Call()", look), "program/acpc_bot.py": program}
    entries |= {"program/acpc.json": (ROOT / "examples/remote/acpc.json").read_text()}
    write(tmp_path / "in", entries | {"rival.py": bot(), "rival.txt": "", ".env": ""})
    result = league(tmp_path / "in", output_dir=tmp_path / "out", chip=1, **QUICK)
    assert result.disqualified == []
    assert {line.name: line.errors for line in result.agents} == {
        "lone": 0,
        "program": 0,
        "rival": 0,
    }
    assert list(scratch.iterdir()) == []
    for text in (str(result), *((tmp_path / "out" / name).read_text() for name in REPORTS)):
        assert f"Landlock (version {version})" in " ".join(text.split())


def test_a_league_removes_the_scratch_folders_of_a_killed_one_only(tmp_path, monkeypatch):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    killed = (
        "import os; from arena._util.scratch import Scratch; held = Scratch(); "
        "open(held.path + '/notes', 'w'); os.kill(os.getpid(), 9)"
    )
    environment = os.environ | {"TMPDIR": str(temporary)}
    subprocess.run([sys.executable, "-c", killed], env=environment, check=False)
    in_use = Scratch()
    assert len(list(temporary.iterdir())) == 2
    league("@calling", **CHECK)
    assert list(map(str, temporary.iterdir())) == [in_use.path]
    in_use.remove()


@pytest.mark.parametrize("is_free", [True, False])
@pytest.mark.slow
def test_a_programs_start_is_free_for_as_long_as_loading_is(tmp_path, monkeypatch, is_free):
    if not is_free:
        monkeypatch.setattr("arena.isolation.connection.Limits.load_seconds", 0.1)
        monkeypatch.setattr("arena.isolation.connection.ProgramConfig.build_seconds", 60)
    remote = ROOT / "examples/remote"
    slow = f"import time; time.sleep(2)\n{(remote / 'acpc_bot.py').read_text()}"
    write(tmp_path, {"acpc_bot.py": slow, "acpc.json": (remote / "acpc.json").read_text()})
    one_second = {"num_games": 2, "players": 2, "time_bank": 250}
    checked = league(tmp_path, chip=1, **one_second, **CHECK)
    assert checked.disqualified == []
    assert ("time bank is empty" in str(checked.warnings)) is not is_free


PEEKS = """
for name in ("peek", "../alice.txt"):
    try: open(name)
    except OSError: continue
    return AllIn()
return Fold()
"""
WITH_DATA = {
    "alice.py": bot(
        "return AllIn() if MOOD == 'bold' else Fold()",
        "import shared, tools.inner\nMOOD = open('ali' + 'ce.txt').read()",
    ),
    "alice.txt": "bold",
    "shared.py": "",
    "tools/inner.py": "",
    "bob/main.py": bot(top="import helper\nopen('params' + '.txt').close()"),
    "bob/helper.py": "",
    "bob/params.txt": "",
}


@pytest.mark.slow
def test_an_entry_runs_in_its_folder_and_its_siblings_are_part_of_its_version(tmp_path):
    entries, options = write(tmp_path / "in", WITH_DATA), QUICK | {"output_dir": tmp_path / "out"}
    assert league(entries / "alice.py", **CHECK).passed == ["alice"]
    assert league(entries, **options)["alice"].vpip == 100
    assert league(entries, **options).hands_played == 0
    write(entries, {"alice.txt": "shy"})
    assert league(entries, **options)["alice"].vpip == 0
    write(entries, {"alice.txt": "bold"})
    assert league(entries, **options).hands_played == 0


@pytest.mark.slow
def test_a_clusters_workers_get_an_entrys_own_files_and_confine_it(tmp_path):
    distributed = pytest.importorskip("distributed")
    entries = write(tmp_path / "in", WITH_DATA | {"eve/bot.py": bot(PEEKS)})
    (entries / "eve" / "peek").symlink_to(entries / "alice.py")
    options = {"num_games": 2, "players": 2, "seed": 1}
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        result = league(entries, "@calling", cluster=cluster.scheduler_address, **options)
    assert result.disqualified == []
    assert [line.errors for line in result.agents] == [0, 0, 0, 0]
    assert (result["alice"].vpip, result["eve"].vpip) == (100, 0)


def test_siblings_are_entries_only_if_they_are_bots(tmp_path):
    files = {"ann.py": bot(), "ann.json": "{}", "ann/table.bin": "", "ann.v2.py": bot()}
    write(tmp_path, files | {"ann.v2.txt": "", "ann.tar.gz": "", "bob.py": bot()})
    write(tmp_path, {"thief.json": '{"type": "push_fold", "weights": "bob.npz"}'})
    np.savez(tmp_path / "ann.npz", weights=[1])
    shutil.copy(SAVED / "pushfold.npz", tmp_path / "bob.npz")
    found = {at.path.name: [s.name for s in at.siblings] for at in find_entries(tmp_path, None)}
    assert found == {
        "ann.py": ["ann", "ann.json", "ann.npz", "ann.tar.gz"],
        "ann.v2.py": ["ann.v2.txt"],
        "bob.npz": [],
        "bob.py": [],
        "thief.json": [],
    }


def test_an_entry_cannot_own_the_results_by_its_name(tmp_path):
    write(tmp_path, {"league.py": bot(), "league.sqlite": ""})
    assert find_entries(tmp_path / "league.py", tmp_path)[0].siblings == ()


def test_a_config_or_a_link_cannot_name_a_file_outside_its_entry(tmp_path):
    outside = str(shutil.copy(SAVED / "pushfold.npz", tmp_path))
    python = {"type": "python", "class": "bot.py:MyBot"}
    configs = {
        "blueprint": {"type": "blueprint", "file": outside},
        "push_fold": {"type": "push_fold", "weights": "../../pushfold.npz"},
        "class": python | {"class": "../rival.py:MyBot"},
        "params": python | {"params": {"file": outside}},
        "files": python | {"files": ["../rival.txt"]},
        "acpc": {"type": "acpc", "command": ["python3", "../rival.py", "{port}"]},
    }
    entries = write(tmp_path / "in", {"rival.py": bot(), "rival.txt": "", "lone.json": "{}"})
    for name, config in configs.items():
        write(entries / name, {"config.json": json.dumps(config)})
        if config.get("class") == python["class"]:
            write(entries / name, {"bot.py": bot()})
    write(entries, {"lone.json": json.dumps(configs["blueprint"])})
    (entries / "link").mkdir()
    (entries / "link" / "bot.py").symlink_to(entries / "rival.py")
    found = causes(league(entries, **CHECK))
    assert found.keys() == {*configs, "lone", "link"}
    assert all("not part of its entry" in cause for cause in found.values()), found


@pytest.mark.slow
def test_a_remote_entry_needs_a_flag_and_is_never_sent_a_variable(tmp_path, monkeypatch):
    received = []

    class Server(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(str(self.headers))
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'{"action": "call"}')

    monkeypatch.setenv("SOME_KEY", "the-secret")
    with ThreadingHTTPServer(("127.0.0.1", 0), Server) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        plain = {"type": "http", "url": f"http://127.0.0.1:{server.server_port}"}
        greedy = plain | {"headers": {"X-Team": "${SOME_KEY}"}}
        write(tmp_path, {"plain.json": json.dumps(plain), "greedy.json": json.dumps(greedy)})
        refused = causes(league(tmp_path, **CHECK))
        assert ["--allow-remote" in cause for cause in refused.values()] == [True, True]
        assert received == []
        checked = league(tmp_path, allow_remote=True, no_sandbox=True, **CHECK)
        assert league(tmp_path, allow_remote=True, **CHECK) == checked
        server.shutdown()
    assert checked.passed == ["plain"]
    assert "never expands a variable" in causes(checked)["greedy"]
    assert received and "the-secret" not in "".join(received)


@pytest.mark.slow
def test_a_system_that_cannot_confine_is_refused_and_the_report_says_what_held(
    tmp_path, monkeypatch
):
    field, options = ("@calling", "@folding"), QUICK | {"output_dir": tmp_path}
    with monkeypatch.context() as without_landlock:
        without_landlock.setattr("arena.confinement.policy.landlock_version", lambda: 0)
        with pytest.raises(InputError, match=r"no Landlock.*sandbox=.*no_sandbox="):
            league(field, **options)
        assert "were not confined" in league(field, no_sandbox=True, **options).confinement
    again = league(field, **options)
    assert again.hands_played == 0
    assert "An earlier run in this directory was not confined" in again.confinement
    with pytest.raises(InputError, match="contradict"):
        league(field, no_sandbox=True, sandbox="env", **options)


def test_rivals_or_results_that_every_entry_could_read_are_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE_DIR", str(tmp_path / "cache"))
    files = {"ann.py": bot(), "bob/bot.py": bot()}
    exposed, private = write(tmp_path / "cache/in", files), write(tmp_path / "in", files)
    with pytest.raises(InputError, match=r"could read the entry ann.*no_sandbox="):
        league(exposed, **QUICK)
    with pytest.raises(InputError, match="could read the results"):
        league(private, output_dir=tmp_path / "cache/out", **QUICK)
    (private / "bob" / "copy.txt").hardlink_to(private / "ann.py")
    with pytest.raises(InputError, match="hard link"):
        league(private, **QUICK)


@pytest.mark.slow
def test_a_pth_file_makes_a_package_readable(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    [packages] = tmp_path.glob("venv/lib/*/site-packages")
    ours = "".join(f"import site; site.addsitedir({at!r})\n{at}\n" for at in site.getsitepackages())
    write(packages, {"course.pth": f"{ours}{tmp_path / 'course'}\n"})
    files = {"ann.py": bot(top="__import__('course' + '_tools')"), "bob.py": bot()}
    write(tmp_path / "in", files)
    write(write(tmp_path / "course", {"course_tools.py": ""}) / "in", files)

    def check(field):
        main = "from arena.cli.app import main; main()"
        command = [tmp_path / "venv/bin/python", "-c", main, "league", field, "--dry-run"]
        return subprocess.run([*command, "--workers", "0"], capture_output=True, text=True)

    assert "Ready to play: ann, bob" in check(tmp_path / "in").stdout
    assert "could read the entry" in check(tmp_path / "course/in").stderr


@pytest.mark.slow
def test_a_system_that_refuses_the_memory_limit_does_not_blame_the_bot(tmp_path):
    as_on_macos = """import resource
def setrlimit(kind, limits, real=resource.setrlimit):
    if kind == resource.RLIMIT_DATA:
        raise ValueError("current limit exceeds maximum limit")
    real(kind, limits)
resource.setrlimit = setrlimit
"""
    write(tmp_path, {"site/sitecustomize.py": as_on_macos, "bot.py": bot()})
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    flags = ["--dry-run", "--no-sandbox", "--workers", 0]
    checked = run_arena("league", "bot.py", *flags, cwd=tmp_path, env=environment)
    assert "Ready to play: bot" in checked.stdout
