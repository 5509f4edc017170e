"""A run goes on with the generation of @pro that it began with.

Release 1.1.0 began the saved runs, and the figures are what it gave when it went on with them.
"""

import json
import shutil

import pytest
from support import SAVED

from arena import InputError, compare, league, rate, tournament
from arena.solvers import generation

DEEP = {"type": "pro_deep", "turn_iterations": 0, "river_iterations": 5}
QUIET = {"seed": 5, "progress": False}
HEADS_UP = {"players": 2, **QUIET}
WRAPPER = """
from arena import Agent, load_agent

PRO = load_agent("@pro")


class Wrapper(Agent):
    async def act(self, hand_id, state):
        PRO.rng = self.rng
        return await PRO.act(hand_id, state)
"""


def rates(result):
    return {line.name: line.bb_per_hand for line in result.agents}


def recorded_generation(folder):
    return json.loads((folder / "results.json").read_text())["settings"]["pro_generation"]


@pytest.mark.parametrize("workers", [0, 1])
@pytest.mark.slow
def test_a_comparison_of_the_release_goes_on_with_its_files(tmp_path, workers):
    shutil.copy(SAVED / "checkpoint-v2-pro.npz", tmp_path / "checkpoint.npz")
    options = {"num_games": 20, "stretch": 2, "aivat": True, "workers": workers, **HEADS_UP}
    resumed = compare("@pro", DEEP, "@cfr", output_dir=tmp_path, resume=True, **options)
    released = {"pro_deep": -1.21295, "Pro": 1.1746375, "CFR": 0.0383125}
    assert rates(resumed) == pytest.approx(released)
    assert recorded_generation(tmp_path) == 1

    again = compare("@pro", DEEP, "@cfr", output_dir=tmp_path, **options)
    assert rates(again) != pytest.approx(released)
    assert recorded_generation(tmp_path) == generation.LATEST


def test_a_tournament_of_the_release_goes_on_with_its_files(tmp_path):
    shutil.copy(SAVED / "tournament-checkpoint-v1-pro.npz", tmp_path / "checkpoint.npz")
    field = "@pro", "@calling", "@random", "@all_in"
    resumed = tournament(*field, num_games=40, output_dir=tmp_path, resume=True, workers=0, **QUIET)
    assert (resumed.agents[0].name, resumed.agents[0].places) == ("Pro", [18, 17, 4, 1])


@pytest.mark.slow
def test_a_league_of_the_release_goes_on_with_its_files(tmp_path):
    shutil.copy(SAVED / "league-1-pro.sqlite", tmp_path / "league.sqlite")
    field = "@pro", "@calling", "@random"
    grown = league(*field, num_games=20, output_dir=tmp_path, workers=0, **HEADS_UP)
    released = {"random": 5.087075, "pro": -0.56615, "calling": -4.520925}
    assert rates(grown) == pytest.approx(released) and grown.hands_played == 80
    assert recorded_generation(tmp_path) == 1


@pytest.mark.parametrize("isolate", [False, True])
@pytest.mark.slow
def test_the_generation_reaches_a_pro_inside_a_users_bot(tmp_path, isolate):
    bot = tmp_path / "wrapper.py"
    bot.write_text(WRAPPER)
    options = {"isolate": isolate, "workers": 1, **HEADS_UP}
    with generation.using(1):
        compare(bot, "@calling", num_games=5, output_dir=tmp_path / "run", **options)
    resumed = compare(
        bot, "@calling", num_games=60, output_dir=tmp_path / "run", resume=True, **options
    )
    bot.write_text(WRAPPER.replace("@pro", "@pro_v1"))
    assert rates(resumed) == rates(compare(bot, "@calling", num_games=60, **options))


def test_aivat_has_the_values_of_the_runs_generation():
    def adjusted(pro):
        result = compare(pro, "@calling", num_games=20, aivat=True, workers=0, **QUIET)
        return result["Calling"].bb_per_hand, result["Calling"].adjusted_bb_per_hand

    with generation.using(1):
        real, by_first_values = adjusted("@pro")
    same_real, by_latest_values = adjusted("@pro_v1")
    assert real == same_real and by_first_values != by_latest_values


def test_a_rating_names_its_generation():
    rating = rate("@calling", 12, exploit_hands=0, workers=0, **QUIET)
    assert rating.to_dict()["pro_generation"] == generation.LATEST


def test_a_run_of_a_later_generation_is_refused(tmp_path, monkeypatch):
    options = {"output_dir": tmp_path, "workers": 0, **QUIET}
    with monkeypatch.context() as later:
        later.setattr(generation, "LATEST", 3)
        with generation.using(3):
            compare("@calling", "@random", num_games=2, **options)
    with pytest.raises(InputError, match="began with generation 3 of @pro"):
        compare("@calling", "@random", num_games=4, resume=True, **options)
