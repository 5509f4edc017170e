"""The CFR agents at the table: legal, honest, repeatable, and winning."""

import json
import random

import anyio
import numpy as np
import pytest
from support import CONFIGS, ROOT, play, shared_data, table

from arena import AllIn, Bet, Call, Deal, Fold, GameState, InputError, compare, load_agent
from arena.agents.loading.field import load_config
from arena.cards.ranges import COMBOS, combo_index, parse_range

CFR = CONFIGS / "cfr.json"
DEEP = ROOT / "examples" / "cfr_deep.json"
SEARCHING = json.loads(CFR.read_text()) | {"opponent_model": {}}  # from the first hand on
RANDOM = {"type": "random", "percent_fold": [0.1], "percent_call": [0.6]}
SMALL = {"budget": [{"type": "iteration_count", "max": 4}, {"type": "node_count", "max": 60}]}
CHART = {
    "type": "cfr_preflop_chart",
    "exploration": SMALL,
    "preflop_config": {
        "positions": [{"rfi": {"TT+": {"raise": 0.75}}, "vs_open": {"random": {"call": 1}}}]
    },
}


def spot(*steps, stacks=(200, 200), hands=()):
    """A state after some actions and board cards."""
    state = table(stacks).advance()
    while state.cards_due:
        state = state.deal(None)
    for step in steps:
        state = state.deal(step) if isinstance(step, str) else state.apply(step)
    return state.with_hands(hands)


def chances(agent, state, hand):
    actions, by_combo = agent.range_strategy(state)
    return dict(zip(actions, by_combo[list(parse_range(hand))].mean(axis=0), strict=True))


def random_table(rng):
    seats = rng.choice([2, 2, 3, 4, 6, 9, 16])
    stacks = [rng.choice([0, 0.5, 2, 7.31, 40, 200, 20_000]) for _ in range(seats)]
    stacks[:2] = [stack or 55 for stack in stacks[:2]]
    return GameState(
        stacks,
        small_blind=1,
        big_blind=2,
        ante=rng.choice([0, 0.25]),
        dealer=rng.randrange(seats),
        max_raises=rng.choice([1, 3, None]),
    )


