import random
import shutil

import numpy as np
import pytest
from support import SAVED, play, table

from arena import AllIn, Bet, Blueprint, Call, Fold, InputError, load_agent, train_blueprint
from arena.agents import BlueprintAgent, CallingAgent, RandomAgent
from arena.cards.card import parse_cards
from arena.cards.ranges import combo_index
from arena.game.replay import deal_public
from arena.runs.chart.spots import spot_after
from arena.solvers.blueprint.abstractions import game_of
from arena.solvers.blueprint.settings import Settings
from arena.solvers.blueprint.tree.translation import Translator

FLOP = parse_cards("Kh8h3c")


@pytest.fixture(scope="module")
def blueprints(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blueprints")
    games = {
        "heads_up": (100_000, {"bets": "50%,100%,3x", "stack": 20, "buckets": 8}),
        "four": (20_000, {"players": 4, "stack": 20}),
        "situations": (3000, {"abstraction": 2, "stack": 20, "buckets": 8, "players": 3}),
        "spots": (3000, {"abstraction": 3, "stack": 10, "buckets": 8, "players": 3}),
        "barely_trained": (1, {"abstraction": 2, "stack": 2, "buckets": 1}),
        "push_fold": (20_000, {"bets": "pushfold", "stack": 10}),
        "six_push_fold": (20_000, {"bets": "pushfold", "stack": 10, "players": 6}),
    }
    return {
        name: train_blueprint(folder / name, iterations, seed=1, workers=1, **settings).blueprint
        for name, (iterations, settings) in games.items()
    }


def translator(**settings):
    game = game_of(Settings(**{"bets": "50%,100%,3x"} | settings))
    return Translator(game.tree, game.settings.stack)


def located(translator, actions, stacks=(200, 200), board=(), **options):
    return translator.locate(spot_after(table(stacks, **options), actions, board))


def test_a_bet_off_the_menu_is_mapped_pseudo_harmonically():
    tree = translator()
    half, pot, between, tiny = (
        located(tree, f"3 call {size}", board=FLOP) for size in ("50%", "100%", "75%", "25%")
    )
    (half,), (pot,) = half, pot
    assert between == pytest.approx({half: 3 / 7, pot: 4 / 7})
    (checked,) = located(tree, "3 call check", board=FLOP)
    assert tiny == pytest.approx({checked: 0.4, half: 0.6})


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_hand_on_the_menu_is_followed_exactly(players):
    tree, rng = translator(players=players, stack=30), random.Random(1)
    for _ in range(200):
        node, state = 0, table([300] * players, small_blind=5, big_blind=10, dealer=1)
        while (state := deal_public(state, (0, 1, 2, 3, 4))).to_act is not None:
            assert tree.locate(state) == {node: 1}
            spot = tree.spot(node)
            children = [spot.fold, spot.call, *(child for _, child in spot.raises)]
            children = [child for child in children if child is not None]
            options = list(zip(children, tree.real_actions(state, node), strict=True))
            node, action = rng.choices(options, [1 + 3 * (n == spot.call) for n in children])[0]
            state = state.apply(action)


def test_a_larger_table_is_pooled_into_one_opponent():
    tree, six = translator(), [200] * 6
    assert located(tree, "", six) == located(tree, "")
    assert located(tree, "fold 3 fold call", six) == located(tree, "3")
    assert located(tree, "call fold fold fold call", six) == located(tree, "call")


def test_a_multiway_blueprint_fits_other_tables():
    tree = translator(players=4, bets="fcpa")
    expected = located(tree, "fold 3.5", [200] * 4)
    assert located(tree, "3.5", [200] * 3) == expected
    assert located(tree, "fold fold fold 3.5", [200] * 6) == expected
    assert located(tree, "3", [200] * 2) == located(tree, "fold fold 3", [200] * 4)


def test_raises_past_the_trained_cap_count_as_all_in():
    tree = translator()
    assert located(tree, "3 9 27 81", max_raises=None) == located(tree, "3 9 allin")


def test_other_depths():
    tree = translator()
    (raised,), (shoved,) = located(tree, "3"), located(tree, "allin")
    assert located(tree, "allin", [6, 2000]) == {raised: 1}
    assert located(tree, "allin", [2000, 6]) == {raised: 1}
    assert located(tree, "allin", [2000, 2000]) == {shoved: 1}
    for stack, raises in [(5, [AllIn()] * 2), (240, [Bet(6), AllIn()]), (900, [Bet(6), Bet(200)])]:
        state = deal_public(table([stack] * 2), ())
        assert tree.real_actions(state, 0) == [Fold(), Call(), *raises]


class Checked(BlueprintAgent):
    async def act(self, hand_id, state):
        actions, chances = self.blueprint.strategy(state)
        same_actions, rows = self.range_strategy(state.seen_by(state.to_act - 1 & 1))
        assert actions == same_actions and sum(chances) == pytest.approx(1)
        assert np.allclose(rows[combo_index(*state.hole_cards)], chances)
        assert not any(state.apply(action).actions[-1].correction for action in actions)
        return await super().act(hand_id, state)


@pytest.mark.parametrize(
    "name", ["heads_up", "four", "push_fold", "six_push_fold", "situations", "barely_trained"]
)
@pytest.mark.slow
def test_play_is_legal_at_any_table_and_matches_the_stated_range(blueprints, name):
    rng = random.Random(2)
    for seed in range(250):
        seats = rng.choice([2, 2, 3, 4, 6, 9])
        stacks = [rng.choice([1, 3, 11, 40, 40, 200, 5000]) for _ in range(seats)]
        rules = {"ante": rng.choice([0, 1]), "max_raises": rng.choice([1, 3, None])}
        state = table(stacks, dealer=rng.randrange(seats), chip=rng.choice([1, 0.01]), **rules)
        others = [RandomAgent, CallingAgent, lambda: Checked(blueprints[name])]
        agents = [Checked(blueprints[name]), *(rng.choice(others)() for _ in stacks[1:])]
        assert play(state, agents, seed=seed, strict=True, hide_cards=True).is_complete


@pytest.mark.slow
def test_a_trained_blueprint_plays_sensibly_and_wins(blueprints):
    blueprint = blueprints["heads_up"]
    shove = spot_after(table([40, 40]), "call check 50%", parse_cards("Kh8h3c"))
    for hole, folds in [("KsKd", 0), ("7s2d", 1)]:
        chances = dict(zip(*blueprint.strategy(shove.with_hands({0: hole})), strict=True))
        assert chances[Fold()] == pytest.approx(folds, abs=0.2)
    agents = [BlueprintAgent(blueprint), CallingAgent()]
    won = [play(table([40, 40], dealer=n % 2), agents, seed=n).profits[0] for n in range(2000)]
    assert np.mean(won) > 3 * np.std(won) / len(won) ** 0.5


def test_a_strategy_needs_a_decision_and_cards(blueprints):
    with pytest.raises(InputError, match="hole cards"):
        blueprints["four"].strategy(deal_public(table(), ()))
    with pytest.raises(InputError, match="seat to act"):
        blueprints["four"].range_strategy(table())


def test_saved_files_still_open(tmp_path):
    state = spot_after(table([12, 12]), "call check", FLOP)
    full = Blueprint.load(SAVED / "blueprint.npz")
    agent = load_agent({"type": "blueprint", "file": str(SAVED / "blueprint-export.npz")})
    assert full.iterations == agent.blueprint.iterations == 200_000
    assert np.allclose(full.range_strategy(state)[1], agent.range_strategy(state)[1], atol=0.04)
    copy = shutil.copy(SAVED / "blueprint.npz", tmp_path)
    assert train_blueprint(copy, 200_100, resume=True).resumed_from == 200_000


def test_a_config_with_a_bad_file_names_it(tmp_path):
    (tmp_path / "notes.npz").write_text("hello")
    with pytest.raises(InputError, match=r"notes\.npz: damaged, or not a"):
        load_agent({"type": "blueprint", "file": str(tmp_path / "notes.npz")})
