"""In a tournament, @pro plays for the prizes."""

import anyio
import numpy as np
import pytest

from arena import Agent, AllIn, Call, Fold, Tournament, icm, load_agent, parse_cards
from arena.agents import CallingAgent, ProAgent
from arena.agents.pro.prizes import equities_needed, share_kept
from arena.cards.ranges import combo_index
from arena.game.replay import decisions

BLINDS = [{"small_blind": 50, "big_blind": 100}]


class Scripted(Agent):
    """The small blind goes all-in on a street, and the big blind notes what it then faces."""

    def __init__(self, cards_on_board, faced):
        self.cards_on_board, self.faced = cards_on_board, faced

    async def act(self, hand_id, state):
        if state.position() == "SB":
            return AllIn() if len(state.board) == self.cards_on_board else Call()
        if state.position() == "BB" and state.to_call > state.big_blind:
            self.faced.append(state)
            return Call()
        return Fold() if state.to_call else Call()


def facing_all_in(payouts, cards_on_board=0):
    faced = []
    agents = [Scripted(cards_on_board, faced) for _ in range(4)]
    anyio.run(Tournament(agents, payouts=payouts, stack=1000, blinds=BLINDS, seed=1).run)
    return faced[0]


def calls(agent, state):
    actions, rows = load_agent(agent).range_strategy(state)
    assert np.allclose(rows.sum(axis=1), 1)
    return rows[:, actions.index(Call())]


def test_the_equity_needed_on_the_bubble_is_that_of_icm():
    payouts = [50, 30, 20]
    after_fold = icm([900, 1100, 1000, 1000], payouts)[0]
    after_win = icm([2000, 1000, 1000], payouts)[0]
    assert equities_needed(facing_all_in(payouts)) == pytest.approx((after_fold / after_win, 0.45))


@pytest.mark.parametrize(
    ("agent", "cards_on_board"), [("@pro", 0), ("@pro", 3), ("@pro", 5), ("@pro_deep", 4)]
)
def test_it_calls_less_on_the_bubble_than_for_chips(agent, cards_on_board):
    for_chips = calls(agent, facing_all_in([100], cards_on_board))
    on_the_bubble = calls(agent, facing_all_in([50, 30, 20], cards_on_board))
    assert (on_the_bubble <= for_chips).all()
    assert 0 < on_the_bubble.mean() < for_chips.mean()


def test_on_the_bubble_it_gives_up_the_weakest_of_the_hands_that_it_would_open():
    def opens(payouts):
        agents = [CallingAgent() for _ in range(4)]
        result = anyio.run(Tournament(agents, payouts=payouts, stack=3000, blinds=BLINDS).run)
        first, _ = decisions(result.hands[0])[0]
        actions, rows = ProAgent().range_strategy(first)
        return share_kept(first), 1 - rows[:, actions.index(Fold())]

    (kept, on_the_bubble), (all_kept, for_chips) = opens([50, 30, 20]), opens([100])
    won = icm([6000, 3000, 3000], [50, 30, 20])[0]
    assert (kept, all_kept) == pytest.approx(((won - 25) / 25, 1))
    assert on_the_bubble.sum() / for_chips.sum() == pytest.approx(kept, abs=0.04)
    assert on_the_bubble[combo_index(*parse_cards("AsQd"))] == 1


def test_in_a_satellite_it_calls_with_little_but_aces():
    chances = calls("@pro", facing_all_in([1, 1, 1]))
    assert chances[combo_index(*parse_cards("AsAd"))] == 1 and chances.mean() < 0.03


def test_it_acts_as_it_states():
    state, agent = facing_all_in([50, 30, 20]), ProAgent()
    for hole, action in ("Ad4c", Fold()), ("KsKd", Call()):
        held = state.with_hands({state.to_act: hole})
        assert anyio.run(agent.act, 0, held) == action
    assert calls("@pro", facing_all_in([100]))[combo_index(*parse_cards("Ad4c"))] == 1


def test_the_first_generation_ignores_the_prizes():
    for_chips, on_the_bubble = (calls("@pro_v1", facing_all_in(p)) for p in ([100], [50, 30, 20]))
    assert (for_chips == on_the_bubble).all()
