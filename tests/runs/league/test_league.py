"""`arena league`, with real processes. test_league_table.py has the rankings' arithmetic."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from support import ARENA, SAVED, arena_json, is_running, run_arena, wait_until
from support.bot_sources import bot, write

from arena import InputError, compare, league
from arena.runs.league.entry_search import find_entries

QUICK = {"num_games": 10, "players": 2, "workers": 0}
SHOVER = bot("return AllIn() if self.rng.random() < 0.5 else Call()")
FOLDER = bot("return Fold() if state.to_call else Call()")


def test_entries_are_named_after_their_files_and_folders(tmp_path, caplog):
    config = '{"type": "python", "class": "carol.py:MyBot"}'
    files = {"alice.py": bot(top="import shared\nopen('odds.json')"), "shared.py": ""}
    files |= {"bob/main.py": bot(), "bob/ranges.json": "{}", "odds.json": "[]", "forgot.py": "x=1"}
    files |= {"carol.py": bot(), "carol.json": config, "dave.zip": "", "out/results.json": ""}
    found = find_entries([write(tmp_path, files), tmp_path / "bob", "@calling"], tmp_path / "out")
    assert [entry.name for entry in found] == ["alice", "bob", "carol", "forgot", "calling"]
    assert "dave.zip' is not seated" in caplog.text


@pytest.mark.slow
def test_a_dry_run_reports_all_problems_together_and_writes_nothing(tmp_path):
    entries = {
        "good/bot.py": bot(top="class Base(Agent):\n    async def act(self, h, s): pass").replace(
            "MyBot(Agent)", "MyBot(Base)"
        ),
        "good/ranges.json": "{}",
        "syntax.py": bot("return Call("),
        "raises.py": bot("raise RunError('stop everything')"),
        "twins.py": bot() + bot().replace("MyBot", "Twin"),
        "exits.py": bot(top="import os; os._exit(7)"),
    }
    write(tmp_path / "entries", entries)
    flags = ["-o", "out", "--dry-run", "--workers", 0]
    checked = arena_json("league", "entries", *flags, cwd=tmp_path, status=1)
    causes = {each["name"]: each["cause"] for each in checked["disqualified"] + checked["warnings"]}
    assert checked["passed"] == ["good"]
    expected = {"syntax": "SyntaxError", "twins": "2 agents", "exits": "status 7", "raises": "stop"}
    assert causes.keys() == expected.keys()
    assert all(expected[name] in causes[name] for name in causes)
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_reruns_play_only_what_is_new_and_end_as_a_fresh_run_does(tmp_path):
    entries = write(tmp_path / "entries", {"ann.py": SHOVER, "bob.py": FOLDER})
    options = QUICK | {"output_dir": tmp_path / "out"}
    first = league(entries, **options)
    assert (first.hands_played, first["bob"].vpip) == (20, 0)
    # It passes its trial, whose opponent has another name, and dies in a match.
    dies = bot("return os._exit(1) if 'bob' in state.names else AllIn()", "import os")
    write(entries, {"al.py": dies, "bob.py": bot(), "<b>.json": '{"type": "random"}'})
    second = league(entries, **options)
    [problem] = second.disqualified
    assert (problem.name, second.hands) == ("al", 60)
    assert "exit status 1" in problem.cause
    assert [(each.name, each.version, each.is_current) for each in second.versions] == [
        ("bob", 1, False),
        ("bob", 2, True),
    ]
    assert second.versions[0].bb_per_hand == first["bob"].rate
    page, text = ((tmp_path / "out" / name).read_text() for name in ("report.html", "results.md"))
    for part in ("Run-off", "Winnings", "Cross table", "Time used", "exit status 1", "Versions"):
        assert part in page
        assert part in text
    assert "<bdi>&lt;b&gt;</bdi>" in page
    assert first.seed >= 2**62
    assert str(first.seed) not in page + text
    (entries / "al.py").unlink()
    third = league(entries, **options)
    assert (third.hands_played, third.agents) == (0, second.agents)
    assert third == league(entries, **QUICK | {"seed": first.seed, "workers": 1})


@pytest.mark.slow
def test_a_time_bank_charges_only_its_own_bot_and_then_checks_or_folds(tmp_path):
    slow = bot("time.sleep(0.2 * ('quick' in state.names))\nreturn AllIn()", "import time")
    write(tmp_path, {"slow.py": slow, "quick.py": bot()})
    result = league(tmp_path, **QUICK | {"num_games": 50, "time_bank": 10})  # one second
    used = result.time_used
    assert (used["slow"].empty_banks, used["quick"].empty_banks, result.disqualified) == (1, 0, [])
    assert result["slow"].errors == used["slow"].decisions_lost > 50
    assert result["quick"].errors == 0
    assert "slow emptied its time bank" in str(result)


@pytest.mark.slow
def test_a_bot_that_spins_is_disqualified(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.isolation.connection.GRACE_SECONDS", 0.1)
    write(tmp_path, {"spins.py": bot("while True: pass")})
    checked = league(tmp_path / "spins.py", dry_run=True, act_timeout=0.1, workers=0)
    assert "3 times; last, it did not answer" in checked.disqualified[0].cause


@pytest.mark.slow
def test_it_survives_kill_9_and_keeps_its_seed_secret_until_the_end(tmp_path):
    hold, pid = str(tmp_path / "hold"), tmp_path / "pid"
    waits = f"""
    while "bob" in state.names and os.path.exists({hold!r}):
        open({str(pid)!r}, "a").write(f"{{os.getpid()}} "); time.sleep(0.05)
    return Call()
    """
    entries = {"ann.py": SHOVER, "bob.py": FOLDER, "cat.py": bot(waits, "import os, time")}
    write(tmp_path, {"hold": ""} | {f"in/{name}": text for name, text in entries.items()})
    command = ["league", "in", "-o", "out", "-n", "10", "-p", "2", "--workers", "0"]
    command.append("--no-sandbox")  # cat writes its process id
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*ARENA, *command], cwd=tmp_path, **output) as killed:
        try:
            wait_until(lambda: pid.exists() and pid.read_text())
            assert "another run" in run_arena(*command, cwd=tmp_path, status=2).stderr
        finally:
            killed.kill()
        printed = killed.stdout.read()
    wait_until(lambda: not is_running(pid.read_text().split()[0]))
    (tmp_path / "hold").unlink()
    resumed = arena_json(*command, cwd=tmp_path)
    assert str(resumed["seed"]) not in printed
    assert resumed.pop("hands_played") == 20
    fresh = league(tmp_path / "in", seed=resumed["seed"], **QUICK).to_dict()
    assert fresh.pop("hands_played") == 60
    assert resumed.pop("confinement") != fresh.pop("confinement")
    assert resumed == json.loads(json.dumps(fresh))


def test_a_league_replaces_no_other_results_and_refuses_what_it_cannot_read(tmp_path):
    field = "@calling", "@folding"
    compare(field, num_games=1, workers=0, output_dir=tmp_path)
    with pytest.raises(InputError, match="another kind of run"):
        league(field, output_dir=tmp_path)
    (out := tmp_path / "out").mkdir()
    shutil.copy(SAVED / "league-1.sqlite", out / "league.sqlite")
    with closing(sqlite3.connect(out / "league.sqlite")) as database:
        database.execute("PRAGMA user_version = 9")
    with pytest.raises(InputError, match="version 9"):
        league(field, output_dir=out)
    (out / "league.sqlite").write_text("my notes")
    with pytest.raises(InputError, match="holds something else"):
        league(field, output_dir=out)


def test_a_saved_league_goes_on_without_playing(tmp_path):
    shutil.copy(SAVED / "league-1.sqlite", tmp_path / "league.sqlite")
    field = [{"type": kind} for kind in ("all_in", "folding")]
    result = league(field, output_dir=tmp_path, **QUICK)
    assert (result.hands_played, result["all_in"].bb_per_hand, result.seed) == (0, 0.75, 1)
