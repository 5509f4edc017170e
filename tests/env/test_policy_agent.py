from collections import Counter

import anyio
import numpy as np
import pytest
from support import CONFIGS, arena_json, play, run_arena, table
from support.networks import Network

from arena import AllIn, Bet, Call, Fold, InputError, PolicyAgent, Tables, compare, exploit
from arena.cards.ranges import COMBOS

FIRST_IN = table([200, 200]).advance().deal("AsKs").deal("7c7d")
FLOP = FIRST_IN.apply(Call()).apply(Call()).deal("Kh8h3c")
PAIRS_ONLY = """
import numpy as np
from arena import PolicyAgent

class PairsOnly(PolicyAgent):
    bets, hand_strength = "3x", True

    def policy(self, observations, masks):
        with open("calls", "a") as calls:
            print(len(masks), file=calls)
        pair = observations[:, [257]] > 0
        return np.where(pair, [0, 1e-9, 1, 0], [1, 1e-9, 0, 0])
"""


class Fixed(PolicyAgent):
    def __init__(self, output):
        self.output = output

    def policy(self, observations, masks):
        return self.output(masks)


def test_it_sees_what_tables_show():
    class Recorder(PolicyAgent):
        bets, hand_strength = "33%,3x", True

        def policy(self, observations, masks):
            self.encoder = observations, masks  # a name that networks like to use
            return masks

    tables, agent = Tables(1, seats=3, bets="33%,3x", hand_strength=True, seed=1), Recorder()
    step = tables.reset()
    for _ in range(40):
        anyio.run(agent.act, 0, tables.state(0))
        assert all(map(np.array_equal, agent.encoder, step[:2]))
        step = tables.step(tables.sample())


def test_masked_weight_is_dropped_and_the_rest_is_drawn_from():
    agent = Fixed(lambda masks: [[2, 0, 90, 90, 5, 1]])

    async def decide():
        return Counter([await agent.act(0, FIRST_IN) for _ in range(2000)])

    assert anyio.run(decide) == pytest.approx({Fold(): 500, Bet(5): 1250, AllIn(): 250}, abs=60)


def test_a_seed_repeats_its_play_whether_or_not_cards_are_hidden():
    agents = [Network(seed) for seed in range(3)]
    for seed in range(20):
        final = play(table(), agents, seed=seed, strict=True)
        assert final == play(table(), agents, seed=seed, hide_cards=True, strict=True)
        assert not any(move.correction for move in final.actions)


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (lambda masks: masks * np.nan, "are not all finite"),
        (lambda masks: masks + np.inf, "are not all finite"),
        (lambda masks: masks - 0.5, "logits need a softmax"),
        (lambda masks: ~masks, "no weight to any legal action"),
        (lambda masks: masks[:, 1:], r"the shape \(1, 5\), not \(1, 6\)"),
        (lambda masks: masks.argmax(axis=1), r"the shape \(1,\), not \(1, 6\)"),
        (lambda masks: None, "expected an array of probabilities, not None"),
    ],
)
def test_bad_output_is_that_bots_counted_error(output, cause):
    with pytest.raises(InputError, match=cause):
        anyio.run(Fixed(output).act, 0, FIRST_IN)
    result = compare(Fixed(output), Network(), num_games=20, seed=1, workers=0)
    errors = {each.name: each.errors for each in result.agents}
    assert errors["Fixed"] >= 20 and errors["Network 0"] == 0


def test_mistakes_in_the_class_are_named_when_it_is_defined():
    with pytest.raises(InputError, match="'half' is not a bet size"):
        type("Bot", (PolicyAgent,), {"bets": "half"})
    with pytest.raises(InputError, match="without `async`"):

        class Waits(PolicyAgent):
            async def policy(self, observations, masks):
                return masks


def test_its_range_is_its_play_with_each_holding():
    agent = Network(hand_strength=True)
    actions, chances = agent.range_strategy(FLOP.seen_by(0))
    assert actions == [Call(), Bet(2), Bet(4), AllIn()]
    for row in range(0, len(COMBOS), 97):
        if not set(COMBOS[row]) & set(FLOP.board):
            state = FLOP.seen_by(1).with_hands({1: COMBOS[row]})
            step = Tables(1, start=state, hand_strength=True).reset()
            weights = agent.policy(step.observations, step.masks)[step.masks]
            assert chances[row] == pytest.approx(weights / weights.sum(), abs=1e-5)


def test_chart_asks_once(tmp_path):
    (tmp_path / "bot.py").write_text(PAIRS_ONLY)
    printed = run_arena("chart", "bot.py", "-p", 2, "--after", "2", cwd=tmp_path).stdout
    assert "raise to 6 bb" in printed and "5.9%" in printed
    assert (tmp_path / "calls").read_text() == "1326\n"


def test_exploit_takes_the_range_from_policy_unless_act_is_replaced():
    class Adjusted(Network):
        async def act(self, hand_id, state):
            return Call()

    assert not exploit(Network(), 10, seed=1, workers=0).probed
    assert exploit(Adjusted(), 4, probes=5, seed=1, workers=0).probed


def test_a_file_takes_a_seat(tmp_path):
    (tmp_path / "bot.py").write_text(PAIRS_ONLY)
    flags = "-n", 300, "-s", 1, "--workers", 1
    result = arena_json("compare", "bot.py", CONFIGS / "calling.json", *flags, cwd=tmp_path)
    (bot,) = (each for each in result["agents"] if each["name"] == "PairsOnly")
    assert bot["errors"] == bot["corrections"] == 0 and 3 < bot["pfr"] < 9
