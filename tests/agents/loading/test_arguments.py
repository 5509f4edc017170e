"""A field takes a bot's arguments without JSON: my_bot.py:MyBot(value=0.6)."""

import json

import pytest
from support import arena_json

from arena import InputError, compare, league, load_agent, load_field

BOT = """
from arena import Agent, Call, Fold

class MyBot(Agent):
    def __init__(self, calls=0.5, extra=None, name=None):
        super().__init__(name)
        self.calls, self.extra = calls, extra

    async def act(self, hand_id, state):
        return Call() if self.rng.random() < self.calls or not state.to_call else Fold()
"""
PAIR = ["my_bot.py:MyBot(calls=0)", "my_bot.py:MyBot(calls=1, extra='a:b')"]


@pytest.fixture(autouse=True)
def bot(tmp_path, monkeypatch):
    (tmp_path / "my_bot.py").write_text(BOT)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "extra", [-1.5, None, True, "x.py:Y(z)", "a//b/", [1, (2, 3)], {1: {"a": "é"}}], ids=repr
)
def test_every_literal_arrives_as_it_is(extra):
    assert load_agent(f"my_bot.py:MyBot(extra={extra!r})").extra == extra


def test_names_show_the_arguments():
    written = ["", "( )", "( calls = .6, )", "(calls=0.7, name='Loose')"]
    names = [agent.name for agent in load_field([f"my_bot.py:MyBot{each}" for each in written])]
    assert names == ["MyBot", "MyBot (2)", "MyBot(calls=0.6)", "Loose"]


def test_a_configs_class_takes_them_too():
    params = {"extra": 1}
    config = {"type": "python", "class": "my_bot:MyBot(calls=0.2)", "params": params}
    agent = load_agent(config)
    assert (agent.calls, agent.extra, params) == (0.2, 1, {"extra": 1})
    with pytest.raises(InputError, match="calls is given both"):
        load_agent(config | {"params": {"calls": 1}})


def test_a_config_may_import_from_another_folder(tmp_path):
    (tmp_path / "configs").mkdir()
    config = {"type": "python", "class": "my_bot:MyBot", "import_from": ".."}
    (tmp_path / "configs" / "mine.json").write_text(json.dumps(config))
    assert load_agent("configs/mine.json").calls == 0.5
    with pytest.raises(InputError, match="import_from: there is no folder"):
        load_agent(config | {"import_from": "nowhere"})


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        (":MyBot(calls=open('ran', 'w'))", "calls must be a literal"),
        (":MyBot(calls=1/3)", "calls must be a literal"),
        (":MyBot(extra=tight)", 'write extra="tight"'),
        (":MyBot(extra=true)", "write True"),
        (":MyBot(0.6)", "give each argument its name"),
        (":MyBot(**{'calls': 1})", "give each argument its name"),
        (":MyBot(calls=1, calls=2)", "calls appears twice"),
        (":MyBot(calls=0.6", "never closed"),
        (":MyBot(calls=1).act", "expected a class and its arguments"),
        (":MyBot(cals=1)", "unexpected keyword argument 'cals'"),
        (":MyBot(extra=" + "[" * 5000, "cannot read the arguments"),
        ("(calls=1)", "arguments follow a class"),
    ],
    ids=lambda text: text[:30],
)
def test_anything_else_is_refused_with_its_cause(written, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        load_agent(f"my_bot.py{written}")
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
def test_isolated_bots_get_them():
    result = arena_json("compare", *PAIR, "-n", 20, "-s", 1, "--isolate", "--workers", 0)
    vpip = {line["name"]: line["vpip"] for line in result["agents"]}
    assert vpip["MyBot(calls=0)"] == 0 < vpip["MyBot(calls=1, extra='a:b')"]


@pytest.mark.slow
def test_a_leagues_entries_get_them():
    result = league(*PAIR, num_games=10, players=2, seed=1, workers=0)
    assert result["my_bot:MyBot(calls=0)"].vpip == 0
    assert result["my_bot:MyBot(calls=1, extra='a:b')"].vpip > 0


def test_a_resume_notices_other_arguments(tmp_path):
    options = {"num_games": 2, "workers": 0, "output_dir": tmp_path / "out"}
    compare("my_bot.py:MyBot(calls=0, name='A')", "@calling", **options)
    with pytest.raises(InputError, match="the config of A has changed"):
        compare("my_bot.py:MyBot(calls=1, name='A')", "@calling", resume=True, **options)
