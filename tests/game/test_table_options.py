"""The options of real tables, each in hands that were worked out on paper."""

import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import play, table
from support.hand_samples import finished

from arena import (
    AllIn,
    Bet,
    Call,
    Correction,
    Deal,
    Fold,
    GameState,
    InputError,
    Kind,
    assert_valid_game_state,
    events,
)
from arena.agents import AllInAgent, CallingAgent, ReplayAgent
from arena.game.replay import deal_public
from arena.historians import MemoryHistorian

BEST_FIRST = Deal(["AsAd", "KsKd", "QsQd", "JsJd"], "3c8d9h2c4s")


def played(start, *scripts, hands=BEST_FIRST.hands):
    agents = [ReplayAgent([*script, *["call"] * 4]) for script in scripts]
    final = play(start, agents, deal=Deal(hands[: start.seats], BEST_FIRST.board), strict=True)
    assert_valid_game_state(final, start)
    return final


def test_the_shortest_all_in_can_win_the_whole_big_blind_ante():
    final = played(table([1, 50, 50], big_blind_ante=6), [], [], [])
    assert [(pot.amount, pot.eligible) for pot in final.pots] == [(9, (0, 1, 2)), (2, (1, 2))]
    assert final.profits == (8, 0, -8)


@pytest.mark.parametrize(("stack", "ante", "blind"), [(5, 3, 2), (2, 0, 2), (1, 0, 1), (9, 6, 2)])
def test_a_short_big_blind_pays_its_blind_before_the_ante(stack, ante, blind):
    state = deal_public(table([50, 50, stack], big_blind_ante=6), ())
    paid = {move.kind: move.amount for move in state.moves if move.seat == 2}
    assert (paid.get(Kind.BIG_BLIND_ANTE, 0), paid[Kind.BIG_BLIND]) == (ante, blind)
    assert state.to_call == 2


def test_a_straddle_sets_the_bet_and_the_minimum_raise_and_keeps_the_option():
    state = deal_public(table([50] * 4, straddle=4, max_raises=1), ())
    assert (state.to_act, state.to_call, state.min_bet, state.raises) == (0, 4, 8, 0)
    assert state.apply(Bet(7)).actions[-1].correction is Correction.BELOW_MIN_RAISE
    option = state.apply(Call()).apply(Call()).apply(Call())
    assert (option.to_act, option.to_call, option.can_raise) == (3, 0, True)
    flop = option.apply(Call()).deal("2c3d4h")
    assert (flop.to_act, flop.min_bet) == (1, 2)


def test_heads_up_nobody_straddles():
    assert deal_public(table([50, 0, 50], straddle=4), ()).bets == (1, 0, 2)


def test_a_posted_blind_is_live_and_a_dead_one_goes_to_the_main_pot():
    posts = [(1, "small_blind", 1), (2, "big_blind", 2), (3, "dead_blind", 1)]
    start = GameState._recorded([1, 50, 50, 50], table().rules, 0, [*posts, (3, "posted_blind", 2)])
    first = deal_public(start, ())
    assert (first.to_act, first.to_call, first.can_raise, first.pot) == (3, 0, True, 6)
    assert [pot.amount for pot in played(start, [], [], [], []).pots] == [5, 3]


@pytest.mark.parametrize(
    ("cap", "rakes", "profits"),
    [(None, [3, 8], (17, 22, -50)), (4, [3, 1], (17, 29, -50)), (2, [2, 0], (18, 30, -50))],
)
def test_rake_comes_from_the_pots_in_order(cap, rakes, profits):
    start = table([10, 50, 90], rake_percent=10, rake_cap=cap)
    final = played(start, [], ["all_in"], [])
    assert [pot.rake for pot in final.pots] == rakes
    assert (final.profits, final.rake_paid, final.rake) == (profits, (*rakes, 0), sum(rakes))


def test_there_is_no_rake_without_a_flop_or_on_a_returned_bet():
    start = table([50, 50], rake_percent=10)
    assert played(start, [6, "fold"], [20]).profits == (-6, 6)
    final = played(start, [10, "fold"], ["call", 30])
    assert (final.rake, final.profits) == (2, (-10, 8))


def test_rake_is_rounded_down_to_a_chip():
    assert played(table([19, 19], chip=1, rake_percent=5), ["all_in"], []).rake == 1


def test_each_of_two_boards_decides_half_of_a_pot_and_the_first_gets_the_odd_chip():
    state = table([20, 20, 20], chip=1).deal("7c2d").deal("KsKd").deal("AsAd")
    all_in = state.apply(AllIn()).apply(Fold()).apply(Call())
    final = all_in.run_out(["3c8d9hJc4s", "Kh8c9dJd4h"])
    assert final.winnings == (21, 0, 20)
    assert [pots[0].awards for pots in final.pots_by_board] == [((0, 21),), ((2, 20),)]
    assert final.seen_by(1).pots == final.pots
    assert GameState.from_bytes(final.seen_by(1).to_bytes()).winnings == final.winnings
    with pytest.raises(InputError, match="already in this hand"):
        all_in.run_out(["3c8d9hJc4s", "Kh3c9dJd4h"])
    with pytest.raises(InputError, match="only when the betting is over"):
        state.apply(Call()).apply(Call()).apply(Call()).run_out(["3c8d9hJc4s"])


def test_historians_are_told_every_forced_bet():
    memory = MemoryHistorian()
    start = table(big_blind_ante=2, straddle=4)
    play(start, [CallingAgent(), AllInAgent(), CallingAgent()], historians=[memory])
    kinds = [event.kind for event in memory.events if isinstance(event, events.ForcedBet)]
    assert kinds == ["big_blind_ante", "small_blind", "big_blind", "straddle"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"straddle": 2}, "above the big blind"),
        ({"big_blind_ante": -1}, "is negative"),
        ({"rake_percent": 101}, "percentage from"),
        ({"rake_percent": "5%"}, "percentage from"),
        ({"rake_cap": 3}, "needs a rake percentage"),
        ({"rake_percent": 5, "rake_cap": 0}, "leave it out for no cap"),
        ({"dead_small_blind": True}, "set small_blind=0"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        table(**options)


def test_the_rules_are_one_value():
    start = table([9, 50, 70], dealer=2, ante=1, big_blind_ante=2, straddle=4, rake_percent=2.5)
    final = finished(start, random.Random(1))
    assert final.opening() == start == GameState.from_rules(final.rules, [9, 50, 70], 2)
    assert start != GameState.from_rules(replace(final.rules, rake_percent=3), [9, 50, 70], 2)
    with pytest.raises(InputError, match="ACPC does not support a straddle"):
        final.rules.refuse_options("ACPC", allowed=["big_blind_ante"])


@given(
    stacks=st.lists(st.integers(1, 60), min_size=2, max_size=9),
    ante=st.integers(0, 2),
    big_blind_ante=st.integers(0, 9),
    straddle=st.sampled_from([0, 3, 4, 9]),
    rake=st.sampled_from([(0, None), (5, None), (12.5, 4), (100, None)]),
    seed=st.integers(0, 10**6),
)
def test_any_hand_with_options_is_valid(stacks, ante, big_blind_ante, straddle, rake, seed):
    options = {"ante": ante, "big_blind_ante": big_blind_ante, "straddle": straddle}
    start = table(stacks, chip=1, rake_percent=rake[0], rake_cap=rake[1], **options)
    final = finished(start, random.Random(seed))
    assert_valid_game_state(final, start)
    assert GameState.from_bytes(final.to_bytes()) == final
