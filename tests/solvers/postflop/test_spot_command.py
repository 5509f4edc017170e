import json
import signal
import subprocess
import zipfile

import numpy as np
import psutil
import pytest
from support import ARENA, SAVED, arena_json, run_arena, wait_until

from arena import InputError
from arena._util.archive import write_archive
from arena.solvers.postflop import SpotSolution

TURN = ["solve", "spot", "--board", "Ah7h2h9c", "--oop", "AA,KQs:0.5,76s", "--ip", "99,AKs,QJs"]
TURN += ["--pot", "10", "--stack", "25", "--bets", "50%,3x", "--bets", "river=allin"]
SAMPLE = SAVED / "spot-v1.npz"
LINE = "check 5 call 3s"


def test_a_saved_solution_answers_as_the_solve_did(tmp_path):
    asked = ["--after", LINE, "--hand", "AsAd"]
    solved = arena_json(*TURN, *asked, "-o", tmp_path / "spot.npz")
    assert solved == arena_json("solve", "spot", "--load", tmp_path / "spot.npz", *asked)
    assert solved["exploitability_percent"] <= 0.5
    assert (solved["board"], solved["actions"]) == ("Ah7h2h9c3s", ["check", "all-in"])
    assert solved["oop_value"] + solved["ip_value"] == pytest.approx(20)
    assert list(solved["hands"][0]["strategy"].values()) == solved["strategy"]["AsAd"]


def test_the_first_version_of_the_file_still_opens():
    solution = SpotSolution.load(SAMPLE)
    # Measured afresh, so that tables in another order would show.
    assert 100 * solution._game.exploitability() == pytest.approx(
        solution.exploitability_percent, abs=1e-4
    )
    assert solution.node(LINE).actions == ["check", "all-in"]


@pytest.mark.slow
def test_the_text_has_memory_frequencies_grids_and_a_plot(tmp_path):
    done = run_arena(*TURN, "--plot", tmp_path / "spot.png")
    assert "of memory" in done.stderr
    assert "oop to act on Ah7h2h9c: pot 10" in done.stdout
    assert "\ncheck: " in done.stdout
    assert (tmp_path / "spot.png").read_bytes().startswith(b"\x89PNG")
    listed = run_arena("solve", "spot", "--load", SAMPLE, "--after", "5", "--hand", "99").stdout
    assert listed.count("(0.00)") == 3  # a fold, with each pair of nines that the board leaves


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--after", "7"], "oop's actions at the start: check, bet 5, all-in"),
        (["--after", "5 check"], "ip's actions after 'bet 5': fold, call, raise 15, all-in"),
        (["--after", "check check"], "the river card is due"),
        (["--after", "check check 7h"], "already on the board"),
        (["--after", "allin call 3s"], "the betting is over"),
        (["--hand", "QQ"], "has no 'QQ' in range"),
        (["--load", SAMPLE], "leave out --board"),
        (["--max-raises", "many"], "--max-raises must be"),
    ],
)
def test_mistakes_are_refused_before_the_solve(arguments, cause):
    done = run_arena(*TURN, *arguments, status=2)
    assert cause in done.stderr
    assert "memory" not in done.stderr


def test_a_tree_that_cannot_fit_is_refused_with_its_size():
    spot = ["-b", "Ah7d2c", "--oop", "random", "--ip", "random", "--pot", 5, "--stack", 100]
    assert "GB of memory, but" in run_arena("solve", "spot", *spot, status=2).stderr


def test_another_file_is_not_replaced(tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert "already exists" in run_arena(*TURN, "-o", tmp_path / "notes", status=2).stderr
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.slow
def test_ctrl_c_shows_and_saves_the_result_so_far(tmp_path):
    command = [*ARENA, *TURN, "-i", "1e9", "--workers", "1", "--json", "-o", tmp_path / "spot.npz"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"memory" in process.stderr.readline()
        cpu_times = psutil.Process(process.pid).cpu_times
        started = cpu_times().user
        wait_until(lambda: cpu_times().user > started + 0.3)
        process.send_signal(signal.SIGINT)
        shown = json.loads(process.communicate()[0])
    assert process.returncode == 130
    assert 0 < shown["iterations"] == SpotSolution.load(tmp_path / "spot.npz").iterations


def with_cell(array, index, value):
    array[index] = value
    return array


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("nodes", lambda nodes: nodes[:-1]),
        ("nodes", lambda nodes: with_cell(nodes, (0, 1), 1e6)),
        ("nodes", lambda nodes: with_cell(nodes, (-1, 0), 5)),
        ("nodes", lambda nodes: with_cell(nodes, (-1, 0), 9)),
        ("average", lambda average: average[:-8]),
        ("average", lambda average: np.tile(average, 2)),
        ("average", lambda average: with_cell(average, 0, np.nan)),
        ("weights", lambda weights: weights[:1]),
    ],
)
def test_a_damaged_file_is_refused(name, damage, tmp_path):
    with zipfile.ZipFile(SAMPLE) as file, np.load(SAMPLE) as saved:
        header = json.loads(file.read("header.json"))
        arrays = {key: saved[key] for key in ("nodes", "average", "weights")}
    write_archive(tmp_path / "bad.npz", header, arrays | {name: damage(arrays[name])})
    with pytest.raises(InputError, match=r"bad\.npz: damaged"):
        SpotSolution.load(tmp_path / "bad.npz")
