import json
import random
from collections import Counter

import anyio
import pytest
from support import CONFIGS, FIVE_SIMPLE, SAVED, shared_data, table

from arena import (
    AllIn,
    Bet,
    Call,
    Fold,
    GameState,
    HoldemSimulation,
    InputError,
    compare,
    load_agent,
)
from arena.agents.charts import PreflopConfig


def spot(hand, *moves, stacks=(200, 200, 200), **options):
    """The state after actions and board cards, with `hand` for whoever is then to act."""
    state = table(stacks, **options).advance()
    while state.cards_due:
        state = state.deal(None)
    for move in moves:
        state = state.deal(move) if isinstance(move, str) else state.apply(move)
    return state.with_hands({state.to_act: hand})


def answers(config, state, times=400):
    async def ask():
        agent = load_agent(config)
        return [await agent.act(0, state) for _ in range(times)]

    return anyio.run(ask)


def kinds(config, state, times=400):
    return Counter(type(action) for action in answers(config, state, times))


def chart(*positions, **sizes):
    return {"type": "preflop_chart", "preflop_config": {"positions": positions, **sizes}}


EAGER = {"type": "random_pot_control", "percent_call": [0]}
LIMPED_FLOP = (Call(), Call(), Call(), "Ks8d3c")


@pytest.mark.parametrize(
    ("hand", "moves", "kind"),
    [
        ("KdKh", LIMPED_FLOP, Bet),
        ("4h2h", LIMPED_FLOP, Call),
        ("4h2h", (*LIMPED_FLOP, Bet(6)), Fold),
        ("8h7h", (*LIMPED_FLOP, Bet(2)), Call),
        ("AsAh", (Call(), Call()), Bet),
        ("AsAh", (AllIn(),), Call),
        ("7s2h", (AllIn(),), Fold),
    ],
)
def test_pot_control_plays_by_strength(hand, moves, kind):
    assert kinds(EAGER, spot(hand, *moves), 20) == {kind: 20}


def test_pot_control_prices_a_call_by_the_pot_it_can_win():
    assert kinds(EAGER, spot("7s2h", AllIn(), stacks=(5000, 50)), 1) == {Fold: 1}


def test_pot_control_only_calls_as_often_as_configured():
    config = {"type": "random_pot_control", "percent_call": [0.25, 1]}
    assert kinds(config, spot("KdKh", *LIMPED_FLOP))[Call] == pytest.approx(100, abs=30)
    assert kinds(config, spot("KdKh", *LIMPED_FLOP, Bet(2), Bet(6)), 20) == {Call: 20}


def test_pot_control_beats_the_five_simple_configs():
    best, *others = compare(
        FIVE_SIMPLE, CONFIGS / "pot_control.json", num_games=150, players=3, seed=1, workers=1
    ).agents
    assert (best.name, best.corrections) == ("PotControl", 0)
    assert best.ci95[0] > max(other.ci95[1] for other in others)


def test_chart_frequencies_are_played():
    config = chart({"rfi": {"AKs": {"raise": 0.6, "call": 0.3}}})
    counts = kinds(config, spot("AsKs"), 2000)
    assert [counts[kind] for kind in (Bet, Call, Fold)] == pytest.approx([1200, 600, 200], abs=70)


def test_charts_go_by_position_and_raises_faced():
    aces = {"QQ+": {"raise": 1}}
    config = chart({"vs_3bet": aces}, {"vs_open": aces}, {"rfi": aces, "vs_4bet": aces})
    for moves, action in [
        ((), Bet(5)),
        ((Call(),), Fold()),
        ((Call(), Call()), Call()),
        ((Bet(6),), Bet(18)),
        ((Bet(6), Fold()), Fold()),
        ((Bet(6), Bet(12)), Bet(30)),
        ((Bet(6), Bet(12), Bet(30)), Call()),  # the cap allows no fourth raise
    ]:
        assert answers(config, spot("AsAh", *moves), 1) == [action]
    assert answers(config, spot("AsAh", stacks=[200] * 9), 1) == [Bet(5)]


def test_the_narrowest_key_counts_and_sizes_are_kept_legal():
    config = chart({"rfi": {"AA": {"call": 1}, "22+": {"raise": 1}}}, raise_size_bb=1.1)
    assert answers(config, spot("AsAh"), 1) == [Call()]
    assert answers(config, spot("KsKh"), 1) == [Bet(4)]
    assert answers(config, spot("KsKh", stacks=(3, 9, 9)), 1) == [Bet(3)]


def test_the_chart_agent_plays_pot_control_after_the_flop():
    config = chart({}) | {"percent_call": [0]}
    assert kinds(config, spot("KdKh", *LIMPED_FLOP), 5) == {Bet: 5}


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (chart(), "positions"),
        (chart({"rfi": {"AKx": {}}}), r"positions\[0\].rfi.*AKx"),
        (chart({"rfi": {"AKs": {"raise": 0.7, "call": 0.7}}}), "AKs.*more than 1"),
        (chart({"rfi": {"AKs": {"raise": -1}}}), "AKs.raise"),
        (chart({"rfi": {"AKs": {}, "kas": {}}}), "the same hands"),
        (chart({"vs_opne": {}}), "vs_open"),
        (chart({}, raise_size_bb=0), "raise_size_bb"),
        ({"type": "random_pot_control", "percent_call": []}, "percent_call"),
    ],
)
def test_bad_configs_name_the_field(config, cause):
    with pytest.raises(InputError, match=cause):
        load_agent(config)


def test_rs_pokers_chart_loads():
    config = json.loads(shared_data("rs-poker-configs/preflop_6max_rfi.json").read_text())
    charts = PreflopConfig.model_validate(config["preflop_config"])
    assert charts.positions[0].vs_open["QQ"].raise_ == 0.3


@pytest.mark.anyio
@pytest.mark.parametrize("anyio_backend", ["asyncio"])
async def test_no_table_brings_a_correction_and_hidden_cards_change_nothing(anyio_backend):
    ours = [
        CONFIGS / "pot_control.json",
        CONFIGS / "preflop_chart.json",
        {"type": "push_fold", "weights": str(SAVED / "pushfold.npz")},
    ]
    rng = random.Random(1)
    seats = [[load_agent(config) for config in [*ours, {"type": "random"}]] for _ in range(16)]
    for seed in range(400):
        agents = [rng.choice(choices) for choices in seats[: rng.choice([2, 2, 3, 6, 16])]]
        state = GameState(
            [rng.choice([1, 3, 9, 50, 400]) for _ in agents],
            small_blind=1,
            big_blind=rng.choice([2, 3]),
            ante=rng.choice([0, 1]),
            max_raises=rng.choice([1, 3, None]),
            chip=rng.choice([1, 0.01]),
        )
        final = await HoldemSimulation(state, agents, seed=seed, strict=True).run()
        assert not any(move.correction for move in final.actions)
        assert final == await HoldemSimulation(state, agents, seed=seed, hide_cards=True).run()
