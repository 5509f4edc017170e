"""A PyPokerEngine bot's file, unchanged, in the arena's commands."""

import shutil
from pathlib import Path

import pypokerengine
import pytest
from support import arena_json, run_arena

from arena import InputError, compare, load_agent, load_field

CALLBACKS = """
    def receive_game_start_message(self, game_info): pass
    def receive_round_start_message(self, round_count, hole_card, seats): pass
    def receive_street_start_message(self, street, round_state): pass
    def receive_game_update_message(self, action, round_state): pass
    def receive_round_result_message(self, winners, hand_info, round_state): self.rounds += 1
"""
BOT = f"""
import random
import numpy as np
from pypokerengine.players import BasePokerPlayer

class Model(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state):
        return "fold", 0

class Fish(BasePokerPlayer):
    def __init__(self, raises=0.3):
        self.raises, self.rounds = raises, 0

    def declare_action(self, valid_actions, hole_card, round_state):
        assert round_state["round_count"] == self.rounds + 1
        bounds = valid_actions[2]["amount"]
        if np.random.rand() < self.raises and bounds["min"] > 0:
            return "raise", random.randint(bounds["min"], bounds["max"])
        return "call", valid_actions[1]["amount"]
{CALLBACKS}"""
SETUP = """
from fish import Fish

def setup_ai():
    return Fish(raises=0)
"""


@pytest.fixture
def fish(tmp_path):
    (tmp_path / "fish.py").write_text(BOT)
    return tmp_path / "fish.py"


def line_of(result, name):
    return next(each for each in result["agents"] if each["name"] == name)


@pytest.mark.slow
def test_a_seed_repeats_a_bot_that_draws_from_the_global_generators(fish):
    arguments = "compare", fish, "@random", "@calling", "-n", 20, "-s", 1, "--json", "--workers"
    alone, pooled = run_arena(*arguments, 0), run_arena(*arguments, 2)
    assert alone.stdout == pooled.stdout
    assert "draws from `random`" not in alone.stderr
    assert "first failed" not in alone.stderr


@pytest.mark.slow
def test_it_is_rated_at_both_tables_and_against_a_best_response(fish):
    rating = arena_json(
        "rate", fish, "-n", 60, "--no-aivat", "--exploit-hands", 4, "-s", 1, "--workers", 0
    )
    assert rating["name"] == "Fish"
    assert rating["heads_up"]["ranked"] and rating["six_max"]["ranked"]
    assert rating["errors"] == rating["exploit"]["errors"] == 0
    assert rating["scale"]
    assert arena_json("rate", fish, "-n", 12, "--no-aivat", "--workers", 0)["exploit"] is None


@pytest.mark.parametrize("flags", [[], ["--isolate"]])
@pytest.mark.slow
def test_setup_ai_makes_the_player(fish, flags):
    fish.with_name("entry.py").write_text(SETUP)
    result = arena_json("compare", fish.with_name("entry.py"), "@random", "-n", 10, *flags)
    assert (line_of(result, "Fish")["pfr"], line_of(result, "Fish")["errors"]) == (0, 0)


def test_it_plays_tournaments_in_which_rivals_bust(fish):
    played = run_arena(
        "tournament", fish, "@all_in", "@calling", "-n", 3, "--strict", "--workers", 0
    )
    assert "Fish" in played.stdout


def test_a_config_gives_params_and_python_takes_a_class_or_an_instance(fish):
    config = {"type": "python", "class": f"{fish}:Fish", "params": {"raises": 0}}
    player = load_agent(config).player
    for source, raises in ((config, False), (player, False), (type(player), True)):
        result = compare(source, "@calling", num_games=20, workers=0, seed=1, strict=True)
        assert (line_of(result.to_dict(), "Fish")["pfr"] > 0) == raises


def test_a_directory_seats_its_players_and_runs_no_other_script(fish):
    fish.with_name("train.py").write_text("from fish import Fish\nraise SystemExit('it ran')")
    fish.with_name("shark.py").write_text("from fish import Fish\nclass Shark(Fish): pass")
    assert [agent.name for agent in load_field(fish.parent)] == ["Fish", "Shark"]


def test_a_file_with_an_agent_seats_only_that(fish):
    glue = "\nfrom arena.agents import CallingAgent\nclass Glue(CallingAgent): pass"
    fish.write_text(BOT + glue)
    assert len(load_field(fish)) == 1
    assert type(load_agent(fish)).__name__ == "Glue"


def test_a_bot_may_bring_its_own_copy_of_the_engine(fish):
    copy = shutil.copytree(Path(pypokerengine.__file__).parent, fish.with_name("game"))
    for file in [fish, *copy.rglob("*.py")]:
        file.write_text(file.read_text().replace("pypokerengine", "game"))
    result = compare(fish, "@calling", num_games=5, workers=0, strict=True)
    assert result.hands == 10


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (BOT.replace(CALLBACKS, "").replace("Model", "_Model"), "must define receive_game_start"),
        ("def setup_ai(): return 7", "setup_ai must return a BasePokerPlayer, not 7"),
        (BOT.replace("raises=0.3", "raises"), "cannot build Fish: TypeError"),
    ],
)
def test_a_player_that_cannot_play_is_refused_with_the_cause(fish, source, cause):
    fish.write_text(source)
    with pytest.raises(InputError, match=cause):
        load_agent(fish)
