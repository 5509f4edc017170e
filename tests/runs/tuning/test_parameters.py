"""What `--param` means, and what is refused before any hand."""

from dataclasses import dataclass, field

import pytest
from support import CONFIGS, ROOT

from arena import Agent, Call, InputError, tune
from arena.agents.loading.field import load_config
from arena.runs.tuning.budget import share_out
from arena.runs.tuning.parameters import read_parameters, variant_of
from arena.runs.tuning.ranges import Choices, Numbers, read_range
from arena.runs.tuning.variants import present_values, with_values

STEALER = "bots.py:Stealer"


def real(low, high, log=False):
    return Numbers(low, high, whole=False, log=log)


def whole(low, high, log=False):
    return Numbers(low, high, whole=True, log=log)


@pytest.mark.parametrize(
    ("written", "present", "expected"),
    [
        (" -.5 : 1e1 ", 0, real(-0.5, 10)),
        ("1:5", 2, whole(1, 5)),
        ("1:5", None, whole(1, 5)),
        ("1:5", 2.5, real(1, 5)),
        ("1.0:5", 2, real(1, 5)),
        ("1:5:int", 2.0, whole(1, 5)),
        ("0:1", 0, real(0, 1)),
        ("0.01:10:log", 1, real(0.01, 10, log=True)),
        ((1, 1000, "log"), 5, whole(1, 1000, log=True)),
        ("tight, loose", "tight", Choices(["tight", "loose"])),
        ("true,False,none", True, Choices([True, False, None])),
        ("0.5,1,2", 1, Choices([0.5, 1, 2])),
        ("'a:b','c,d'", "", Choices(["a:b", "c,d"])),
        ("[1],[1,2]", [1], Choices([[1], [1, 2]])),
        ([0.3, 0.7], 0.5, Choices([0.3, 0.7])),
    ],
)
def test_spellings(written, present, expected):
    assert read_range(written, present) == expected


def test_whole_numbers_get_even_shares_and_a_log_scale_has_its_middle_at_the_geometric_mean():
    drawn = [whole(1, 5).value_at([(step + 0.5) / 100]) for step in range(100)]
    assert [drawn.count(number) for number in range(1, 6)] == [20] * 5
    assert {type(number) for number in drawn} == {int}
    scale = real(1e-6, 100.0, log=True)
    assert [scale.value_at([at]) for at in (-1, 0.125, 0.5, 2)] == [1e-6, 1e-5, 0.01, 100]


@pytest.mark.parametrize(
    ("param", "cause"),
    [
        ("peek=0:1", 'Stealer has no "peek": did you mean "peak"'),
        ("peak=0.7:0.3", "the range is empty"),
        ("peak=0.5:0.5", "the range is empty"),
        ("peak=0.3-0.7", "expected LOW:HIGH"),
        ("peak=(0.3, 0.7)", "without brackets"),
        ("peak=[0.3, 0.7]", "without brackets"),
        ("peak=0,3:0,7", "must be numbers such as 0.5"),
        ("peak=0:inf", "must be numbers"),
        ("peak=0:1:0.1", "expected LOW:HIGH"),
        ("peak=0:1:log", "must start above 0"),
        ("peak=0.5:3:int", "needs whole ends"),
        ("peak", "expected NAME=LOW:HIGH"),
        ("style=bold,bold", "different choices, not 1"),
        ("style=1:3", "not a number; list choices"),
        ("sizes=1:3", "add the index of one item"),
        ("sizes.2=1:3", 'sizes has no "2"'),
        (["sizes[0]=1:3", "params.sizes.0=1:4"], "names one value twice"),
        ({"style": [object(), 1]}, "a choice must be"),
        ([], "say what to tune.*peak, count"),
    ],
)
def test_a_bad_parameter_is_refused_before_anything_is_written(param, cause, project):
    with pytest.raises(InputError, match=cause):
        tune(STEALER, param, against="@folding", output_dir="out")
    assert not (project / "out").exists()


def test_a_range_that_a_shipped_kind_cannot_take_is_refused():
    with pytest.raises(InputError, match="less than or equal to 1"):
        tune("@random", "percent_fold.0=0:2")
    with pytest.raises(InputError, match="has nothing to tune"):
        tune("@calling", "x=0:1")
    with pytest.raises(InputError, match="plays in another program"):
        tune(ROOT / "examples" / "remote" / "acpc.json", "x=0:1")


def test_a_budget_is_never_exceeded_and_one_too_small_names_the_least():
    parameters = read_parameters(["peak=0:1", "style=a,b,c"], load_config(STEALER))
    with pytest.raises(InputError, match=r"at least 396$"):
        share_out(395, 6, parameters, is_stateful=False)
    for hands in [*range(396, 3000, 7), 10**6, 10**9]:
        budget = share_out(hands, 6, parameters, is_stateful=False)
        assert hands - 12 < budget.hands <= hands
        assert budget.rounds >= 3 and budget.test_blocks >= 6


@pytest.mark.parametrize(
    "file", [*CONFIGS.glob("*.json"), *ROOT.glob("examples/*.json")], ids=lambda file: file.name
)
def test_a_shipped_config_is_the_same_with_its_own_values(file):
    config = load_config(file)
    own = {(name,): value for name, value in present_values(config).items()}
    assert with_values(config, own).model_dump() == config.model_dump()


def test_a_nested_key_may_be_one_that_the_config_leaves_out():
    config = load_config({"type": "cfr_configurable", "action_config": {}})
    parameters = read_parameters("action_config.default.pot_mult[1]=0.6:2", config)
    variant = variant_of(config, parameters, {parameters[0].name: 1.5})
    assert (parameters[0].start, variant.action_config.default.pot_mult) == (1, (0.5, 1.5))


@dataclass
class Base(Agent):
    size: float = 2
    limits: dict = field(default_factory=lambda: {3: [0.1, 0.2]})

    async def act(self, hand_id, state):
        return Call()


class Derived(Base):
    def __init__(self, own=1, **others):
        super().__init__(**others)
        self.own, self.twice = own, 2 * own


def test_arguments_are_found_in_dataclasses_and_behind_kwargs():
    config = load_config(Derived)
    parameters = read_parameters(["size=1:5", "limits.3.1=0:1"], config)
    assert parameters[0].range == real(1, 5)
    agent = variant_of(config, parameters, {"limits.3.1": 0.9}).build()
    assert (agent.size, agent.limits) == (2, {3: [0.1, 0.9]})


def test_an_instance_is_made_anew_if_it_can_be_and_otherwise_keeps_its_state():
    def tuned(instance):
        config = load_config(instance)
        return variant_of(config, read_parameters("own=1:9", config), {"own": 5}).build()

    agent = tuned(Derived(own=3, size=7))
    assert (agent.own, agent.twice, agent.size) == (5, 10, 7)
    trained = Derived(own=3)
    trained.weights = [1, 2]
    assert (tuned(trained).own, tuned(trained).weights, trained.own) == (5, [1, 2], 3)
