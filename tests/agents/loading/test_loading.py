import json
from dataclasses import dataclass

import pytest
from support import CONFIGS, SAVED, play, shared_data, table

from arena import Agent, Call, InputError, load_agent, load_field
from arena.agents import RandomAgent

BOT = """
from arena import Agent, Call
class Mine(Agent):
    def __init__(self, level=1):
        self.level = level
    async def act(self, hand_id, state):
        return Call()
"""


def test_an_agent_comes_from_a_file_inline_json_or_a_dict():
    config = json.loads((CONFIGS / "random_aggressive.json").read_text())
    for source in (CONFIGS / "random_aggressive.json", json.dumps(config), config):
        agent = load_agent(source)
        assert type(agent) is RandomAgent
        assert (agent.name, list(agent.percent_fold)) == (config["name"], config["percent_fold"])


def test_the_shipped_field_has_eight_names_of_its_own():
    names = {json.loads(path.read_text())["name"] for path in CONFIGS.iterdir()}
    assert {agent.name for agent in load_field(CONFIGS)} == names
    assert len(names) == 8


def test_shipped_agents_have_names_that_need_no_checkout():
    assert len(load_field("@shipped", "@tight_aggressive")) == 9
    assert load_agent("@pot_control").name == "PotControl"
    with pytest.raises(InputError, match='did you mean "@calling"'):
        load_agent("@caling")


def test_rs_pokers_configs_load():
    assert len(load_field(shared_data("rs-poker-configs"))) == 8


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_files_as_people_save_them(tmp_path, encoding):
    text = '{\r\n"type": "Random",\r\n"name": "Zoë",\r\n"percent_fold": [0.5]}\r\n'
    (tmp_path / "BOT.JSON").write_bytes(text.encode(encoding))
    (tmp_path / "._BOT.JSON").write_bytes(b"\0\5\26\7")
    [agent] = load_field(tmp_path)
    assert (agent.name, agent.percent_fold) == ("Zoë", (0.5,))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"type": "randm"}', 'did you mean "random"'),
        ('{"tpye": "random"}', 'did you mean "type"'),
        ('{"type": "random", "percent_flod": [0.1]}', 'did you mean "percent_fold"'),
        ('{"type": "random", "percent_fold": [0, 25]}', r"percent_fold\[1\]: .* 1, not 25"),
        ('{"type": "random", "percent_fold": [NaN]}', "finite"),
        ('{"type": "random", "percent_call": []}', "percent_call: .* at least 1"),
        ('{"type": "calling", "type": "folding"}', '"type" appears twice'),
        ('{"type": "calling", "name": " "}', "name: "),
        ('{"type": "calling",\n}', "line 1, column 19: .*trailing comma"),
        ('{"type": "random", "percent_fold": [0, 1 , ]}', "column 42: .*trailing comma"),
        ('// mine\n{"type": "calling"}', "line 1, column 1: .*no comments"),
        ('{"type": "calling", /* mine */ "name": "a // b"}', "column 21: .*no comments"),
        ('{"type": "calling"}\n# mine', "line 2, column 1: .*no comments"),
        ("{'type': 'calling'}", "double quotes"),
        ('{"type": "python", "params": {"bold": True}}', "true, false and null"),
        ('{"type": "calling" "name": "a"}', "column 20: Expecting ','"),
        ("{}", "type: required"),
        ("", "empty"),
        ("3", "expected a JSON object"),
        ("[" * 40 + "]" * 40, "limit of 32 levels"),
        pytest.param("[" * 100_000, "limit of 32 levels", id="deep"),
        pytest.param(" " * 4_000_001, "limit of 4 MB", id="large"),
        ('{"type": "python", "class": "bot.py:Mien"}', 'did you mean "Mine"'),
        ('{"type": "python", "class": "gone.py:Mine"}', "cannot read .*gone.py"),
        ('{"type": "python", "class": "bot.py"}', 'expected "file.py:Class"'),
        ('{"type": "python", "class": "json:JSONDecoder"}', "not a subclass"),
        ('{"type": "python", "class": "bot.py:Mine", "params": {"levl": 2}}', "'levl'"),
    ],
)
def test_a_bad_config_is_refused_by_file_field_and_cause(tmp_path, text, cause):
    (tmp_path / "bot.py").write_text(BOT)
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(InputError, match=rf"bad\.json: .*{cause}"):
        load_field(tmp_path)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1", "defines no subclass"),
        ("\nimport no_such_module", r"ModuleNotFoundError.*bot\.py, line 2"),
        ("def (", "SyntaxError"),
        (BOT.replace("async ", ""), "async def"),
        (BOT + "\n    def open(self, state): pass", r"open must be .* another name"),
    ],
)
def test_a_bad_bot_file_is_refused(tmp_path, source, cause):
    (tmp_path / "bot.py").write_text(source)
    with pytest.raises(InputError, match=cause):
        load_field(tmp_path / "bot.py")


def test_a_python_config_counts_from_its_own_folder(tmp_path):
    (tmp_path / "bot.py").write_text(BOT)
    config = {"type": "python", "class": "bot.py:Mine", "params": {"level": 3}}
    (tmp_path / "tuned.json").write_text(json.dumps(config))
    field = load_field(tmp_path, tmp_path / "bot.py", f"{tmp_path}/bot.py:Mine")
    assert [(agent.name, agent.level) for agent in field] == [
        ("tuned", 3),
        ("Mine", 1),
        ("Mine (2)", 1),
    ]


def test_two_versions_of_a_bot_each_get_their_own_helper(tmp_path):
    for level in (1, 2):
        (folder := tmp_path / f"v{level}").mkdir()
        (folder / "bot_settings.py").write_text(f"LEVEL = {level}")
        (folder / "bot.py").write_text("from bot_settings import LEVEL" + BOT.replace("1", "LEVEL"))
    assert [agent.level for agent in load_field(tmp_path / "v1", tmp_path / "v2")] == [1, 2]


def test_namesakes_are_told_apart_however_their_accents_are_encoded():
    names = ["Zoë", "Zoe\u0308", "Zoë (2)"]
    field = load_field([{"type": "calling", "name": name} for name in names])
    assert [agent.name for agent in field] == ["Zoë", "Zoë (3)", "Zoë (2)"]


def test_a_frozen_dataclass_can_be_an_agent():
    @dataclass(frozen=True)
    class Frozen(Agent):
        level: int = 1

        async def act(self, hand_id, state):
            self.rng.random()
            return Call()

    assert play(table(), load_field(Frozen, Frozen(2), Frozen(3)), strict=True).went_to_showdown


def test_a_trained_file_takes_a_seat_by_itself():
    agents = load_field(SAVED / "blueprint-export.npz", SAVED / "pushfold.npz")
    assert [(type(agent).__name__, agent.name) for agent in agents] == [
        ("BlueprintAgent", "blueprint-export"),
        ("PushFoldAgent", "pushfold"),
    ]
