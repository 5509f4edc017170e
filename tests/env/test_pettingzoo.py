import pickle
import subprocess
import sys

import numpy as np
import pytest
from pettingzoo import test as official

from arena import GameState, InputError
from arena.env import holdem_v0

TABLES = [
    {},
    {"seats": 6, "stack_bb": (2, 150), "ante": 1, "hand_strength": True},
    {"seats": 16, "big_blind_ante": 10, "straddle": 20, "rake_percent": 5, "rake_cap": 30},
    {"start": GameState([50, 0, 80, 20], small_blind=1, big_blind=2), "bets": "pushfold"},
]


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")  # about any Dict observation
@pytest.mark.parametrize("options", TABLES)
def test_pettingzoos_own_tests_pass(options):
    official.api_test(holdem_v0.env(**options))
    official.seed_test(lambda: holdem_v0.env(**options))


@pytest.mark.parametrize("options", TABLES)
def test_turns_observations_and_rewards_are_those_of_the_hand(options):
    env, rng = holdem_v0.env(**options), np.random.default_rng(1)
    encoder, first_to_act = env.unwrapped.encoder, set()
    for hand in range(40):
        env.reset(seed=None if hand else 1)
        first_to_act.add(env.agent_selection)
        rewards = {}
        for agent in env.agent_iter():
            seen, rewards[agent], terminated, _, _ = env.last()
            state, seat = env.unwrapped.game_state, int(agent.removeprefix("player_"))
            assert env.observation_space(agent).contains(seen)
            assert np.array_equal(seen["observation"], encoder.observe(state.seen_by(seat), seat))
            assert terminated == state.is_complete
            if terminated:
                env.step(None)
                continue
            assert (seat, rewards[agent]) == (state.to_act, 0)
            action = rng.choice(np.flatnonzero(seen["action_mask"]))
            env.step(action)
            expected = state.apply(encoder.action(state, action))
            assert env.unwrapped.game_state.actions == expected.actions
        profits = {f"player_{at}": state.profits[at] / state.big_blind for at in state.dealt_in}
        assert rewards == pytest.approx(profits, abs=1e-4)
    assert (len(first_to_act) == 1) == ("start" in options)


def test_a_seat_that_waits_sees_its_own_cards_and_has_no_action():
    env = holdem_v0.env()
    env.reset(seed=1)
    state = env.unwrapped.game_state
    seen = env.observe(f"player_{1 - state.to_act}")
    assert set(np.flatnonzero(seen["observation"][:52])) == set(state.hands[1 - state.to_act])
    assert not seen["action_mask"].any()


@pytest.mark.parametrize("action", [0, 99, -1, 1.5, None, [1]])
def test_a_bad_action_is_refused_and_changes_nothing(action):
    env = holdem_v0.env()
    env.reset(seed=1)
    env.step(1)  # the big blind now owes nothing, so it may not fold
    before = env.unwrapped.game_state
    with pytest.raises(InputError):
        env.step(action)
    assert env.unwrapped.game_state == before
    env.step(1)
    assert len(env.unwrapped.game_state.board) == 3


def test_it_renders_and_pickles():
    env = pickle.loads(pickle.dumps(holdem_v0.env(seats=3, render_mode="ansi")))
    env.reset(seed=1)
    text = env.render()
    assert text.startswith("preflop: board none, pot 15\n")
    assert all(str(card) in text for hand in env.unwrapped.game_state.hands for card in hand)
    with pytest.raises(InputError, match="render_mode"):
        holdem_v0.env(render_mode="rgb_array")


def test_a_missing_extra_is_named():
    script = "import sys; sys.modules['pettingzoo'] = None; from arena.env import holdem_v0"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "the extra 'rl'" in done.stderr.splitlines()[-1]
