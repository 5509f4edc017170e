"""`arena hands`, and history files as people save them."""

import gzip
import io
import json
import signal
import subprocess
import time
import tracemalloc

import pytest
from support import ARENA, FIVE_SIMPLE, SAVED, arena_json, full_disk, run_arena
from support.hand_samples import NAMES, as_ohh, encoded, game_numbers, outcomes, random_hands

from arena import InputError
from arena.histories.ohh.splitter import split_hands
from arena.histories.reader import history_files
from arena.histories.source import MAX_HAND_BYTES, Blocks
from arena.histories.tasks import nothing
from arena.runs.hands.run import Histories, ledger_of
from arena.stats.ledger_builder import LedgerBuilder

STATES = list(random_hands(5))
HANDS = [json.loads(json.dumps({"ohh": as_ohh(state)}).replace("P0", "Zoë")) for state in STATES]
LINES = [json.dumps(hand, ensure_ascii=False) for hand in HANDS]
TEXT = "\n\n".join(LINES)
FORMS = {
    "no blank lines": "\n".join(LINES).encode(),
    "run together": "".join(LINES).encode(),
    "indented with CRLF": "\n\n".join(json.dumps(hand, indent=2) for hand in HANDS)
    .replace("\n", "\r\n")
    .encode(),
    "a JSON list": json.dumps(HANDS, indent=0).encode(),
    "files with a BOM, joined": b"".join(line.encode("utf-8-sig") for line in LINES),
    "a code fence": f"```json\n{TEXT}\n```".encode(),
    "UTF-16": TEXT.encode("utf-16"),
    "UTF-16 without a BOM": TEXT.encode("utf-16-be"),
    "Windows ANSI": TEXT.encode("cp1252"),
    "decomposed accents": TEXT.replace("ë", "e\u0308").encode(),
    "gzip in parts": b"".join(gzip.compress(line.encode()) for line in LINES),
    "gzipped UTF-16": gzip.compress(TEXT.encode("utf-16")),
    "another letter case": TEXT.replace("Holdem", "holdem").replace("Post BB", "POST BB").encode(),
    "more keys": TEXT.replace('{"ohh"', '{"note": "}{\\"", "ohh"').encode(),
    "numbers as text": TEXT.replace('"big_blind_amount": 2', '"big_blind_amount": "2"').encode(),
}


@pytest.fixture
def read(tmp_path):
    def summary_of(data):
        (tmp_path / "a.ohh").write_bytes(data)
        histories = Histories([str(tmp_path / "a.ohh")], workers=0)
        list(histories.batches(nothing))
        return histories.summary

    return summary_of


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_file_gives_the_same_hands(form):
    played = outcomes(FORMS[form])
    assert [hand.state for hand in played] == STATES
    assert {hand.names[0] for hand in played} == {"Zoë"}


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (LINES[0][:700], "cut short"),
        (LINES[0][: LINES[0].index("[") + 1], "cut short"),
        ("a note to myself", "not a hand"),
        ('{"type": "random"}', "ohh is missing"),
        ('{"ohh": ' + "[" * 10**5, "limit of 32 levels"),
        ('{"ohh": "' + "x" * MAX_HAND_BYTES + '"}', "limit of 32 MB"),
        (LINES[0].replace("Zoë", "x" * 1001), "at most 1000 characters"),
    ],
    ids=range(7),
)
def test_damage_costs_one_hand_and_is_named(read, damage, cause):
    summary = read("\n".join([*LINES[:2], damage, *LINES[2:]]).encode())
    assert (summary.valid, summary.invalid) == (5, 1)
    assert summary.problems[0].line == 3
    assert cause in summary.problems[0].cause


def test_a_broken_gzip_file_gives_what_it_holds_and_says_so(read):
    packed = gzip.compress(TEXT.encode())
    for data, cause in [(packed[:-3], "cut short"), (packed + b"junk", "damaged")]:
        summary = read(data)
        assert (summary.valid, summary.invalid) == (5, 1)
        assert cause in summary.problems[0].cause


@pytest.mark.parametrize("data", [b"", b"\n", b"PokerStars Hand #1", b'{"a": 1}' * 500, b"\0" * 9])
def test_a_file_without_hands_is_refused(read, data):
    with pytest.raises(InputError, match=r"no hands|not a hand history"):
        read(data)


def test_a_directory_gives_its_histories(tmp_path):
    for name in ("b.OHH", "a.ohh.gz", "hands.jsonl", "results.json", "._b.ohh"):
        (tmp_path / name).touch()
    found = [name.rpartition("/")[2] for name in history_files([str(tmp_path)])]
    assert found == ["a.ohh.gz", "b.OHH", "hands.jsonl"]


