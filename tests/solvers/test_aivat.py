import shutil

import anyio
import numpy as np
import pytest
from support import SAVED, run_arena

from arena import (
    Agent,
    AllIn,
    Bet,
    Call,
    Fold,
    GameState,
    HoldemSimulation,
    InputError,
    PolicyAgent,
    compare,
    equity,
    spot,
)
from arena.agents import CallingAgent
from arena.cards.ranges import COMBOS, combo_index
from arena.runs.scoring.aivat_job import ask_pro
from arena.solvers.aivat import estimator
from arena.solvers.blueprint.shipped import pro_blueprint

HIGH = np.array([(one.rank + other.rank) / 28 for one, other in COMBOS])


class Mixer(Agent):
    """Bets more often with higher cards. As a learner, it grows bolder with every decision."""

    name, boldness = "Known", 0.5

    def range_strategy(self, state):
        bets = self.boldness * HIGH**2
        folds = (1 - HIGH) * (1 - bets) * bool(state.to_call)
        actions = [Fold(), Call(), Bet(min(state.min_bet + state.pot / 2, state.max_bet))]
        return actions, np.stack([folds, 1 - folds - bets, bets], axis=1)

    async def act(self, hand_id, state):
        actions, chances = self.range_strategy(state)
        if self.stateful:
            self.boldness = (self.boldness + 0.37) % 1
        return self.rng.choices(actions, chances[combo_index(*state.hole_cards)])[0]


class LearningMixer(Mixer):
    stateful = True


class PairPlayer(Agent):
    async def act(self, hand_id, state):
        ranks = [card.rank for card in state.hole_cards + state.board]
        if state.board and ranks.count(ranks[0]) > 1:
            return AllIn()
        return Fold() if len(state.board) > 3 and state.to_call else Call()


def run(known, games, **options):
    options = {"min_stack_bb": 20, "max_stack_bb": 20, "seed": 1, "workers": 0} | options
    return compare(PairPlayer, known, num_games=games, **options)


@pytest.mark.parametrize(("known", "options"), [(Mixer, {"rake_percent": 10}), (LearningMixer, {})])
def test_it_agrees_with_a_long_run_and_is_more_precise(known, options):
    options |= {"stretch": 5} if known.stateful else {}
    plain, short = run(known, 2400, **options), run(known, 300, aivat=True, seed=2, **options)
    assert short.aivat and not plain.aivat and "use AIVAT" in str(short)
    for name in plain:
        (low, high), (plain_low, plain_high) = short[name].interval, plain[name].interval
        error = np.hypot(high - low, plain_high - plain_low) / (2 * 1.96)
        assert short[name].rate == pytest.approx(plain[name].rate, abs=3 * error)
        assert high - low < 0.7 * (short[name].ci95[1] - short[name].ci95[0])


def hands_against_mixer(count, bot, depth=20):
    async def play():
        start = GameState([depth, depth], small_blind=0.5, big_blind=1)
        agents = [bot(), Mixer()]
        return [await HoldemSimulation(start, agents, seed=seed).run() for seed in range(count)]

    return anyio.run(play)


def is_about_zero(samples):
    errors = np.std(samples, axis=0) / len(samples) ** 0.5
    return (np.abs(np.mean(samples, axis=0)) < 3.3 * errors).all()


@pytest.mark.parametrize("bot", [PairPlayer, CallingAgent])
def test_every_term_has_mean_zero_whatever_the_values(bot):
    """Values that are large and wrong would multiply any bias in the chances."""
    ask, hands = Mixer().range_strategy, hands_against_mixer(2000, bot)
    terms = [estimator.luck_terms(final, 1, ask, seed) for seed, final in enumerate(hands)]
    constants, factors = map(np.array, zip(*terms, strict=True))
    wrong = np.abs(np.random.default_rng(1).normal(size=(factors.shape[1], 8))) * 50
    assert is_about_zero(constants) and is_about_zero(factors @ wrong)


@pytest.mark.parametrize(("line", "board"), [("allin", ""), ("call check check allin", "Kh8h3c")])
def test_an_all_in_is_settled_by_the_equity_against_the_range(line, board):
    def always_calls(state):
        return [Call()], np.ones((len(COMBOS), 1))

    called = spot(line, board=board).with_hands(["6h5h", "QcQd"]).apply(Call())
    final = called.run_out(["Kh8h3c2d9s"])
    pairs = np.array([one.rank == other.rank >= 12 for one, other in COMBOS], float)
    shove = next(index for index, move in enumerate(final.moves) if move.all_in)
    lucks = [estimator.luck_after(final, 1, always_calls, n, shove, pairs) for n in range(20)]
    share = equity(["6h5h", "QQ+"], board, seed=1)[0]
    assert final.profits[0] / final.big_blind == -100
    assert np.mean(lucks) == pytest.approx(-200 * share, abs=1.5)


@pytest.mark.parametrize(
    ("line", "board"),
    [
        ("2.5", ""),
        ("2.5 call check", "Kh8h3c"),
        ("2.5 call check check 60%", "Kh8h3c2d"),
        ("2.5 call check check check check", "Kh8h3c2d9h"),
    ],
)
def test_the_rows_that_pro_states_are_those_that_it_plays(line, board):
    state = spot(line, board=board).seen_by(0).seen_by(1)
    _, chances = ask_pro(state)
    for combo, cards in enumerate(COMBOS):
        if not set(cards) & set(state.board):
            view = state.with_hands({state.to_act: cards})
            assert pro_blueprint(view).strategy(view)[1] == chances[combo].tolist()


def test_the_workers_do_not_change_it():
    assert run(Mixer, 6, aivat=True) == run(Mixer, 6, aivat=True, workers=2)


def test_an_agent_that_does_what_it_says_it_never_does_gets_no_figure():
    class Untrue(Mixer):
        async def act(self, hand_id, state):
            return AllIn()

    assert run(Untrue, 2, aivat=True).misstated_ranges == ["Known"]


def test_it_is_refused_where_it_cannot_be_used():
    with pytest.raises(InputError, match="needs an agent with `range_strategy`"):
        run("@calling", 2, aivat=True)
    refused = run_arena("compare", "@pro", "@calling", "@folding", "--aivat", status=2)
    assert "--aivat is for two seats" in refused.stderr


def test_a_policy_agent_with_its_own_act_states_no_range():
    class Overruled(PolicyAgent):
        def policy(self, observations, masks):
            return masks

        async def act(self, hand_id, state):
            return Call()

    with pytest.raises(InputError, match="needs an agent with `range_strategy`"):
        run(Overruled, 2, aivat=True)
    assert compare(Mixer, Overruled, num_games=2, aivat=True, seed=1, workers=0).aivat


def test_a_comparison_that_an_earlier_release_began_with_it_goes_on(tmp_path):
    shutil.copy(SAVED / "checkpoint-v2-aivat.npz", tmp_path / "checkpoint.npz")
    options = {"num_games": 15, "workers": 0}
    resumed = compare("@calling", "@pro", output_dir=tmp_path, resume=True, **options)
    whole = compare("@calling", "@pro_v1", aivat=True, seed=1, **options)
    assert resumed.aivat and resumed["Pro"].profit == whole["Pro-v1"].profit
    assert resumed["Pro"].rate == pytest.approx(whole["Pro-v1"].rate, abs=1.5)
