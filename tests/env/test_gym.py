import asyncio
import pickle

import anyio
import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import RecordEpisodeStatistics
from support import ROOT

from arena import Agent, Batcher, Call, GameState, Historian, InputError, PolicyAgent, RunError
from arena.env import holdem_v0
from arena.env.gym import HoldemEnv, HoldemVectorEnv

ACPC = ROOT / "examples" / "remote" / "acpc.json"
FOLD, CALL, ALL_IN = 0, 1, 5


class EvenPolicy(PolicyAgent):
    def policy(self, observations, masks):
        return masks


class FoldingPolicy(PolicyAgent):
    def policy(self, observations, masks):
        return np.eye(6)[masks.argmax(axis=1)]


class OtherMenu(EvenPolicy):
    bets = "33%"


def play_hand(env, action=CALL, seed=None):
    env.reset(seed=seed)
    while not (step := env.step(action))[2]:
        assert step[1] == 0
    return step[1]


@pytest.mark.parametrize("opponents", ["@random", EvenPolicy])
def test_gymnasiums_own_check_passes(opponents):
    with gymnasium.make("arena.env.gym:Holdem-v0", opponents=opponents, seats=3) as env:
        check_env(env.unwrapped)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("opponents", [["@random", OtherMenu], [EvenPolicy, FoldingPolicy]])
def test_vector_steps_are_those_of_the_hands_and_a_seed_repeats_them(opponents, mode):
    options = {"seats": 4, "seat": 2, "stack_bb": (5, 60), "ante": 1, "autoreset_mode": mode}
    envs = gymnasium.make_vec("Holdem-v0", 8, opponents=opponents, **options)
    assert envs.metadata["autoreset_mode"] is mode

    def run(seed):
        (observations, info), seen = envs.reset(seed=seed), []
        envs.action_space.seed(0)
        for _ in range(40):
            assert observations in envs.observation_space
            assert np.array_equal(info["action_mask"], envs.action_masks())
            for table, row in enumerate(observations):
                if not (state := envs.game_state(table)).is_complete:
                    assert state.to_act == 2
                    assert np.array_equal(row, envs.encoder.observe(state))
                    assert np.array_equal(info["action_mask"][table], envs.encoder.mask(state))
            actions = [envs.single_action_space.sample(mask) for mask in info["action_mask"]]
            envs.single_action_space.seed(len(seen))
            observations, rewards, ended, truncated, info = envs.step(actions)
            assert not (truncated.any() or rewards[~ended].any())
            if mode is AutoresetMode.NEXT_STEP:
                profits = [envs.game_state(table).profits[2] / 10 for table in range(8)]
                assert rewards[ended] == pytest.approx(np.array(profits)[ended], abs=1e-4)
            elif ended.any():
                assert [row is not None for row in info["final_obs"]] == list(ended)
            seen.append(np.append(observations, rewards))
        return np.array(seen)

    runs = []
    for seed in (1, 1, 2):
        envs.single_action_space.seed(0)
        runs.append(run(seed))
    envs.close()
    assert np.array_equal(runs[0], runs[1])
    assert not np.array_equal(runs[0], runs[2])
    assert np.count_nonzero(runs[0][:, -8:]) > 50


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize("opponent", ["@folding", FoldingPolicy])
def test_every_hand_is_an_episode_even_if_the_learner_had_no_turn(opponent, mode):
    envs = HoldemVectorEnv(50, opponent, autoreset_mode=mode)
    envs.reset(seed=1)
    steps = [envs.step(np.full(50, ALL_IN)) for _ in range(20)]
    won = np.concatenate([rewards[ended] for _, rewards, ended, _, _ in steps])
    assert len(won) == (500 if mode == "NextStep" else 1000)
    assert set(won) == {0.5, 1}  # the small blind in a walk, and the big blind from the button
    assert won.mean() == pytest.approx(0.75, abs=0.04)


def test_gymnasiums_episode_statistics_agree():
    envs = RecordEpisodeStatistics(HoldemVectorEnv(4, "@calling"))
    envs.reset(seed=1)
    for _ in range(14):
        envs.step(np.full(4, CALL))
    assert list(envs.length_queue) == [4] * 12
    assert {-1, 1} <= set(envs.return_queue) <= {-1, 0, 1}


