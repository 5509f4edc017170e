import asyncio
import time
from collections import Counter

import anyio
import pytest
from support import CONFIGS, ROOT

from arena import Agent, Batcher, Bet, Call, Fold, RunError, compare, duel, generate

RANDOM, CALLING = CONFIGS / "random.json", CONFIGS / "calling.json"
NETWORK = ROOT / "examples" / "bots" / "batched_network.py"
seen = Counter()


class Waiter(Agent):
    """Draws from its stream on both sides of a wait whose length differs from run to run."""

    busy = False

    async def open(self):
        seen["opened"] += 1

    async def close(self):
        seen["closed"] += 1

    async def act(self, hand_id, state):
        assert not self.busy
        self.busy, first = True, self.rng.random()
        seen["waiting"] += 1
        seen["most"] = max(seen["most"], seen["waiting"])
        for _ in range(1 + seen["waiting"] % 3):
            await asyncio.sleep(0)
        seen["waiting"] -= 1
        self.busy = False
        return self.choose(state, (first + self.rng.random()) / 2)

    def choose(self, state, draw):
        if draw > 0.7 and state.can_raise:
            return Bet(state.min_bet)
        return Fold() if draw < 0.3 and state.to_call else Call()


class Learner(Waiter):
    stateful = True
    decisions, last_hand = 0, -1

    async def act(self, hand_id, state):
        assert hand_id >= self.last_hand
        self.decisions, self.last_hand = self.decisions + 1, hand_id
        return await super().act(hand_id, state)

    def choose(self, state, draw):
        return super().choose(state, (draw + self.decisions / 7) % 1)


@pytest.mark.parametrize("bot", [Waiter, Learner])
def test_results_do_not_depend_on_concurrency(bot, tmp_path):
    def results(concurrency):
        options = {"concurrency": concurrency, "seed": 5, "workers": 0, "strict": True}
        hands = tmp_path / f"{concurrency}.ohh"
        generate(bot, RANDOM, output=hands, num_games=60, **options)
        played = [line.partition('"players"')[2] for line in hands.read_text().splitlines()]
        assert any(played)
        ledger = compare(bot, RANDOM, num_games=520, **options)
        return ledger, duel(bot, CALLING, max_hands=200, **options), played

    assert results(1) == results(7) == results(200) == results(None)


@pytest.mark.parametrize(("bot", "games", "most"), [(Waiter, 100, 200), (Learner, 600, 16)])
def test_two_seatings_fill_the_tables_and_open_once(bot, games, most):
    class Patient(bot):
        async def act(self, hand_id, state):
            seen["in"] += 1
            if seen["in"] == most:
                full.set()
            await full.wait()
            return await super().act(hand_id, state)

    full = asyncio.Event()
    seen.clear()
    compare(Patient, CALLING, num_games=games, concurrency=200, workers=0, strict=True)
    assert (seen["most"], seen["opened"], seen["closed"]) == (most, 1, 1)


def test_an_agents_own_work_between_awaits_counts_toward_its_time_out():
    class Dawdler(Agent):
        async def act(self, hand_id, state):
            while True:
                await asyncio.sleep(0)
                seen["steps"] += 1
                time.sleep(0.1)

    seen.clear()
    with pytest.raises(RunError, match="time-out"):
        compare(Dawdler, CALLING, act_timeout=0.3, concurrency=1, workers=0, strict=True)
    assert seen["steps"] <= 8


def test_one_call_serves_many_tables():
    sizes = []

    class Batched(Agent):
        async def open(self):
            return Batcher(lambda items: sizes.append(len(items)) or items)

        async def act(self, hand_id, state):
            assert await self.shared(hand_id) == hand_id
            return Call()

    compare(Batched, CALLING, num_games=128, concurrency=64, workers=0, strict=True)
    assert sizes == [64] * 16


def test_the_example_network_plays_the_same_in_batches_as_alone():
    options = {"num_games": 8, "seed": 2, "workers": 0, "strict": True}
    assert compare(NETWORK, RANDOM, **options) == compare(NETWORK, RANDOM, concurrency=1, **options)


async def ask_all(batcher, items):
    answers = {}

    async def ask(item):
        try:
            answers[item] = await batcher(item)
        except ValueError as error:
            answers[item] = str(error)

    async with anyio.create_task_group() as group:
        for item in items:
            group.start_soon(ask, item)
    return [answers[item] for item in items]


@pytest.mark.parametrize("backend", ["asyncio", "trio"])
def test_batches_are_bounded_and_may_be_async(backend):
    sizes = []

    async def double(items):
        sizes.append(len(items))
        await anyio.sleep(0)
        return [2 * item for item in items]

    answers = anyio.run(ask_all, Batcher(double, max_size=4), range(10), backend=backend)
    assert answers == list(range(0, 20, 2))
    assert sorted(sizes) == [2, 4, 4]


def test_a_failed_batch_fails_each_of_its_callers_and_no_later_one():
    batcher = Batcher(lambda items: items[:1])
    assert anyio.run(ask_all, batcher, range(3)) == ["a batch of 3 items got 1 answers"] * 3
    assert anyio.run(ask_all, batcher, [9]) == [9]


def test_a_cancelled_caller_takes_no_other_with_it():
    async def scenario():
        async def slow_at_first(items):
            await asyncio.sleep(60 if 0 in items else 0)
            return items

        batcher = Batcher(slow_at_first)
        first, *rest = [asyncio.create_task(batcher(item)) for item in range(3)]
        await asyncio.sleep(0.01)
        first.cancel()
        return await asyncio.gather(*rest)

    assert asyncio.run(scenario()) == [1, 2]
