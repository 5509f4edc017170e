"""Bots as people really write them: in several files, wrapping others, and still being edited."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
from support import run_arena

from arena import Agent, AllIn, Call, RunError, compare, duel, load_agent, load_field
from arena.agents.loading.field import load_config

FOLDING = {"type": "folding"}
BOT = """
from arena import Agent, AllIn, Call, Fold
class Mine(Agent):
    async def act(self, hand_id, state):
        import habit
        return AllIn() if habit.SHOVES else Fold()
"""


def write_bot(folder, shoves):
    folder.mkdir(exist_ok=True)
    (folder / "habit.py").write_text(f"SHOVES = {shoves}")
    (folder / "bot.py").write_text(BOT)
    return folder / "bot.py"


def test_an_import_inside_act_finds_the_bots_own_neighbour(tmp_path):
    shover, folder = write_bot(tmp_path / "v1", True), write_bot(tmp_path / "v2", False)
    (tmp_path / "v1" / "statistics.py").write_text("raise SystemExit('not the standard one')")
    assert compare(shover, folder, num_games=5, workers=1, strict=True)["Mine"].bb_per_hand == 0.75


def test_a_run_plays_the_version_that_it_loaded_or_stops(tmp_path):
    config = load_config(bot := write_bot(tmp_path, True))
    bot.write_text("def (")
    assert compare(config, FOLDING, num_games=5, workers=1)["Mine"].bb_per_hand == 0.75
    write_bot(tmp_path, False)
    with pytest.raises(RunError, match=r"habit\.py has changed"):
        compare(config, FOLDING, num_games=5, workers=1)
    assert compare(bot, FOLDING, num_games=5, workers=0)["Mine"].vpip == 0


def test_a_directory_gives_heirs_too_and_runs_no_other_script(tmp_path):
    write_bot(tmp_path, True)
    (tmp_path / "heir.py").write_text("from bot import Mine\nclass Heir(Mine): pass")
    (tmp_path / "train.py").write_text("class Net(dict): pass\nraise SystemExit")
    assert [agent.name for agent in load_field(tmp_path)] == ["Mine", "Heir"]


def test_a_wrapped_agent_is_seeded_too():
    class Wrapper(Agent):
        def __init__(self):
            self.inner = [load_agent({"type": "random"})]

        async def act(self, hand_id, state):
            return await self.inner[0].act(hand_id, state)

    result = duel(Wrapper, {"type": "random"}, max_hands=200, seed=1, workers=0)
    assert result.difference == 0


@pytest.mark.slow
def test_a_wrapper_can_hold_a_loaded_cfr_agent():
    class Wrapper(Agent):
        stateful = True

        def __init__(self, inner):
            self.inner, self.historian = inner, inner.historian

        async def act(self, hand_id, state):
            return await self.inner.act(hand_id, state)

    options = {"num_games": 5, "seed": 1, "workers": 1, "strict": True}
    wrapped = compare(Wrapper(load_agent("@cfr")), "@random", **options)["Wrapper"]
    assert wrapped.profit == compare("@cfr", "@random", **options)["CFR"].profit


def test_resume_notices_the_weights_in_a_librarys_object(tmp_path):
    agent = load_agent(FOLDING)
    agent.model = SimpleNamespace(weights=np.ones(3))
    options = {"num_games": 2, "output_dir": tmp_path, "workers": 0, "resume": True}
    assert compare(agent, "@calling", **options) == compare(agent, "@calling", **options)
    agent.model.weights[0] = 2
    with pytest.raises(ValueError, match="has changed"):
        compare(agent, "@calling", **options)


def test_a_duel_does_not_judge_a_learner_by_its_warm_up():
    class Learner(Agent):
        stateful = True

        async def act(self, hand_id, state):
            return AllIn() if hand_id // 2 % 500 >= 100 else Call()

    result = duel(Learner, FOLDING, workers=0)
    assert result.games == 30 * 500 and result.difference == pytest.approx(1.3, abs=0.01)


def test_what_a_bot_prints_at_exit_stays_out_of_json(tmp_path):
    bot = write_bot(tmp_path, True)
    bot.write_text("import atexit; atexit.register(print, 'bye')" + BOT)
    done = run_arena("compare", bot, "@folding", "-n", 2, "--workers", 0, "--json")
    assert json.loads(done.stdout)["hands"] == 4
    assert done.stderr.endswith("bye\n")


def test_odd_values_are_saved_and_changed_ones_refused(tmp_path):
    (tmp_path / "odd.py").write_text(BOT.partition("    async")[0] + ODD)
    params = {"big": 10**30, "weights": np.ones(3)}
    odd = {"type": "python", "class": f"{tmp_path}/odd.py:Mine", "params": params}
    options = {"num_games": 2, "big_blind": np.int64(10), "output_dir": tmp_path, "workers": 0}
    assert "Mine" in compare(odd, FOLDING, **options)
    assert str(10**30) in (tmp_path / "results.json").read_text()
    params["weights"][0] = 2
    with pytest.raises(ValueError, match="the config of Mine has changed"):
        compare(odd, FOLDING, resume=True, **options)


ODD = """
    def __init__(self, big, weights): pass
    async def act(self, hand_id, state): return Call()
