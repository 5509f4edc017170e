import json
import signal
import subprocess
import time

import pytest
from support import ARENA, FIVE_SIMPLE, arena_json, run_arena

from arena import generate


def hands_in(path):
    lines = path.read_text().split("\n")
    assert set(lines[1::2]) == {""}
    return [json.loads(line)["ohh"] for line in lines[:-1:2]]


@pytest.mark.slow
def test_the_defaults_use_the_shipped_field_from_any_folder(tmp_path):
    flags = "-n", 150, "-s", 1, "--workers", 1
    assert arena_json("generate", "-o", "hands.ohh", *flags, cwd=tmp_path)["hands"] == 150
    hands = hands_in(tmp_path / "hands.ohh")
    assert {len(hand["players"]) for hand in hands} == {2, 3}
    assert len({player["name"] for hand in hands for player in hand["players"]}) == 8
    stacks = [player["starting_stack"] for hand in hands for player in hand["players"]]
    assert 1000 <= min(stacks) < 1100 < 2900 < max(stacks) <= 3000


def test_a_seed_gives_the_same_bytes_on_any_workers(tmp_path):
    for workers in (0, 2):
        output = tmp_path / f"{workers}.ohh"
        generate(FIVE_SIMPLE, output=output, seed=1, workers=workers, max_players=9)
    assert (tmp_path / "0.ohh").read_bytes() == (tmp_path / "2.ohh").read_bytes()
    assert len(hands_in(tmp_path / "0.ohh")) == 1000


def test_one_agent_can_fill_a_checked_table(tmp_path):
    output = tmp_path / "hands.ohh"
    generate(
        {"type": "random"},
        output=output,
        num_games=5,
        min_players=16,
        check=True,
        seed=1,
        workers=0,
    )
    for hand in hands_in(output):
        assert len({player["name"] for player in hand["players"]}) == 16


def test_a_refused_run_leaves_the_file_even_with_force(tmp_path):
    (output := tmp_path / "hands.ohh").write_text("precious")
    for mistake in (["--big-blind", 1], ["--workers", -1]):
        run_arena("generate", FIVE_SIMPLE[0], "-o", output, "--force", *mistake, status=2)
    assert output.read_text() == "precious"


def test_an_endless_run_stops_on_whole_hands(tmp_path):
    output = tmp_path / "hands.ohh"
    command = [*ARENA, "generate", FIVE_SIMPLE[3], "-o", output, "-n", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        while run.poll() is None and not (output.exists() and output.stat().st_size):
            time.sleep(0.01)
        run.send_signal(signal.SIGINT)
        result = json.loads(run.communicate()[0])
    assert run.returncode == 130
    assert result["hands"] == len(hands_in(output)) > 0


def test_appending_goes_on_with_new_hands_that_replay_by_their_number_in_the_file(tmp_path):
    parts, whole = tmp_path / "parts.ohh", tmp_path / "whole.ohh"
    for output, games in ((parts, 3), (parts, 3), (whole, 6)):
        generate(FIVE_SIMPLE[3], output=output, num_games=games, append=True, seed=5, workers=0)
    assert parts.read_bytes() == whole.read_bytes()
    shown = run_arena("hands", "show", parts, "--hand", 5).stdout
    command = "generate", FIVE_SIMPLE[3], "-s", 5, "-n", 3, "--workers", 0, "--replay", 5
    assert run_arena(*command).stdout.partition("Each decision")[0] == shown.partition("Profit")[0]
