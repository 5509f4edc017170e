"""`@pro`: the shipped data plays real poker, legally, at any table."""

import gzip
import json
import random

import numpy as np
import pytest
from support import play, shared_data, table

from arena import AllIn, Bet, Call, Fold, GameState, compare, load_agent, parse_cards
from arena.agents import ProAgent, RandomAgent
from arena.cards.ranges import CLASS_COMBOS, combo_index, parse_range
from arena.game.notation import state_after
from arena.game.replay import deal_public
from arena.solvers.generation import LATEST, data_folder
from arena.solvers.pushfold import PushFold, solve_pushfold


def chances(line="", hands="random", stacks=(200,) * 6, board=""):
    actions, rows = ProAgent().range_strategy(state_after(table(stacks), line, parse_cards(board)))
    return dict(zip(actions, rows[list(parse_range(hands))].mean(axis=0), strict=True))


def test_the_data_of_all_generations_is_under_30_megabytes():
    files = data_folder(LATEST).parent.glob("pro-v*/*")
    assert 0 < sum(path.stat().st_size for path in files) < 30 * 10**6


@pytest.mark.parametrize(("folds", "pluribus"), [(0, 0.18), (1, 0.22), (2, 0.30), (3, 0.43)])
def test_enters_about_as_often_as_the_pluribus_table(folds, pluribus):
    assert 1 - chances("fold " * folds)[Fold()] == pytest.approx(pluribus, abs=0.06)
    assert chances("fold " * folds, "QQ+,AK")[Fold()] == 0
    assert chances("fold " * folds, "72o,83o,42o")[Fold()] == 1


def test_agrees_with_the_pluribus_table_before_the_flop():
    agent, agreements = ProAgent(), []
    words = {"fold": Fold(), "call": Call(), "all_in": AllIn()}
    for line in gzip.decompress(shared_data("pluribus.jsonl.gz").read_bytes()).splitlines()[::4]:
        hand = json.loads(line)
        state = GameState(hand["stacks"], small_blind=50, big_blind=100, dealer=hand["dealer"])
        state = deal_public(state, ())
        for seat, word in hand["actions"]:
            if state.to_act is None:
                break
            played, hole = words.get(word) or Bet(word), parse_cards(hand["hands"][seat])
            actions, rows = agent.range_strategy(state)
            raises = played not in (Fold(), Call())
            same = [a == played or (raises and a not in (Fold(), Call())) for a in actions]
            agreements.append(rows[combo_index(*hole), same].sum())
            state = state.apply(played)
    assert len(agreements) > 15_000 and np.mean(agreements) > 0.85


@pytest.mark.parametrize("stack", [4, 8, 10, 13, 20])
def test_a_short_stack_answers_the_exact_shove_nearly_as_well_as_can_be(stack):
    game = PushFold(stack)
    actions, rows = ProAgent().range_strategy(state_after(table([2 * stack] * 2), "allin", ()))
    calls = rows[[combos[0] for combos in CLASS_COMBOS], actions.index(Call())]
    gains = game.call_gains(solve_pushfold(game).push)
    assert (np.maximum(gains, 0) - calls * gains).sum() < 0.15 * np.maximum(gains, 0).sum()


def test_shoves_when_short_and_not_when_deep():
    assert chances("fold fold fold", stacks=[14] * 6)[AllIn()] > 0.15
    assert chances("fold fold fold", stacks=[14] + [200] * 5)[AllIn()] > 0.15
    assert chances()[AllIn()] < 0.002
    assert AllIn() not in chances(stacks=[2000] * 6)


def test_calls_less_the_larger_the_all_in():
    calls = [chances("allin", stacks=[stack] * 2)[Call()] for stack in (10, 40, 200, 4000)]
    assert calls == sorted(set(calls), reverse=True) and calls[0] > 0.5 and calls[-1] < 0.03
    assert chances("allin", "AA", stacks=[4000] * 2)[Call()] == 1


def test_folds_more_to_larger_bets_but_never_a_set():
    def folds(size, hands="random"):
        return chances(f"2.2 call check check check check {size}", hands, [200] * 2, board)[Fold()]

    board = "Kh8h3c5d2s"
    assert folds("25%") < folds("60%") < folds("200%") < folds("allin")
    assert folds("200%", "KsKd") == 0


