import random
from collections import Counter

import anyio
import pytest
from support import play, table

from arena import Agent, Bet, Call, Fold, InputError, load_agent, spot
from arena.cards.ranges import combo_index

QUICK = {"type": "pro_deep", "turn_iterations": 2, "river_iterations": 10}


class OddSizes(Agent):
    async def act(self, hand_id, state):
        if state.board and state.can_raise and self.rng.random() < 0.4:
            size = state.min_bet + state.pot * self.rng.random() ** 3
            return Bet(min(size, state.max_bet))
        return Call()


def test_it_plays_as_pro_before_the_turn():
    state = spot("2.5 call check", board="Ks8d5c", seats=2)
    deep, pro = (load_agent(name).range_strategy(state) for name in ("@pro_deep", "@pro"))
    assert deep[0] == pro[0]
    assert (deep[1] == pro[1]).all()


def test_act_plays_the_range_that_it_states():
    agent = load_agent({"type": "pro_deep", "turn_iterations": 0})
    state = spot("2.5 call check check check check 61%", board="Ks8d5c3h2d", seats=2)
    actions, rows = agent.range_strategy(state)
    mixed = state.with_hands({state.to_act: "6s4s"})  # the nuts, which never folds

    async def ask():
        return Counter([await agent.act(0, mixed) for _ in range(400)])

    counts = anyio.run(ask)
    stated = rows[combo_index(*mixed.hole_cards)]
    assert [counts[action] / 400 for action in actions] == pytest.approx(stated, abs=0.1)
    assert not counts[Fold()]


@pytest.mark.parametrize(
    "rules", [{}, {"max_raises": None, "chip": 1}, {"big_blind_ante": 2, "rake_percent": 5}]
)
def test_no_table_brings_a_correction_and_hidden_cards_change_nothing(rules):
    rng, solved = random.Random(1), 0
    for seed in range(12):
        stacks = [rng.choice([15, 60, 200, 900]) for _ in range(rng.choice([2, 2, 3]))]
        finals = [
            play(
                table(stacks, dealer=seed % 2, **rules),
                [load_agent(QUICK), *(OddSizes() for _ in stacks[1:])],
                seed=seed,
                strict=True,
                hide_cards=hidden,
            )
            for hidden in (True, False)
        ]
        assert finals[0] == finals[1]
        own = [move for move in finals[0].actions if move.seat == 0]
        assert not any(move.correction for move in own)
        solved += len(stacks) == 2 and own[-1].round.street >= 2 if own else 0
    assert solved >= 2


def test_a_bad_budget_is_named():
    with pytest.raises(InputError, match="turn_iterations"):
        load_agent({"type": "pro_deep", "turn_iterations": -1})
