"""How a decision is read, and how a change to it is put into words."""

from itertools import combinations_with_replacement, pairwise

import pytest

from arena import AllIn, Bet, Call, Fold, spot
from arena.cards.ranges import parse_range
from arena.runs.leaks import words
from arena.runs.leaks.changes import (
    ANY_RAISE,
    SITUATION_OF,
    SITUATIONS,
    Change,
    Span,
    action_instead,
)
from arena.runs.leaks.decisions import TOP_HANDS, Did, Faced, Holding, Place
from arena.runs.leaks.reading import read_decision

FLOP = "2.5 call"  # the big blind, in seat 1, is to act in a pot of 50


def test_each_range_of_top_hands_has_its_size_and_holds_the_next():
    combos = [set(parse_range(top.hands)) for top in TOP_HANDS]
    assert [round(100 * len(each) / 1326) for each in combos] == [top.percent for top in TOP_HANDS]
    assert all(wider > narrower for wider, narrower in pairwise(combos))


@pytest.mark.parametrize(
    ("cards", "board", "holding"),
    [
        ("Qd4c", "Kh8h3s", Holding.NOTHING),
        ("Qd4c", "KhKs3s", Holding.NOTHING),
        ("Ad4c", "Kh8h3s", Holding.ACE_HIGH),
        ("Qh4h", "Kh8h3s", Holding.DRAW),
        ("Ad3c", "Kh8h3s", Holding.LOW_PAIR),
        ("7d7c", "Kh8h3s", Holding.LOW_PAIR),
        ("Ad8c", "Kh8h3s", Holding.SECOND_PAIR),
        ("8cAd", "Kh8h3s", Holding.SECOND_PAIR),
        ("9d9c", "Kh8h3s", Holding.SECOND_PAIR),
        ("Kd2c", "Kh8h3s", Holding.TOP_PAIR),
        ("AdAc", "Kh8h3s", Holding.TOP_PAIR),
        ("3d3c", "Kh8h3s", Holding.TWO_PAIR_OR_TRIPS),
        ("Qh4h", "Kh8h3h", Holding.STRAIGHT_OR_BETTER),
    ],
)
def test_holdings(cards, board, holding):
    assert read_decision(spot(FLOP, hands=[None, cards], board=board), Call()).strength == holding


@pytest.mark.parametrize(
    ("actions", "faced", "place", "was_raiser"),
    [
        ("", Faced.FIRST_IN, Place.SMALL_BLIND, 0),
        ("call", Faced.OPTION, Place.BIG_BLIND, 0),
        ("2.5", Faced.OPEN_RAISE, Place.BIG_BLIND, 0),
        ("2.5 9", Faced.RERAISE, Place.SMALL_BLIND, 0),
        ("allin", Faced.PREFLOP_ALL_IN, Place.BIG_BLIND, 0),
        (FLOP, Faced.FIRST_TO_ACT, Place.OUT_OF_POSITION, 0),
        (f"{FLOP} check", Faced.CHECK, Place.IN_POSITION, 1),
        (f"{FLOP} 33%", Faced.SMALL_BET, Place.IN_POSITION, 1),
        (f"{FLOP} check 75%", Faced.MEDIUM_BET, Place.OUT_OF_POSITION, 0),
        (f"{FLOP} 100%", Faced.LARGE_BET, Place.IN_POSITION, 1),
        (f"{FLOP} 50% 3x", Faced.RAISE, Place.OUT_OF_POSITION, 0),
        (f"{FLOP} allin", Faced.ALL_IN, Place.IN_POSITION, 1),
    ],
)
def test_spots(actions, faced, place, was_raiser):
    board = "Kh8h3s" if actions.startswith(FLOP) else None
    state = spot(actions, hands=["AsQd", "7c2d"], board=board)
    decision = read_decision(state, Call())
    assert (decision.faced, decision.place, decision.was_raiser) == (faced, place, was_raiser)
    assert read_decision(state.seen_by(state.to_act), Call()) == decision
    for other in SITUATION_OF[faced].alternatives:
        if action := action_instead(state, decision, other):
            assert state.apply(action).actions[-1].correction is None
            assert read_decision(state, action).did == other


def test_an_action_is_read_as_the_rules_play_it():
    state = spot(f"{FLOP} 50%", hands=["AsQd", None], board="Kh8h3s")
    read = [read_decision(state, each).did for each in (Bet(1), Bet(25), Bet(1e6), AllIn(), Fold())]
    assert read == [Did.FOLD, Did.CALL, Did.ALL_IN, Did.ALL_IN, Did.FOLD]


def test_a_change_in_words():
    spans = SITUATION_OF[Faced.CHECK].whole._replace(
        street=Span(3, 3),
        faced=Span(Faced.CHECK, Faced.CHECK),
        strength=Span(Holding.TOP_PAIR, Holding.STRAIGHT_OR_BETTER),
        did=Span(Did.TINY, Did.TINY),
    )
    assert words.spot_in_words(spans, 2) == "On the river, checked to, with top pair or better"
    assert words.habit_in_words(spans, 0.5) == "it bets under 30% of the pot (50% of the time)"
    assert words.habit_in_words(spans._replace(did=ANY_RAISE), 1) == "it bets"
    assert words.advice_in_words(Change(spans, Did.MEDIUM)) == "Betting 75% of the pot"


@pytest.mark.parametrize("situation", SITUATIONS)
@pytest.mark.parametrize("trait", ["street", "faced", "place", "strength"])
def test_no_two_spans_of_a_trait_have_the_same_words(situation, trait):
    low, high = getattr(situation.whole, trait)
    spans = [Span(*ends) for ends in combinations_with_replacement(range(low, high + 1), 2)]
    said = {words.spot_in_words(situation.whole._replace(**{trait: each}), 9) for each in spans}
    assert len(said) == len(spans)