"""


def test_resume_notices_what_a_class_closes_over(tmp_path):
    habits = {"shoves": True}

    def choose():
        return AllIn() if habits["shoves"] else Call()

    class Mine(Agent):
        async def act(self, hand_id, state):
            return choose()

    options = {"num_games": 2, "output_dir": tmp_path, "workers": 0, "resume": True}
    assert compare(Mine, FOLDING, **options) == compare(Mine, FOLDING, **options)
    habits["shoves"] = False
    with pytest.raises(ValueError, match="the code of Mine has changed"):
        compare(Mine, FOLDING, **options)


def test_changes_to_a_loaded_agent_reach_the_run_and_its_checkpoint(tmp_path):
    agent = load_agent({"type": "random", "percent_fold": [0], "percent_call": [1]})
    options = {"seed": 1, "num_games": 5, "output_dir": tmp_path, "workers": 0, "resume": True}
    assert compare(agent, FOLDING, **options)["random"].vpip > 0
    agent.percent_fold = [1]
    assert compare(agent, FOLDING, num_games=5, workers=1)["random"].vpip == 0
    with pytest.raises(ValueError, match="attributes of random has changed"):
        compare(agent, FOLDING, **options)


TUNABLE = """
import threading, types, numpy
from arena import Agent, AllIn, Fold
class Dice:
    def __init__(self, agent): self.agent, self.chance = agent, 0
    def roll(self): return self.agent.rng.random() < self.chance
class Mine(Agent):
    def __init__(self):
        self.weights, self.table, self._level = numpy.zeros(2), {"pre": {"shove": False}}, 0
        self.dice, self.lock = Dice(self), threading.Lock()
    level = property(lambda self: self._level, lambda self, new: vars(self).update(_level=new))
    async def act(self, hand_id, state):
        assert self.dice.agent is self
        bold = self.weights[0] or self.table["pre"]["shove"] or self.level or self.dice.roll()
        return AllIn() if bold else Fold()
"""


@pytest.mark.parametrize(
    "change",
    ["weights += 1", "table['pre']['shove'] = True", "level = 1", "dice.chance = 1"],
)
def test_a_change_at_any_depth_of_a_loaded_bot_reaches_the_run(tmp_path, change):
    (tmp_path / "bot.py").write_text(TUNABLE)
    agent = load_agent(tmp_path / "bot.py")
    options = {"num_games": 2, "workers": 0, "strict": True}
    assert compare(agent, FOLDING, **options)["Mine"].pfr == 0
    exec(f"agent.{change}")
    assert compare(agent, FOLDING, **options)["Mine"].pfr == 100
    agent.other_lock = agent.lock
    with pytest.raises(ValueError, match="other_lock cannot be copied"):
        compare(agent, FOLDING, **options)


def test_a_directory_says_which_bots_it_leaves_out_and_skips_its_own_results(tmp_path, caplog):
    write_bot(tmp_path, True)
    for name in "ab":
        (tmp_path / f"{name}.json").write_text(json.dumps(FOLDING))
    compare(tmp_path, num_games=1, output_dir=tmp_path, workers=0)
    assert "bot.py' is not seated" in caplog.text
    caplog.clear()
    (tmp_path / "b.json").write_text('{"type": "python", "class": "bot.py:Mine"}')
    assert [agent.name for agent in load_field(tmp_path)] == ["a", "b"]
    assert not caplog.text