def test_a_masked_action_calls_with_one_warning_or_is_refused_if_strict(caplog):
    start = GameState([100, 100], small_blind=1, big_blind=1)  # nothing is ever owed
    env = HoldemEnv("@calling", start=start, seat=1)
    play_hand(env, FOLD, seed=1)
    assert env.game_state.went_to_showdown
    assert caplog.text.count("action 0 (fold) is masked") == 1
    strict = HoldemEnv("@calling", start=start, strict=True)
    strict.reset()
    for action, cause in [(FOLD, "masked"), (6, "out of range"), (-1, "range"), (1.0, "integers")]:
        with pytest.raises(InputError, match=cause):
            strict.step(action)
    assert not strict.game_state.actions


def test_steps_out_of_order_are_refused():
    env = HoldemEnv("@calling")
    with pytest.raises(InputError, match="reset"):
        env.step(CALL)
    play_hand(env)
    with pytest.raises(InputError, match="the hand is over"):
        env.step(CALL)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"opponents": []}, "at least one"),
        ({"opponents": ["@calling"] * 2, "seats": 2}, "need over 2 seats"),
        ({"seat": 2}, "seat must be"),
        ({"stack": 3}, "stack_bb"),
        ({"autoreset_mode": "Disabled"}, "autoreset_mode"),
        ({"opponents": ACPC}, "plays at 1 of the 2 tables"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        HoldemVectorEnv(2, **options)


def test_opponents_are_opened_once_wait_together_and_are_closed():
    log = []

    class Batched(Agent):
        async def open(self):
            log.append("open")
            return Batcher(lambda states: log.append(len(states)) or [Call()] * len(states))

        async def act(self, hand_id, state):
            await anyio.sleep(0)
            return await self.shared(state)

        async def close(self):
            log.append("close")

    envs = HoldemVectorEnv(5, Batched, start=GameState([9, 9], small_blind=1, big_blind=2), seat=1)
    envs.reset()
    envs.close()
    assert log == ["open", 5, "close"]


def test_a_stateful_opponent_follows_whole_hands_until_a_seed_restarts_it():
    finished = []

    class Counter(Agent, Historian):
        stateful, hands = True, 0

        def historian(self):
            return self

        async def record_action(self, hand_id, state, event):
            if type(event).__name__ == "GameStart":
                self.hands += 1
                finished.append(self.hands)

        async def act(self, hand_id, state):
            return Call()

    env = HoldemEnv(Counter)
    for seed in (1, None, None, 1):
        play_hand(env, seed=seed)
    assert finished == [1, 2, 3, 1]


def test_an_acpc_bot_plays_also_after_an_abandoned_hand():
    with HoldemEnv(ACPC) as env:
        env.reset(seed=1)
        profits = [play_hand(env) for _ in range(10)]
        assert not any(move.correction for move in env.game_state.moves)
    assert len(set(profits)) > 1


def test_an_opponents_error_is_raised():
    class Broken(Agent):
        async def act(self, hand_id, state):
            raise KeyError("oops")

    class NoNumbers(PolicyAgent):
        def policy(self, observations, masks):
            return masks * np.nan

    with pytest.raises(KeyError, match="oops"):
        play_hand(HoldemEnv(Broken))
    with pytest.raises(RunError, match="policy failed"):
        play_hand(HoldemEnv(NoNumbers))


def test_it_works_inside_a_running_loop_and_pickles():
    async def notebook():
        with pickle.loads(pickle.dumps(HoldemEnv("@random", render_mode="ansi"))) as env:
            return play_hand(env, seed=3), env.render()

    reward, text = asyncio.run(notebook())
    assert reward == play_hand(HoldemEnv("@random"), seed=3)
    assert text.startswith("complete")


@pytest.mark.parametrize("opponents", ["@random", EvenPolicy])
@pytest.mark.parametrize("make", [HoldemEnv, lambda opponents: HoldemVectorEnv(2, opponents)])
def test_setting_np_random_sets_the_deals(make, opponents):
    env = make(opponents)

    def deals(seed):
        env.np_random = np.random.default_rng(seed)
        return [env.reset()[0].tolist() for _ in range(4)]

    first = deals(1)
    assert first == deals(1) != deals(2)
    assert first[1:] != first[:-1]
    env.close()


@pytest.mark.parametrize("make", [HoldemEnv, HoldemVectorEnv, holdem_v0.raw_env])
def test_rendering_without_a_mode_warns(make):
    env = make()
    with pytest.warns(UserWarning, match="render_mode"):
        assert env.render() is None
    env.close()