@pytest.mark.parametrize(
    "config",
    [
        CFR,
        SEARCHING,
        CHART,
        {"type": "cfr_basic", "exploration": SMALL, "hand_estimator": "uniform"},
        {"type": "cfr_simple", "exploration": SMALL, "hand_estimator": "known"},
        {"type": "cfr_simple", "exploration": SMALL, "rewind": True, "river_lookahead": [2, 1]},
        {"type": "cfr_simple", "exploration": {"budget": [{"type": "node_count", "max": 1}]}},
    ],
)
@pytest.mark.slow
def test_never_corrected_at_any_table(config):
    rng, decisions = random.Random(5), 0
    ours, other = [load_agent(config) for _ in range(8)], load_agent(RANDOM)
    for seed in range(25):
        state = random_table(rng)
        agents = [other if seat % 2 else ours[seat // 2] for seat in range(state.seats)]
        final = play(state, agents, seed=seed, strict=True)
        own = [move for move in final.actions if move.seat % 2 == 0]
        assert not any(move.correction for move in own)
        decisions += len(own)
    assert decisions > 25


@pytest.mark.slow
def test_ledger_is_the_same_with_hidden_cards_and_on_two_workers():
    field = CFR, CONFIGS / "random.json", CONFIGS / "pot_control.json"
    shown = compare(*field, num_games=30, seed=3, workers=0)
    hidden = compare(*field, num_games=30, seed=3, workers=2, hide_cards=True)
    assert shown.agents == hidden.agents
    assert shown["CFR"].errors == shown["CFR"].corrections == 0


@pytest.mark.parametrize("corner", ["folding", "calling", "all_in", "random"])
@pytest.mark.slow
def test_beats_the_corners(corner):
    field = CFR, CONFIGS / f"{corner}.json"
    ledger = compare(*field, num_games=200, stretch=25, seed=1, workers=0)
    assert ledger["CFR"].interval[0] > 0


@pytest.mark.parametrize("config", [CFR, SEARCHING])
def test_acts_as_its_range_strategy_says_whatever_the_opponent_holds(config):
    steps = Bet(5), Call(), "Ks7s2d", Bet(7)
    stated = load_agent(config).range_strategy(spot(*steps))
    assert stated[1].shape == (len(COMBOS), len(stated[0]))
    assert np.allclose(stated[1].sum(axis=1), 1)
    mixed = next(
        hand
        for hand, row in zip(COMBOS, stated[1], strict=True)
        if 0.3 < row.max() < 0.7 and not {*map(str, hand)} & {"Ks", "7s", "2d", "Kh", "Kd"}
    )
    agent, state = load_agent(config), spot(*steps, hands=[mixed, "KhKd"])

    async def play_often():
        return [await agent.act(0, state) for _ in range(1000)]

    played = anyio.run(play_often)
    shares = [played.count(action) / len(played) for action in stated[0]]
    assert shares == pytest.approx(stated[1][combo_index(*mixed)], abs=0.05)


def test_asking_about_other_spots_changes_nothing():
    def session(curious):
        agents, finals = [load_agent(CFR), load_agent(RANDOM)], []
        for seed in range(30):
            if curious:
                agents[0].range_strategy(spot(Bet(5), Bet(15 + seed)))
                agents[0].range_strategy(spot())
            finals.append(play(table([200, 200], dealer=seed % 2), agents, seed=seed))
        return finals

    assert session(curious=True) == session(curious=False)


@pytest.mark.parametrize(
    ("opponent", "learn", "calls"),
    [("all_in", True, 1), ("all_in", False, 0), ("preflop_chart", True, 0)],
)
def test_learns_whose_shove_is_weak(opponent, learn, calls):
    config = json.loads(CFR.read_text()) | {"opponent_model": {"learn": learn}}
    agent = load_agent(config)
    assert agent.stateful is learn
    agents = [load_agent(CONFIGS / f"{opponent}.json"), agent]
    for seed in range(80):
        play(table([200, 200], dealer=seed % 2), agents, seed=seed)
    assert chances(agent, spot(AllIn()), "KTo")[Call()] == pytest.approx(calls, abs=0.01)
    assert chances(agent, spot(AllIn()), "AA")[Call()] == 1


def plays_as_pro(agent, state):
    (actions, rows), (pro_actions, pro_rows) = (
        player.range_strategy(state) for player in (agent, load_agent("@pro"))
    )
    return actions == pro_actions and np.allclose(rows, pro_rows)


def test_a_fresh_agent_plays_the_very_hands_that_pro_plays():
    for seed in range(30):
        state, others = table([200] * 3, dealer=seed % 3), [load_agent(RANDOM) for _ in range(2)]
        cfr, pro = (play(state, [load_agent(name), *others], seed=seed) for name in (CFR, "@pro"))
        assert cfr == pro
    assert plays_as_pro(load_agent(CFR), spot(Bet(5), Call(), "Ks7s2d", Bet(7)))


@pytest.mark.parametrize(
    ("opponent", "hands", "departs"),
    [("@pro", 150, False), ("@all_in", 6, True), ("@calling", 15, True), ("@folding", 20, True)],
)
def test_departs_from_pro_only_on_evidence(opponent, hands, departs):
    agents = [load_agent(CFR), load_agent(opponent)]
    for seed in range(hands):
        play(table([200, 200], dealer=seed % 2), agents, seed=seed)
    assert plays_as_pro(agents[0], spot()) is not departs


def test_departs_only_in_hands_against_the_opponents_who_gave_the_evidence():
    agents = [load_agent(name) for name in (CFR, "@calling", "@pro", "@pro")]
    for seed in range(40):
        play(table([200] * 4, dealer=seed % 4), agents, seed=seed)
    four = (200,) * 4
    against_the_caller = spot(Fold(), Bet(5), Call(), Fold(), "Ks7s2d", Call(), stacks=four)
    against_pro = spot(Fold(), Bet(5), Fold(), Call(), "Ks7s2d", Call(), stacks=four)
    assert plays_as_pro(agents[0], against_pro)
    assert not plays_as_pro(agents[0], against_the_caller)


def test_known_cards_are_used_only_when_asked_for():
    steps = Call(), Call(), "Ks7s2d", Call(), Call(), "9h", Call(), Call(), "3c", AllIn()

    def answer(config, theirs):
        return anyio.run(load_agent(config).act, 0, spot(*steps, hands=["7h6h", theirs]))

    known, unsaid = {"type": "cfr_basic", "hand_estimator": "known"}, {"type": "cfr_basic"}
    assert (answer(known, "7d5d"), answer(known, "9d5d")) == (Call(), Fold())
    assert (answer(known, "6d5d"), answer(known, "7dAd")) == (Call(), Fold())
    assert answer(unsaid, "6d5d") == answer(unsaid, "7dAd")
    assert load_config(known).sees_all_cards
    assert not load_config(unsaid).sees_all_cards


def test_takes_over_in_the_middle_of_a_hand():
    state = spot(Bet(7.77), Call(), "Ks7s2d", Bet(3), hands=["KhKd", "4h3c"])
    agents = [load_agent(SEARCHING), load_agent({"type": "calling"})]
    deal = Deal(board="Ks7s2d9hJc")
    assert play(state, agents, deal=deal, strict=True, seed=1).profits[0] > 10


def test_chart_frequencies_are_played():
    agent = load_agent(CHART)
    assert chances(agent, spot(), "JJ") == {Call(): 0, Bet(5): 0.75, Fold(): 0.25}
    assert chances(agent, spot(), "99")[Fold()] == 1
    assert chances(agent, spot(Call()), "99")[Call()] == 1


@pytest.mark.parametrize(
    ("config", "menu"),
    [
        ({"type": "cfr_basic"}, [Fold(), Call(), AllIn()]),
        ({"type": "cfr_simple"}, [Fold(), Call(), Bet(8), Bet(9.28), AllIn()]),
        (
            {"type": "cfr_configurable", "action_config": {}},
            [Fold(), Call(), Bet(8), Bet(12), AllIn()],
        ),
    ],
)
def test_menus_of_the_plain_types(config, menu):
    state = spot(Call(), Call(), "Ks7s2d", Bet(4))
    assert load_agent(config).range_strategy(state)[0] == menu


def test_every_menu_field_counts():
    flop = {
        "call_enabled": False,
        "raise_mult": [2.5],
        "pot_mult": [0.1, 3, 100],  # too small, fine, and beyond the stack
        "setup_shove": True,
        "all_in": False,
    }
    agent = load_agent({"type": "cfr_configurable", "action_config": {"flop": flop}})
    assert agent.range_strategy(spot(Call(), Call(), "Ks7s2d"))[0] == [Bet(5), Bet(12), Bet(97)]


@pytest.mark.parametrize("name", ["cfr_configurable", "preflop_6max_rfi"])
def test_rs_poker_configs_play_unchanged(name):
    path = shared_data(f"rs-poker-configs/{name}.json")
    ledger = compare(path, {"type": "calling"}, num_games=25, seed=1, workers=0)
    ours = ledger[load_config(path).name]
    assert ours.errors == ours.corrections == 0
    assert ours.sees_all_cards is (name == "cfr_configurable")
    assert ours.rate > 0


def test_deep_config_plays_every_street_legally_and_by_its_cards():
    agents, streets = [load_agent(DEEP), load_agent({"type": "calling"})], set()
    for seed in range(4):
        final = play(table([200, 200], dealer=seed % 2), agents, seed=seed, strict=True)
        own = [move for move in final.actions if move.seat == 0]
        assert not any(move.correction for move in own)
        streets |= {move.round for move in own}
    assert len(streets) == 4
    river = Bet(6), Call(), "Ks7s2d", Call(), Call(), "9h", Call(), Call(), "3c", Bet(12)
    assert chances(load_agent(DEEP), spot(*river), "KhKd")[Fold()] == 0
    assert chances(load_agent(DEEP), spot(*river), "5h4h")[Call()] == 0


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"exploration": {"budget": [{"type": "dedline", "millis": 5}]}}, '"deadline"'),
        ({"exploration": {"budget": [{"type": "deadline", "milis": 5}]}}, '"millis"'),
        ({"exploration": {"budget": [{"type": "node_count", "max": 0}]}}, "max"),
        ({"exploration": {"budget": [{"max": 5}]}}, "type"),
        ({"hand_estimator": "nown"}, "'known'"),
        ({"hand_estimator": "uniform", "opponent_model": {}}, "opponent_model needs"),
        ({"opponent_model": {"start_from": "pro", "learn": False}}, "never depart"),
        (CHART | {"opponent_model": {"start_from": "pro"}}, "overrule the charts"),
        ({"hand_estimator": "known", "rewind": True}, "rewind does not work"),
        ({"type": "cfr_configurable", "action_config": {"flop": {"all_in": True}}}, "required"),
        ({"type": "cfr_preflop_chart", "preflop_config": "6max_gto"}, "no presets"),
    ],
)
def test_bad_configs_are_refused_with_their_cause(config, cause):
    with pytest.raises(InputError, match=cause):
        load_agent({"type": "cfr_basic"} | config)


def test_the_example_bot_beats_random_play_legally():
    bot = ROOT / "examples" / "bots" / "tight_aggressive.py"
    ours = compare(bot, RANDOM, num_games=400, seed=1, workers=0)["TightAggressive"]
    assert ours.interval[0] > 0
    assert ours.errors == ours.corrections == 0
