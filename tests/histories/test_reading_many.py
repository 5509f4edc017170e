"""Repeats, folders and worker processes."""

import gzip
import json
import os
import shutil
import signal
import subprocess
import tracemalloc

import pytest
from support import ARENA, arena_json, run_arena
from support.hand_samples import SAMPLES, encoded, outcomes, random_hands

from arena import InputError
from arena.histories import batches
from arena.histories.formats import WRITERS, encode
from arena.histories.reader import history_files
from arena.histories.repeats import SeenKeys
from arena.runs.hands.run import Histories, ledger_of

STATES = list(random_hands(60))


def keys(data):
    return [each.key for each in outcomes(data)]


def test_a_repeat_counts_once_with_a_note():
    done = run_arena("hands", "stats", SAMPLES / "misread" / "same-hand-twice.ohh", "--json")
    stats = json.loads(done.stdout)
    assert (stats["hands"], stats["repeated"]) == (1, 1)
    assert {agent["name"]: agent["profit"] for agent in stats["agents"]}["Ann"] == 2
    assert "Left out 1 repeat" in done.stderr


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"Example"', '"Other"'),
        ('"T"', '"U"'),
        ("2025-01-01", "2025-01-02"),
        ('"Ann"', '"Al"'),
        ("200", "201"),
        ('"9h"', '"9d"'),
        ('"1"', '"2"'),
    ],
)
def test_hands_that_differ_in_anything_are_no_repeats(old, new):
    text = (SAMPLES / "misread" / "covering-bet-marked-all-in.ohh").read_text()
    assert keys(text) != keys(text.replace(old, new))
    assert keys(text) == keys(json.dumps(json.loads(text), indent=2))


def test_hole_cards_part_labelled_hands_but_not_two_players_exports():
    text = (SAMPLES / "stars-tournament.txt").read_text()
    assert keys(text) == keys(text.replace("Dealt to Bob [9c 4d]", "Dealt to Ann [Ah Qd]"))
    walk = "STATE:1:f:{}|Th7s:50|-50:Bob|Ann"
    assert keys(walk.format("3c4c")) != keys(walk.format("3c5c"))


def test_our_hands_are_the_same_in_every_format():
    for hand in outcomes(encoded(STATES[:20], 10**17)):
        assert {keys(encode(hand, format))[0] for format in WRITERS} == {hand.key}


@pytest.mark.slow
def test_keys_take_a_few_bytes_each():
    seen, step = SeenKeys(), 0x9E3779B97F4A7C15
    for count in range(1, 20_000):
        seen.add(count * step % 2**64)
    tracemalloc.start()
    for count in range(20_000, 120_000):
        assert seen.add(count * step % 2**64)
    assert tracemalloc.get_traced_memory()[0] < 14 * 100_000
    tracemalloc.stop()
    assert (seen.add(step), seen.add(0), seen.add(0)) == (False, True, True)


def test_workers_give_what_one_process_gives(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_HANDS", 7)
    (tmp_path / "a.ohh").write_bytes(encoded(STATES[:40]) + b"junk\n")
    (tmp_path / "b.ohh.gz").write_bytes(gzip.compress(encoded(STATES[25:], 26)))
    shutil.copy(SAMPLES / "gg.txt", tmp_path)
    alone, together = (Histories(history_files([str(tmp_path)]), workers=n) for n in (0, 2))
    assert ledger_of(alone) == ledger_of(together)
    assert alone.summary == together.summary
    assert (alone.summary.valid, alone.summary.invalid, alone.summary.repeated) == (63, 1, 15)


def test_a_folder_gives_the_text_files_that_are_histories(tmp_path):
    folder = tmp_path / "site" / "me"
    folder.mkdir(parents=True)
    with pytest.raises(InputError, match="no hand histories"):
        history_files([str(tmp_path)])
    for name in ("gg.txt", "match.log", "live.phhs"):
        shutil.copy(SAMPLES / name, folder)
    (folder / "notes.txt").write_text("Ann calls too much")
    (folder / "summary.txt").write_text("PokerStars Tournament #1, No Limit Hold'em")
    found = [name.rpartition("/")[2] for name in history_files([str(tmp_path)])]
    assert found == ["gg.txt", "live.phhs", "match.log"]


def test_an_acpc_log_takes_other_stakes_and_no_other_format_does(tmp_path):
    log = "STATE:0:r10000c///:AsAd|5dJd/2sTh2h/Qh/8h:10000|-10000:Bob|Ann\n"
    assert "--stack 200" in run_arena("hands", "verify", "-", input=log, status=1).stdout
    assert arena_json("hands", "verify", "-", "--stack", 100, input=log)["valid"] == 1
    refused = run_arena("hands", "verify", SAMPLES / "gg.txt", "--stack", 100, status=2)
    assert "ACPC logs only" in refused.stderr


def test_a_cash_out_is_no_rake_and_mixed_currencies_are_noted():
    done = run_arena("hands", "stats", SAMPLES / "gg.txt", "--json")
    money = {a["name"]: (a["profit"], a["rake"]) for a in json.loads(done.stdout)["agents"]}
    assert money == {"Hero": (1862, 4), "24e6": (-1857.5, 2), "69bd": (-1, 0)}
    assert "in chips and USD" in done.stderr


@pytest.mark.slow
def test_ctrl_c_ends_the_workers_quietly():
    command = [*ARENA, "hands", "verify", "-", "--workers", "2"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        process.stdin.write(encoded(STATES) * 20)  # returns once two batches have been read
        process.stdin.flush()
        os.killpg(process.pid, signal.SIGINT)
        errors = process.communicate()[1].decode()  # returns once no worker holds the pipes
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert "leaked" not in errors
