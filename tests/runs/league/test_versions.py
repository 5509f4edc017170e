"""A league's matches belong to the files that their entries played with."""

import psutil
import pytest
from support.bot_sources import bot, write

from arena import league

QUICK = {"num_games": 10, "players": 2, "workers": 0}
# Only in a match, and under a name that no string holds.
READS = """
name = "." + "style"
if "bob" in state.names and (Path(__file__).parent / name).read_text() == "shove":
    return AllIn()
return Fold() if state.to_call else Call()
"""


@pytest.mark.parametrize(
    ("folder", "options"), [("ann/", {"workers": 1}), ("", {"no_sandbox": True})]
)
@pytest.mark.slow
def test_matches_are_played_again_when_a_file_that_was_opened_changes(tmp_path, folder, options):
    files = {f"{folder}ann.py": bot(READS, "from pathlib import Path"), f"{folder}.style": "fold"}
    entries = write(tmp_path / "in", files | {"bob.py": bot(), "cat.py": bot()})
    options = QUICK | options | {"output_dir": tmp_path / "out"}
    first = league(entries, **options)
    assert (first.hands_played, first["ann"].vpip, first["ann"].errors) == (60, 0, 0)
    write(entries, {f"{folder}.style": "shove"})
    second = league(entries, **options)
    assert second.hands_played == 40
    assert second["ann"].vpip > 0
    write(entries, {f"{folder}.style": "fold"})
    third = league(entries, **options)
    assert (third.hands_played, third.agents) == (0, first.agents)


@pytest.mark.slow
def test_an_entrys_own_log_starts_no_new_version(tmp_path):
    logs = bot("print(hand_id, file=open('seen.txt', 'a'), flush=True)\nreturn Call()")
    entries = write(tmp_path / "in", {"ann/bot.py": logs, "bob.py": bot()})
    options = QUICK | {"output_dir": tmp_path / "out", "no_sandbox": True}
    assert [league(entries, **options).hands_played for _ in range(2)] == [20, 0]
    assert (entries / "ann/seen.txt").exists()


@pytest.mark.slow
def test_an_entry_is_not_believed_about_files_that_are_not_its_own(tmp_path):
    out = tmp_path / "out"
    tries = f"try:\n    open({str(out)!r} + '/results.json')\nexcept OSError:\n    pass"
    entries = write(tmp_path / "in", {"ann.py": bot(top=tries), "bob.py": bot()})
    assert [league(entries, output_dir=out, **QUICK).hands_played for _ in range(2)] == [20, 0]


@pytest.mark.slow
def test_each_entry_has_one_process_for_all_its_matches_and_none_is_left(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.runs.league.running_bots.ALWAYS_KEPT", 2)
    says = bot(top="import os; print(os.getpid(), flush=True)")
    entries = write(tmp_path / "in", {f"{name}.py": says for name in "abcd"})
    before = psutil.Process().children(recursive=True)

    def process_ids(out):
        result = league(entries, output_dir=tmp_path / out, seed=1, **QUICK)
        logs = (tmp_path / out / "logs").iterdir()
        words = [word for log in logs for word in log.read_text().split()]
        return result.agents, list(filter(str.isdigit, words))

    agents, kept = process_ids("kept")
    assert len(kept) == len(set(kept)) == 4
    monkeypatch.setattr("arena.runs.league.running_bots.available_memory", lambda: 1)
    same_agents, restarted = process_ids("short of memory")
    assert same_agents == agents
    assert len(restarted) > 4
    assert set(psutil.Process().children(recursive=True)) <= set(before)
