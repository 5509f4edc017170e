import ast
import pickle
import random

import pytest
from support import play, table
from support.hand_samples import finished

from arena import (
    Agent,
    Bet,
    Call,
    GameState,
    InputError,
    Round,
    TournamentInfo,
    parse_cards,
    spot,
    spot_line,
)
from arena.game.replay import decisions


def rebuilt(state):
    return eval(spot_line(state), {"spot": spot})


def test_a_spot_is_the_state_after_its_actions():
    state = spot("2.5 call check 40%", hands=["AsKd", None], board="Kh8h3c", seats=2, stack_bb=100)
    by_hand = GameState([1000, 1000], small_blind=5, big_blind=10).deal(None).deal("AsKd")
    assert state == by_hand.apply(Bet(25)).apply(Call()).deal("Kh8h3c").apply(Call()).apply(Bet(20))
    assert (state.round, state.to_act, state.to_call, state.pot) == (Round.FLOP, 1, 20, 70)
    assert spot_line(state) == (
        'spot("2.5 call check 2", hands=["AsKd", None], board="Kh8h3c", seats=2, stack_bb=100)'
    )


def test_the_table_follows_from_what_is_given():
    assert spot(hands=[None, "AsKd", None]).seats == 3
    assert spot(hands={3: "AsKd"}, seats=6).hole_cards == parse_cards("AsKd")
    assert spot(big_blind=2, stack_bb=20).stacks == (39, 38)
    assert spot("Fold, All-In", stacks=[30, 80, 90], straddle=0).to_call == 70


@pytest.mark.parametrize(
    ("actions", "keywords", "cause"),
    [
        ("1.5", {}, "SB raised less than the minimum"),
        ("101", {}, "more than the stack"),
        ("call fold", {}, "BB folded with nothing owed"),
        ("check", {}, "cannot check"),
        ("2 4 8 16", {}, "past the cap"),
        ("fold call", {}, "betting is over before 'call'"),
        ("call check", {}, "the board needs 3 cards"),
        ("call", {"board": "2c3d4h"}, "reach only the preflop"),
        ("2,5", {}, "one amount or two"),
        ("raise", {}, "is not an action"),
        ("raise 1.5x", {}, "SB raised less than the minimum"),
        ("call check 3x", {"board": "2c3d4h"}, "BB faces none"),
        ("call 2c3d4h check", {}, "not due there"),
        ("call check 2c3d check 4h", {}, "not due there"),
        ("call check 2c3d4h5s check check", {}, "not due there"),
        ("call check check check 2c3d4h 5s", {}, "not due there"),
        ("call check check check 2c", {"board": "2c3d4h"}, "2c"),
        (["call"], {}, "actions are text"),
        ("call check", {"board": "As3d4h", "hands": ["AsKd", None]}, "already in this hand"),
        ("", {"hands": "AsKd"}, "a hand for each seat"),
        ("", {"hands": [None, None, "AsKd"], "seats": 2}, "no seat 2"),
        ("", {"stacks": [9, 9], "seats": 3}, "leave out seats"),
        ("", {"stack": 9}, 'did you mean "stacks"'),
        ("", {"names": ["one"]}, "expected 2 names"),
        ("", {"house_chips": 1}, "go with posts"),
    ],
)
def test_nothing_is_corrected(actions, keywords, cause):
    with pytest.raises(InputError, match=cause):
        spot(actions, **keywords)


@pytest.mark.parametrize("seed", range(40))
def test_the_line_of_every_decision_rebuilds_it(seed):
    rng = random.Random(seed)
    chip = rng.choice([1, 0.01, 0.25, 1 / 3, 1e-6])
    options = [{}, {"straddle": 14 * chip}, {"big_blind_ante": chip}, {"rake_percent": 4.5}]
    start = table(
        [chip * rng.choice([0, 9, 777, 10**9]) for _ in range(rng.randrange(7))] + [500 * chip] * 2,
        small_blind=3 * chip,
        big_blind=7 * chip,
        dealer=1,
        chip=chip,
        max_raises=rng.choice([None, 3]),
        **rng.choice(options),
    )
    final = finished(start, rng)
    for before, move in decisions(final):
        state = before.with_hands(final.hands)
        assert rebuilt(state) == state
        assert rebuilt(state.seen_by(move.seat)) == state.seen_by(move.seat)


def test_a_line_holds_a_records_posts_and_free_folds():
    posts = [(1, "small_blind", 5), (2, "big_blind", 10), (0, "posted_blind", 10)]
    state = spot("fold", seats=3, posts=posts, house_chips=2, recorded=True)
    assert (state.in_hand, state.pot) == ((1, 2), 27)
    assert rebuilt(state) == state


def test_a_line_holds_the_players_as_text():
    names = ['"); print(1) #', "O'Neil\n\\"]
    state = spot(names=names, tournament=TournamentInfo((70.0, 30.0), 2, 11, 10))
    for again in (rebuilt(state), pickle.loads(pickle.dumps(state))):
        assert (again.names, again.tournament) == (tuple(names), state.tournament)
    assert len(ast.parse(spot_line(state)).body) == 1
    with pytest.raises(InputError, match="no decision is due"):
        spot_line(table())


@pytest.mark.parametrize("hide_cards", [False, True])
def test_a_bot_reads_the_names_at_its_table(hide_cards):
    seen = set()

    class Greeter(Agent):
        async def act(self, hand_id, state):
            seen.add((state.names, state.names[state.to_act] == self.name))
            return Call()

    play(table(), [Greeter("Ann"), Greeter(), Greeter("Cy")], hide_cards=hide_cards)
    assert seen == {(("Ann", "Greeter", "Cy"), True)}


@pytest.mark.parametrize(
    "line",
    [
        "raise 2.5 call check bet 2 raise to 6",
        "2.5x, call, check, bet 40%, 3x",
        "R2.5 limp check bet_2bb raise6.",
        "raise to 2.5bb call check 2 r44.4444%",
    ],
)
def test_every_spelling_of_a_line_gives_the_same_state(line):
    assert spot(line, board="Kh8h3c") == spot("2.5 call check 2 6", board="Kh8h3c")


def test_a_line_may_hold_its_cards():
    turn = spot("call check check check bet 3", board="Kh8h3c7h")
    assert spot("call check Kh 8h 3c check check 7h bet 3") == turn
    assert spot("call check check check 7h bet 3", board="Kh8h3c") == turn
