import json
import time
from dataclasses import replace

import numpy as np
import pytest
from support import CONFIGS
from support.networks import Network

from arena import Agent, Bet, Call, Fold, PolicyAgent, RunError, compare, duel, generate, spot
from arena.cards.rng import Rng
from arena.env import Encoder
from arena.env.policy_caller import PolicyCaller
from arena.simulation.decision_timer import DecisionTimer

RANDOM = CONFIGS / "random.json"
REAL_TABLE = {"min_stack_bb": 0.3, "max_stack_bb": 40, "ante": 1}
calls = []


class Counted(Network):
    def policy(self, observations, masks):
        calls.append(len(masks))
        return super().policy(observations, masks)


def alone(kind):
    """The same policy, which a run has to ask one decision at a time."""

    class Alone(kind):
        async def act(self, hand_id, state):
            return await super().act(hand_id, state)

    return Alone


class Learner(Agent):
    stateful, decisions = True, 0

    async def act(self, hand_id, state):
        self.decisions += 1
        return Bet(state.min_bet) if self.decisions % 3 == 0 else Call()


def networks(kind, count):
    menus = ["50%,100%,2.5x", "fcpa", "default"]
    return [kind(seed, menus[seed % 3], seed == 1) for seed in range(count)]


def scored(*field, **options):
    calls.clear()
    return compare(*field, **{"num_games": 30, "seed": 1, "workers": 0} | options).agents


@pytest.mark.parametrize(
    ("count", "others", "options"),
    [
        (2, [], {"num_games": 300}),
        (3, [], REAL_TABLE),
        (6, [], {"players": 6, "seatings": 12, "num_games": 10, "hide_cards": True}),
        (2, [], {"check": True}),
        (1, [RANDOM], {"num_games": 100, "hide_cards": True}),
        (3, [RANDOM], {"players": 3, "num_games": 8} | REAL_TABLE),
        (2, [Learner], {"players": 2}),
    ],
)
def test_every_figure_is_the_same_as_one_at_a_time(count, others, options):
    expected = scored(*networks(alone(Counted), count), *others, **options)
    assert set(calls) == {1} and not any(each.errors for each in expected)
    assert scored(*networks(Counted, count), *others, **options) == expected
    assert max(calls) > 1


@pytest.mark.parametrize("others", [[], [RANDOM]])
def test_generate_writes_the_same_hands(others, tmp_path):
    def rounds(kind, workers):
        options = {"num_games": 300, "max_players": 5, "seed": 1, "force": True}
        generate(*networks(kind, 3), *others, output=tmp_path / "a.ohh", workers=workers, **options)
        hands = [json.loads(line)["ohh"] for line in (tmp_path / "a.ohh").open() if line.strip()]
        return [(hand["players"], hand["rounds"], hand["pots"]) for hand in hands]

    assert rounds(Network, 0 if others else 2) == rounds(alone(Network), 0)


def test_a_duel_and_its_report_are_the_same(tmp_path):
    def run(kind, folder):
        result = duel(*networks(kind, 2), max_hands=600, seed=1, workers=0, output_dir=folder)
        page = (folder / "report.html").read_text()
        return result.verdict, result.difference, result.ci95, page.count("<td")

    assert run(Network, tmp_path / "batched") == run(alone(Network), tmp_path / "alone")


def test_batches_are_large_and_within_max_batch():
    class Limited(Counted):
        max_batch = 200

    scored(Limited(0), Limited(1), num_games=3000, act_timeout=None)
    assert max(calls) == 200 and np.mean(calls) > 50


def test_among_ordinary_agents_a_batch_has_a_row_per_table():
    scored(Counted(), RANDOM, num_games=400, concurrency=64, act_timeout=None)
    assert max(calls) == 64 and np.mean(calls) > 20


def test_rounding_that_depends_on_the_batch_changes_no_action():
    class Rounded(PolicyAgent):
        def policy(self, observations, masks):
            fold = Rng(7).random() + (3e-6 if len(masks) == 1 else -3e-6)
            return [[fold, 1 - fold, 0, 0, 0, 0]] * len(masks)

    timer = DecisionTimer(np.zeros(2, np.int64), None, None)
    caller = PolicyCaller(Rounded(), Encoder(), timer)
    assert caller.actions([(spot(""), Rng(7)), (spot(""), Rng(7))]) == [Fold(), Fold()]


class BadWithAces(Network):
    def policy(self, observations, masks):
        return np.where(observations[:, [51]], np.nan, super().policy(observations, masks))


class RaisesWithAces(Network):
    def policy(self, observations, masks):
        if observations[:, 51].any():
            raise StopIteration
        return super().policy(observations, masks)


class DrawsItsOwn(Network):
    def policy(self, observations, masks):
        return masks * [[self.rng.random() for _ in row] for row in masks]


@pytest.mark.parametrize("other", [Network(1), RANDOM])
@pytest.mark.parametrize("kind", [BadWithAces, RaisesWithAces, DrawsItsOwn])
def test_one_row_does_not_change_the_others(kind, other):
    def figures(agent):  # an error's place differs, as it passes through other code
        return [replace(line, first_error=None) for line in scored(agent, other, num_games=100)]

    expected = figures(alone(kind)())
    assert figures(kind()) == expected
    assert any(each.errors for each in expected) == (kind is not DrawsItsOwn)


def test_a_policy_that_only_takes_single_rows_is_charged():
    class FirstRow(Network):
        def policy(self, observations, masks):
            return masks[:1]

    errors = {each.name: each.errors for each in scored(FirstRow(0), Network(1))}
    assert errors["Network 0"] > 30 and not errors["Network 1"]


@pytest.mark.parametrize("other", [Network(1), RANDOM])
def test_a_strict_run_stops_at_the_first_bad_output(other):
    causes = []
    for kind in (BadWithAces, alone(BadWithAces)):
        with pytest.raises(RunError, match=r"Network 0 failed .* not all finite") as raised:
            scored(kind(), other, num_games=100, strict=True)
        causes.append(raised.value.fault.hand_id)
    assert causes[0] == causes[1] or other is RANDOM  # where tables overlap, any may fail first


@pytest.mark.slow
def test_the_time_out_is_for_one_decision_not_for_a_batch():
    class Slow(Network):
        def policy(self, observations, masks):
            time.sleep(2.5 if len(masks) > 20 and not calls else 0)
            calls.extend([1] * (len(masks) > 20))
            return super().policy(observations, masks)

    options = {"num_games": 200, "act_timeout": 2}
    assert scored(Slow(0), Network(1), **options) == scored(Network(0), Network(1), **options)


def test_what_open_returned_is_shared():
    class Opened(Network):
        async def open(self):
            return Network(5)

        def policy(self, observations, masks):
            return self.shared.policy(observations, masks)

    assert not any(each.errors for each in scored(Opened(0), Network(1)))