FACING_ONE_BET = [
    (2, "", ""),
    (2, "call", ""),
    (2, "2.5", ""),
    (2, "2.5 call check", "Kh8h3c"),
    (2, "2.5 call", "7d6d5s"),
    (2, "2.5 call check 33% call check", "Kh8h3c5d"),
    (2, "2.5 9 call check check check check", "Kh8h3c5d2s"),
    (6, "fold fold fold", ""),
    (6, "fold fold fold fold", ""),
    (6, "", ""),
    (6, "fold fold 2.5 call fold call check", "Kh8h3c"),
    (6, "fold fold fold 2.5 fold call check check check", "AsAd9c4h"),
]


@pytest.mark.parametrize(("seats", "line", "board"), FACING_ONE_BET)
@pytest.mark.parametrize(
    ("depth", "forced"), [(100, {}), (200, {}), (23, {"ante": 0.25}), (60, {"big_blind_ante": 2})]
)
def test_no_hand_folds_less_to_a_larger_bet(seats, line, board, depth, forced):
    agent = ProAgent()
    before = state_after(table([2 * depth] * seats, **forced), line, parse_cards(board))
    folds = []
    for total in np.geomspace(before.min_bet, before.max_bet, 60):
        state = before.apply(Bet(round(total, 2)))
        while len(state.in_hand) > 2 and not board:
            state = state.apply(Fold())
        actions, rows = agent.range_strategy(state)
        folds.append(rows[:, actions.index(Fold())])
    assert np.diff(folds, axis=0).min() > -1e-9
    assert folds[-1].mean() > folds[0].mean()


@pytest.mark.parametrize("forced", [{"ante": 0.2}, {"big_blind_ante": 2}])
def test_antes_widen_its_opens_and_its_defence(forced):
    def folds(line, **rules):
        actions, rows = ProAgent().range_strategy(state_after(table([200] * 6, **rules), line, ()))
        return rows[:, actions.index(Fold())].mean()

    assert folds("fold fold fold", **forced) < folds("fold fold fold") - 0.03
    assert folds("fold fold fold 2.5 fold", **forced) < folds("fold fold fold 2.5 fold") - 0.05


def test_a_straddler_defends_as_a_big_blind_does():
    state = state_after(table([200] * 6, straddle=4), "fold fold 5 fold fold", ())
    actions, rows = ProAgent().range_strategy(state)
    assert state.to_call == 6 and rows[:, actions.index(Fold())].mean() < 0.65


class Checked(ProAgent):
    async def act(self, hand_id, state):
        actions, rows = self.range_strategy(state.seen_by((state.to_act + 1) % state.seats))
        assert np.allclose(rows.sum(axis=1), 1) and len(set(actions)) == len(actions)
        assert not any(state.apply(action).actions[-1].correction for action in actions)
        action = await super().act(hand_id, state)
        assert rows[combo_index(*state.hole_cards), actions.index(action)] > 0
        return action


def test_plays_legally_and_as_it_states_at_any_table():
    rng = random.Random(3)
    for seed in range(300):
        seats = rng.choice([2, 2, 3, 6, 9, 16])
        stacks = [rng.choice([1, 3, 11, 40, 200, 200, 10**6]) for _ in range(seats)]
        rules = {"max_raises": rng.choice([1, 3, None]), "chip": rng.choice([1, 0.01])}
        rules |= rng.choice([{}, {"ante": 1}, {"big_blind_ante": 2}, {"straddle": 4}])
        state = table(stacks, dealer=rng.randrange(seats), **rules)
        agents = [Checked(), *(rng.choice([Checked, RandomAgent])() for _ in stacks[1:])]
        shown, hidden = (
            play(state, agents, seed=seed, strict=True, hide_cards=hide) for hide in (False, True)
        )
        assert shown.is_complete and shown.moves == hidden.moves


@pytest.mark.parametrize("opponent", ["@pot_control", "@calling", "@all_in", "@random"])
def test_beats_simple_bots(opponent):
    ours = compare("@pro", opponent, num_games=2500, seed=1, workers=0)["Pro"]
    assert ours.interval[0] > 0 and ours.errors == ours.corrections == 0
    assert not load_agent("@pro").stateful