def test_splitting_takes_constant_memory():
    packed = io.BytesIO(gzip.compress(encoded(STATES) * 20) * 100)  # 25 MB of text
    tracemalloc.start()
    count = sum(1 for _ in split_hands(Blocks(packed)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 10_000
    assert peak < 3_000_000


def test_stats_are_those_of_the_live_hands(tmp_path):
    states, live = list(random_hands(200, max_raises=1, chip=1)), LedgerBuilder()
    for state in states:
        live.add(state, NAMES[: state.seats])
    (tmp_path / "a.ohh").write_bytes(encoded(states))
    ledgers = [
        live.ledger().to_dict(),
        ledger_of(Histories([str(tmp_path / "a.ohh")], workers=0)).to_dict(),
    ]
    for line in ledgers[0]["agents"] + ledgers[1]["agents"]:
        del line["corrections"]  # a history does not record them
    assert ledgers[0] == ledgers[1]


def test_the_first_releases_file_still_verifies():
    histories = Histories([str(SAVED / "hands-1.ohh")])
    assert ledger_of(histories).hands == histories.summary.hands == 3


def test_verify_and_stats_account_for_every_hand(tmp_path):
    wrong = LINES[1].replace('"Post BB", "amount": 2', '"Post BB", "amount": 3')
    lines = [*LINES, wrong.replace('"1"', '"77"'), LINES[0].replace("Holdem", "Omaha")]
    text = "\n".join(lines).replace("Zoë", "[red]\\u001b[2J")
    printed = run_arena("hands", "verify", "-", input=text, status=1).stdout
    assert "line 6, hand 77: Preflop action" in printed
    assert "7 hands: 5 valid, 1 invalid, 1 skipped\n  1 skipped for Omaha" in printed
    done = run_arena("hands", "stats", "-", "--json", "--html", tmp_path / "a.html", input=text)
    stats = json.loads(done.stdout)
    assert (stats["hands"], stats["invalid"], stats["skipped"]) == (5, 1, 1)
    assert sum(line["profit"] for line in stats["agents"]) == pytest.approx(0)
    assert "1 skipped for Omaha" in done.stderr
    assert "skipped for Omaha" in (tmp_path / "a.html").read_text()
    shown = run_arena("hands", "show", "-", "--hand", 77, "-n", 2, input=text).stdout
    assert "Seat 1: [red]\\x1b[2J" in shown
    assert "the amount due is 2" in shown
    assert shown.endswith("Not replayed: Omaha\n\n")


def test_show_tells_a_hand():
    shown = run_arena("hands", "show", SAVED / "hands-1.ohh").stdout
    assert shown == (SAVED / "hands-1.txt").read_text()


def generate(path, *arguments):
    return [*ARENA, "generate", *FIVE_SIMPLE, "--workers", "0", "-s", "1", "-o", path, *arguments]


@pytest.mark.slow
def test_generate_survives_a_full_disk_and_then_appends(tmp_path):
    path = tmp_path / "a.ohh.gz"
    full = subprocess.run(
        generate(path),
        capture_output=True,
        text=True,
        **full_disk(9000),
    )
    kept = len(game_numbers(path.read_bytes()))
    assert full.returncode == 1
    assert f"File too large; {kept} whole hands" in full.stderr
    path.write_bytes(path.read_bytes() + b"\x1f\x8b\x08")
    subprocess.run(generate(path, "--append", "-n", "20"), check=True, capture_output=True)
    assert game_numbers(path.read_bytes()) == list(range(1, kept + 21))
    assert arena_json("hands", "verify", path)["valid"] == kept + 20


def test_generate_stops_cleanly_at_a_closed_pipe():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(generate("-", "-n", "0"), **pipes) as process:
        assert b'"ohh"' in process.stdout.readline()
        process.stdout.close()
        message = process.stderr.read().decode()
    assert process.returncode == 1
    assert "closed the pipe" in message
    assert "Traceback" not in message


def test_generate_leaves_whole_hands_in_a_pipe_at_ctrl_c():
    command = generate("-", "-n", "0", "--workers", "1")
    with subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=0) as process:
        first = process.stdout.read(1)
        time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert game_numbers(first + process.stdout.readall())
    assert process.returncode == 130


@pytest.mark.slow
def test_a_report_replaces_only_a_report(tmp_path):
    bot, command = tmp_path / "my_bot.py", ("hands", "stats", SAVED / "hands-1.ohh", "--html")
    bot.write_text("class MyBot: ...\n")
    assert "--force" in run_arena(*command, bot, status=2).stderr
    assert bot.read_text() == "class MyBot: ...\n"
    run_arena(*command, bot, "--force")
    run_arena(*command, bot)
