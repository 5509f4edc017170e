"""Duels among opponents that include @pro, which put their work where the two bots part."""

import shutil
from collections import Counter, defaultdict
from itertools import count
from unittest.mock import patch

import anyio
import numpy as np
import pytest
from support import SAVED

from arena import (
    Agent,
    AllIn,
    Bet,
    Call,
    Fold,
    Historian,
    PolicyAgent,
    duel,
    read_hands,
    spot,
)
from arena.agents.pro.agent import ProAgent
from arena.cards.ranges import COMBOS, combo_index
from arena.runs.duel import parting
from arena.runs.duel.extra_hands import MOST_DEALS, PartingSums, best_deals
from arena.runs.duel.method import Method
from arena.runs.scoring.aivat_job import ask_pro

QUICK = {"seed": 1, "workers": 0}
SHALLOW = {"min_stack_bb": 12, "max_stack_bb": 12}


class Pairs(Agent):
    """Bets a pair. Without one it calls, except that on `gives_up_from` cards it often folds."""

    def __init__(self, gives_up_from=6):
        self.gives_up_from = gives_up_from

    async def act(self, hand_id, state):
        ranks = [card.rank for card in state.hole_cards + state.board]
        if ranks.count(ranks[0]) > 1 and state.can_raise and not state.raises:
            return Bet(min(state.min_bet + state.pot / 2, state.max_bet))
        gives_up = len(state.board) >= self.gives_up_from and self.rng.random() < 0.5
        return Fold() if state.to_call and gives_up else Call()


def plainly(*bots, **options):
    """The same duel with every hand played and counted as in a comparison."""
    with patch("arena.runs.duel.run.choose_method", return_value=Method(aivat_agents=[])):
        return duel(*bots, **options)


def width(result):
    return result.ci95[1] - result.ci95[0]


@pytest.mark.parametrize("field", [["@pro"], ["@pro"] * 5, ["@pro", "@random", "@pot_control"]])
def test_the_scheduled_hands_and_their_ledger_are_those_of_a_plain_duel(field, tmp_path):
    options = {"against": field, "players": len(field) + 1, "hands": 480, **QUICK}
    ours = duel(Pairs(3), Pairs(), save_hands=tmp_path / "ours.phhs", **options)
    plain = plainly(Pairs(3), Pairs(), save_hands=tmp_path / "plain.phhs", **options)
    assert ours.extra_hands > 0 == plain.extra_hands
    hands = [[hand.state for hand in read_hands(path)] for path in tmp_path.glob("*.phhs")]
    assert hands[0] == hands[1] and len(hands[0]) == ours.hands
    for name in plain:
        for key in ("hands", "profit", "ci95", "vpip", "decisions", "by_position"):
            assert getattr(ours[name], key) == getattr(plain[name], key)
    assert ours.difference == pytest.approx(ours[ours.a].rate - ours[ours.b].rate)
    assert sum(line.rate * line.hands for line in ours.agents) == pytest.approx(0, abs=0.1)


