import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import play, table
from support.hand_samples import as_ohh, encoded, finished, random_hands

from arena import (
    Deal,
    InputError,
    InvariantError,
    Kind,
    Round,
    assert_valid_game_state,
    assert_valid_hand_history,
    parse_cards,
)
from arena.agents import ReplayAgent
from arena.historians import FunctionHistorian

# Seat 0 wins the main pot of 32, seat 3 the side pot of 40, and seat 1 folds its small blind.
START = table([10, 50, 50, 50], small_blind=2, chip=1)
SCRIPTS = [["call"], ["fold"], ["call"] * 4, [30, "call", "call", "call"]]
DEAL = Deal(["AsAd", "7c2d", "QsQd", "KsKd"], "3c8d9hJc4s")
FINAL = play(START, [*map(ReplayAgent, SCRIPTS)], deal=DEAL)
OPENING = START.advance().deal(None).deal(None).deal(None).deal(None)


class Doctored:
    """A state that lies about some things, as a faulty engine's would."""

    def __init__(self, state, **lies):
        vars(self).update(lies, state=state)

    def __getattr__(self, name):
        return getattr(self.state, name)


def paying(*winnings):
    stacks = zip(FINAL.starting_stacks, FINAL.paid, winnings, strict=True)
    return Doctored(
        FINAL, winnings=winnings, stacks=[had - paid + won for had, paid, won in stacks]
    )


def test_the_sample_hand_is_valid():
    assert FINAL.winnings == (32, 0, 0, 40)
    assert_valid_game_state(paying(32, 0, 0, 40), START)


FOLD = next(move for move in FINAL.moves if move.kind is Kind.FOLD)
FAULTS = {
    "is negative": Doctored(FINAL, stacks=(-1, 81, 20, 60)),
    "holds 161 chips but began with 160": paying(33, 0, 0, 40),
    "72 chips went in but 71 were paid out": Doctored(paying(31, 0, 0, 40), pot=1),
    "stack of seat 0 does not follow": Doctored(FINAL, stacks=(33, 47, 20, 60)),
    "moves add up": Doctored(FINAL, moves=FINAL.moves[1:]),
    "seat 1 moved after it had folded": Doctored(FINAL, moves=(*FINAL.moves, FOLD)),
    "card As is dealt twice": Doctored(FINAL, board=parse_cards("As8d9hJc4s")),
    "4 cards does not fit the round Showdown": Doctored(FINAL, board=FINAL.board[:4]),
    "3 cards does not fit the round Preflop": Doctored(OPENING, board=FINAL.board[:3]),
    "0 cards does not fit the round Turn": Doctored(OPENING, round=Round.TURN),
    "yet to fold": Doctored(FINAL, in_hand=(0, 1, 2, 3)),
    "seat 1 is to act but has folded": Doctored(FINAL, to_act=1),
    "seat 1 folded but was awarded": paying(31, 1, 0, 40),
    "seat 0 covered 32 chips but 33": paying(33, 0, 0, 39),
    "better hand of seat 3": paying(32, 0, 40, 0),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_each_check_of_a_state_can_fail(cause):
    with pytest.raises(InvariantError, match=cause):
        assert_valid_game_state(FAULTS[cause])


def test_chips_are_traced_back_to_the_start():
    with pytest.raises(InvariantError, match="began with 161"):
        assert_valid_game_state(FINAL, table([11, 50, 50, 50], chip=1))


def test_every_state_that_a_historian_sees_is_valid():
    seen = set()

    def inspect(hand_id, state, event):
        seen.add(state.round)
        assert_valid_game_state(state, START)

    play(START, [*map(ReplayAgent, SCRIPTS)], historians=[FunctionHistorian(inspect)], strict=True)
    assert seen == set(Round)


def test_a_history_may_be_bytes_text_or_a_dict():
    written = encoded([FINAL])
    for hand in (written, written.decode(), json.loads(written), as_ohh(FINAL)):
        assert_valid_hand_history(hand, FINAL)
    with pytest.raises(InputError, match="Omaha"):
        assert_valid_hand_history(as_ohh(FINAL) | {"game_type": "Omaha"})


def test_a_history_that_contradicts_itself_fails():
    hand = as_ohh(FINAL)
    hand["pots"][0]["player_wins"][0]["player_id"] = 1
    with pytest.raises(AssertionError, match="P1 wins 32, but is out of the hand"):
        assert_valid_hand_history(hand)


@pytest.mark.parametrize(
    ("old", "new", "fact"),
    [
        (b'"7c"', b'"7h"', "hands"),
        (b'"4s"', b'"4h"', "board"),
        (b'"starting_stack":50', b'"starting_stack":51', "starting_stacks"),
        (b"max raises 3", b"max raises 4", "max_raises"),
        (
            b'32,"rake":0,"player_wins":[{"player_id":0,"win_amount":32',
            b'32,"rake":1,"player_wins":[{"player_id":0,"win_amount":31',
            "pots",
        ),
    ],
)
def test_a_valid_history_of_another_hand_fails_against_the_state(old, new, fact):
    other = encoded([FINAL]).replace(old, new)
    assert_valid_hand_history(other)
    with pytest.raises(InvariantError, match=f"^{fact}: the history has"):
        assert_valid_hand_history(other, FINAL)


@given(
    stacks=st.lists(st.integers(0, 60), max_size=14),
    blinds=st.tuples(st.integers(0, 5), st.integers(1, 9), st.integers(0, 4)),
    chip=st.sampled_from([1, 0.01, 0.25, 1e-6, 1 / 3, 1000]),
    max_raises=st.sampled_from([None, 0, 1, 3]),
    seed=st.integers(0, 10**6),
)
def test_any_hand_is_valid_and_survives_its_history(stacks, blinds, chip, max_raises, seed):
    rng, (small, more, ante) = random.Random(seed), blinds
    stacks = [chip * chips for chips in (*stacks, rng.randint(1, 99), rng.randint(1, 9))]
    start = table(
        stacks,
        small_blind=chip * small,
        big_blind=chip * (small + more),
        ante=chip * ante,
        dealer=rng.randrange(len(stacks)),
        max_raises=max_raises,
        chip=chip,
    )
    final = finished(start, rng)
    assert_valid_game_state(final, start)
    assert_valid_hand_history(encoded([final]), final)


def test_no_written_pot_holds_an_uncalled_bet():
    for final in random_hands(100):
        hand = as_ohh(final)
        bets = sum(act["amount"] for street in hand["rounds"] for act in street["actions"])
        uncalled = sum(move.amount for move in final.moves if move.kind is Kind.RETURN)
        assert sum(pot["amount"] for pot in hand["pots"]) == pytest.approx(bets - uncalled)
        dealt = [act for act in hand["rounds"][0]["actions"] if act["action"] == "Dealt Cards"]
        assert len(dealt) == final.seats
