import numpy as np
import pytest
from support import run_arena

from arena import (
    Agent,
    AllIn,
    Bet,
    Call,
    Fold,
    InputError,
    PolicyAgent,
    RunError,
    compare,
    equity,
    parse_cards,
)
from arena.cards.ranges import COMBOS, combo_index
from arena.solvers.aivat import estimator, values
from arena.solvers.query_agent import unblocked
from arena.solvers.range_equity import sampled_equities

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


def test_every_term_has_mean_zero_whatever_the_values(monkeypatch):
    """Values that are large and wrong would multiply any bias in the chances."""
    terms = []
    sizes = len(values.weights())
    wrong = np.abs(np.random.default_rng(1).normal(size=(6, sizes))) * 50

    def collect(final, known, plays, seed):
        constant, factors = estimator.luck_terms(final, known, plays, seed)
        terms.append([constant, *(wrong @ factors)])
        return 0

    monkeypatch.setattr("arena.runs.scoring.aivat_job.AivatJob._luck", staticmethod(collect))
    run(Mixer, 300, aivat=True, deals="fresh")
    errors = np.std(terms, axis=0) / len(terms) ** 0.5
    assert (np.abs(np.mean(terms, axis=0)) < 3 * errors).all()


def test_the_workers_do_not_change_it():
    assert run(Mixer, 6, aivat=True) == run(Mixer, 6, aivat=True, workers=2)


def test_an_agent_that_does_not_play_as_it_states_stops_the_run():
    class Untrue(Mixer):
        async def act(self, hand_id, state):
            return AllIn()

    with pytest.raises(RunError, match="Known did what its range_strategy says it never does"):
        run(Untrue, 2, aivat=True)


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


@pytest.mark.parametrize("board", ["", "Kh8h3c", "Kh8h3c5d2h"])
def test_sampled_equities_agree_with_exact_ones(board):
    hole, cards = parse_cards("6h5h"), parse_cards(board)
    weights = np.array([one.rank == other.rank >= 12 for one, other in COMBOS], float)
    weights *= unblocked(hole + cards)
    (found,) = sampled_equities(hole, np.array([cards], np.uint8), weights, 20_000, 1)
    assert found == pytest.approx(equity([hole, "QQ+"], board, seed=1)[0], abs=0.012)