def test_pro_is_asked_once_in_hands_that_are_played_alike():
    asked = Counter()
    act = ProAgent.act

    def counting(self, hand_id, state):
        asked[hand_id % 2] += 1
        return act(self, hand_id, state)

    with patch.object(ProAgent, "act", counting):
        result = duel(Pairs, Pairs, against="@pro", max_hands=400, **QUICK)
    assert (result.difference, result.extra_hands) == (0, 0)
    assert asked == {0: result["Pro"].decisions // 2}


@pytest.mark.parametrize(("seats", "aivat", "cards"), [(2, None, 0), (2, False, 3), (3, None, 3)])
def test_the_difference_is_that_of_a_plain_duel(seats, aivat, cards):
    options = {"against": ["@pro"] * (seats - 1), **SHALLOW, **QUICK}
    ours = duel(Pairs(cards), Pairs(), hands=6000, aivat=aivat, **options)
    plain = plainly(Pairs(cards), Pairs(), hands=24_000, **options | {"seed": 2})
    assert ours.aivat == (seats == 2 and aivat is None)
    error = np.hypot(width(ours), width(plain)) / (2 * 1.96)
    assert ours.difference == pytest.approx(plain.difference, abs=3 * error)
    if ours.aivat:
        assert width(ours) ** 2 * ours.hands < 0.6 * width(plain) ** 2 * plain.hands


@pytest.mark.slow
def test_extra_hands_narrow_the_interval_of_a_change_that_seldom_matters():
    class ShovesHighCards(Pairs):
        async def act(self, hand_id, state):
            if not state.board and min(card.rank for card in state.hole_cards) >= 12:
                return AllIn()
            return await super().act(hand_id, state)

    options = {"against": ["@pro"] * 2, "hands": 12_000, **QUICK}
    ours, without = (
        duel(ShovesHighCards, Pairs, extra_hands=on, **options) for on in (True, False)
    )
    assert width(ours) < 0.7 * width(without)


class Waits(Pairs):
    async def act(self, hand_id, state):
        await anyio.sleep(0)
        return await super().act(hand_id, state)


@pytest.mark.slow
def test_neither_workers_nor_tables_nor_a_resume_change_the_result(tmp_path):
    options = {"against": "@pro", "seed": 1}
    bots = Waits(5), Waits()
    alone = duel(*bots, max_hands=2000, workers=0, concurrency=1, **options)
    assert alone.games == 500 and alone.extra_hands
    assert duel(*bots, max_hands=2000, workers=2, **options) == alone
    duel(*bots, max_hands=1000, workers=0, output_dir=tmp_path, **options)
    again = {"output_dir": tmp_path, "resume": True}
    assert duel(*bots, max_hands=2000, workers=0, **again, **options) == alone


def test_a_bot_gets_every_extra_hand_whole_and_under_an_id_of_its_own():
    asked = defaultdict(list)

    class Noting(Pairs):
        async def act(self, hand_id, state):
            own = [move for move in state.actions if move.seat == state.to_act]
            asked[hand_id].append((len(own), state.hole_cards, state.names[state.to_act]))
            assert not state.hands[1 - state.to_act]
            return await super().act(hand_id, state)

    result = duel(Noting(4), Noting(), against="@pro", hands=800, **QUICK)
    assert not any(line.errors for line in result.agents)
    assert sum(hand_id >= result.hands for hand_id in asked) == result.extra_hands > 0
    for decisions in asked.values():
        numbers, cards, names = zip(*decisions, strict=True)
        assert list(numbers) == list(range(len(numbers)))
        assert len(set(cards)) == len(set(names)) == 1


class Listens(Pairs, Historian):
    def historian(self):
        return self

    async def record_action(self, hand_id, state, event):
        pass


class Learns(Pairs):
    stateful = True


@pytest.mark.parametrize(
    ("bot", "options"),
    [
        (Listens(3), {}),
        (Learns(3), {}),
        (Pairs(3), {"hide_cards": False}),
        (Pairs(3), {"adjust": False}),
        (Pairs(3), {"deals": "fresh"}),
        (Pairs(3), {"extra_hands": False}),
    ],
)
def test_who_gets_no_extra_hands(bot, options):
    assert duel(bot, Pairs(), against="@pro", hands=400, **QUICK, **options).extra_hands == 0


def test_a_bot_with_dice_of_its_own_is_measured_fairly():
    class Unrepeatable(Agent):
        """Folds its small blind every other time that it is asked."""

        def __init__(self, folds):
            self.folds, self.turns = folds, count()

        async def act(self, hand_id, state):
            is_first = not state.actions
            return Fold() if is_first and self.folds and next(self.turns) % 2 else AllIn()

    options = {"against": "@pro", "hands": 4000, **SHALLOW, **QUICK}
    ours = duel(Unrepeatable(True), Unrepeatable(False), **options)
    plain = plainly(Unrepeatable(True), Unrepeatable(False), **options | {"hands": 40_000})
    assert ours.difference == pytest.approx(
        plain.difference, abs=np.hypot(width(ours), width(plain))
    )


def test_a_failure_in_an_extra_hand_is_not_one_of_the_run():
    class FailsOffTheRecord(Pairs):
        async def act(self, hand_id, state):
            if hand_id >= 400:
                raise ValueError("no plan")
            return await super().act(hand_id, state)

    result = duel(FailsOffTheRecord(3), Pairs(), against="@pro", hands=400, strict=True, **QUICK)
    assert result.extra_hands and not any(line.errors for line in result.agents)


def test_policy_agents_still_decide_in_batches():
    rows = []

    class Uniform(PolicyAgent):
        def policy(self, observations, masks):
            rows.append(len(masks))
            return masks / masks.sum(axis=1, keepdims=True)

    assert duel(Uniform, Pairs(), against="@pro", hands=1000, **QUICK).extra_hands
    assert np.mean(rows) > 3


def test_new_deals_follow_the_range_and_keep_what_was_seen():
    line = spot("", hands=["AsKd", "9c7c"])
    for street in (None, None, "Kh8h3c", None):  # @pro's own sizes, so that its range has them
        line = line.deal(street) if street else line
        actions, chances = ask_pro(line)
        wanted = [Call()] if line.to_act == 1 else [a for a in actions if isinstance(a, Bet)]
        line = line.apply(max(wanted, key=lambda each: chances[:, actions.index(each)].sum()))
    final, move = line.apply(Fold()), len(line.moves)
    unseen = parting.unseen_hands(final, move, [0], ask_pro)
    deals = parting.deal_again(final, move, unseen, 20_000, seed=1)

    seen = {*final.hands[1], *final.board}
    weights = unseen[0] * [not seen & set(combo) for combo in COMBOS]
    drawn = np.bincount([combo_index(*deal.hands[0]) for deal in deals], minlength=len(COMBOS))
    expected = weights / weights.sum() * len(deals)
    assert 0 < np.count_nonzero(weights) < 1081 and not drawn[weights == 0].any()
    assert (np.abs(drawn - expected) < 5 * np.sqrt(expected) + 3).all()
    for deal in deals[:200]:
        assert (deal.hands[1], deal.board[:3]) == (final.hands[1], final.board)
        assert len({*deal.hands[0], *deal.hands[1], *deal.board}) == 9
    assert len({deal.board[3] for deal in deals}) == 47


def test_extra_deals_go_where_they_pay():
    def chosen(partings, spread, mean):
        sums = PartingSums()
        for _ in range(partings):
            sums.add_parting([mean - spread, mean + spread], dealt=1)
        return best_deals(sums, pairs=10_000, bound=200, margin=1)

    assert chosen(500, spread=20, mean=0) > 5
    assert chosen(500, spread=1, mean=20) < 1  # the noise is in the partings themselves
    assert chosen(9000, spread=20, mean=0) < 0.1  # new games find partings as cheaply
    assert chosen(0, spread=0, mean=0) == MOST_DEALS


@pytest.mark.slow
def test_head_to_head_aivat_is_on_until_the_two_turn_out_alike():
    class Copy(ProAgent):
        pass

    with_aivat = duel(Pairs, "@pro", hands=4000, **QUICK)
    assert with_aivat.aivat
    assert width(with_aivat) < 0.8 * width(duel(Pairs, "@pro", hands=4000, aivat=False, **QUICK))
    short, long = (duel(Copy, "@pro", hands=hands, **QUICK) for hands in (200, 1000))
    assert long.difference * 1000 == pytest.approx(short.difference * 200)


def test_a_saved_duel_goes_on(tmp_path):
    shutil.copy(SAVED / "duel-checkpoint-v1.npz", tmp_path / "checkpoint.npz")
    options = {"against": "@pro", "output_dir": tmp_path, "resume": True, "workers": 0}
    saved = duel("@calling", "@all_in", max_hands=420, **options)
    assert (saved.hands, saved.extra_hands, saved.seed) == (420, 386, 1)
    assert saved["Calling"].rate == pytest.approx(-1.656, abs=0.001)
    longer = duel("@calling", "@all_in", max_hands=600, **options)
    assert longer.hands == 600 and longer.aivat
