"""What an MIT Pokerbots bot is sent, and what becomes of its answers and its process."""

import re

import anyio
import pytest
from support import arena_json, is_running, play, run_arena, wait_until
from support.pokerbots import STAKES, python_bot

from arena import AllIn, Bet, Call, Correction, Deal, Fold, GameState, RunError, compare, load_agent
from arena.agents import CallingAgent, ReplayAgent

DEAL = Deal(["AsKd", "7c7h"], "2c3d4h9sJs")


@pytest.fixture(autouse=True)
def logs(tmp_path, monkeypatch):
    monkeypatch.setenv("BOT_LOGS", str(tmp_path))
    yield
    wait_until(lambda: not any(map(is_running, logged(tmp_path, "pids"))), seconds=5)


def logged(folder, name):
    return [line for file in folder.glob(name) for line in file.read_text().splitlines()]


def own_table(dealer=0):
    return GameState(
        [500, 500], small_blind=5, big_blind=10, dealer=dealer, max_raises=None, chip=1
    )


# The engine at mitpokerbots/engine sent the same lines for these cards and actions.
TRANSCRIPTS = [
    (0, {"H": "F"}, [], ["P0 HAs,Kd", "F D-5"]),
    (1, {}, [Fold()], ["P1 HAs,Kd F D5"]),
    (
        0,
        {"H": "R30", "R40": "R100"},
        [Call(), Bet(40), Call(), Call(), Bet(10)],
        [
            "P0 HAs,Kd",
            "R30 C B2c,3d,4h R40",
            "R100 C B2c,3d,4h,9s K",
            "K B2c,3d,4h,9s,Js R10",
            "C O7c,7h D-140",
        ],
    ),
    (
        1,
        {},
        [Call(), AllIn()],
        [
            "P1 HAs,Kd C",
            "K B2c,3d,4h",
            "K R490",
            "C B2c,3d,4h,9s",
            "K K B2c,3d,4h,9s,Js",
            "K K O7c,7h D-500",
        ],
    ),
    (
        0,
        {"H": "R500"},
        [Call()],
        [
            "P0 HAs,Kd",
            "R500 C B2c,3d,4h K",
            "K B2c,3d,4h,9s K",
            "K B2c,3d,4h,9s,Js K",
            "K O7c,7h D-500",
        ],
    ),
]


@pytest.mark.parametrize(("dealer", "answers", "rivals_actions", "lines"), TRANSCRIPTS)
def test_the_lines_are_the_engines(tmp_path, dealer, answers, rivals_actions, lines):
    bot = load_agent(python_bot(tmp_path / "bot", answers))
    play(own_table(dealer), [bot, ReplayAgent(rivals_actions)], deal=DEAL, strict=True)
    anyio.run(bot.close)
    *sent, last = logged(tmp_path, "lines")
    clocks = [float(re.match(r"T(\d+\.\d{3}) ", line)[1]) for line in sent]
    assert clocks[0] == 30 and clocks == sorted(clocks, reverse=True)
    assert [line.partition(" ")[2] for line in sent] == lines
    assert last == "Q"


@pytest.mark.parametrize(
    ("answer", "action", "correction"),
    [
        ("R20", Bet(20), None),
        ("K", Fold(), Correction.BELOW_CALL),
        ("R19", Fold(), Correction.ERROR),
        ("R501", Fold(), Correction.ERROR),
        ("R20.5", Fold(), Correction.ERROR),
        ("", Fold(), Correction.ERROR),
    ],
)
def test_an_illegal_answer_is_played_as_the_engine_plays_it(tmp_path, answer, action, correction):
    bot = load_agent(python_bot(tmp_path / "bot", {"H": answer}))
    for _ in range(2):
        move = play(own_table(), [bot, CallingAgent()]).actions[0]
        assert (move.action, move.correction) == (action, correction)
    anyio.run(bot.close)
    assert len(logged(tmp_path, "pids")) == 1


def test_each_stretch_and_each_match_has_a_new_process(tmp_path):
    others_running = """
import os, pathlib
pids = pathlib.Path(os.environ["BOT_LOGS"], "pids")
pids.touch()
assert not any(os.path.exists(f"/proc/{pid}") for pid in pids.read_text().split())
"""
    bot = python_bot(tmp_path / "bot", skeleton=STAKES.replace("1000", "4"), before=others_running)
    compare(bot, "@random", num_games=12, stretch=6, workers=0, strict=True)
    seatings, stretches, matches_in_a_stretch = 2, 2, 2
    assert len(logged(tmp_path, "pids")) == seatings * stretches * matches_in_a_stretch


@pytest.mark.parametrize(
    ("answer", "cause"), [("exit", "it exited with status 7"), ("hang", "Timeout")]
)
@pytest.mark.slow
def test_a_process_that_fails_is_replaced_a_few_times(tmp_path, answer, cause):
    bot = python_bot(tmp_path / "bot", {"H": answer})
    games = 30 if answer == "exit" else 1
    flags = "-n", games, "--act-timeout", 2, "--workers", 0, "-s", 1
    played = run_arena("compare", bot, "@calling", *flags)
    assert cause in played.stderr
    assert 2 <= len(logged(tmp_path, "pids")) <= 12


def test_a_bot_that_cannot_start_stops_the_run(tmp_path):
    bot = python_bot(tmp_path / "bot", before="raise SystemExit(3)\n")
    with pytest.raises(RunError, match="bot could not start: it exited with status 3 before"):
        compare(bot, "@calling", workers=0)


def test_a_hand_at_another_table_is_refused(tmp_path):
    bot = load_agent(python_bot(tmp_path / "bot"))
    with pytest.raises(RunError, match=r"plays only the table in its skeleton \(heads-up, 50 bb"):
        play(GameState([400, 400], small_blind=1, big_blind=2, chip=1), [bot, CallingAgent()])


@pytest.mark.slow
def test_a_best_response_can_probe_it(tmp_path):
    result = arena_json("exploit", python_bot(tmp_path / "bot"), "-n", 4, "--probes", 3, "-s", 1)
    assert (result["stack"], result["errors"]) == (50, 0)
