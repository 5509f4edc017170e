import copy
import math
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import play, table

from arena import AllIn, Bet, Call, Deal, Fold, GameState, HoldemSimulation, InputError, Round
from arena.agents import AllInAgent, RandomAgent
from arena.historians import MemoryHistorian


def dealt(stacks=(100, 100, 100), hands=("KsKh", "QsQh", "AsAh"), **options):
    state = table(stacks, **options)
    for hand in hands:  # from the button's left
        state = state.deal(hand)
    return state


@pytest.mark.parametrize(
    ("stacks", "options", "cause"),
    [
        ([100] * 17, {}, "2 to 16 seats, not 17"),
        ([100], {}, "2 to 16 seats, not 1"),
        ([100, -1], {}, "seat 1 .* negative"),
        ([100, math.nan], {}, "seat 1 .* not a number"),
        ([100, "100"], {}, "seat 1 .* not a number"),
        ([100, math.inf], {}, "too large"),
        ([100, 0.001], {}, "less than one chip"),
        ([100, 0, 0], {}, "at least two seats"),
        ([100, 100], {"small_blind": 3}, "small blind .* above the big"),
        ([100, 100], {"small_blind": 0, "big_blind": 0}, "big blind must be more"),
        ([100, 100], {"ante": -1}, "ante .* negative"),
        ([100, 100], {"dealer": 2}, "dealer must be a seat"),
        ([100, 100], {"max_raises": 1.5}, "max_raises"),
        ([100, 100], {"chip": 0}, "chip must be"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(stacks, options, cause):
    with pytest.raises(InputError, match=cause):
        table(stacks, **options)


def test_a_whole_hand_can_be_stepped_by_hand():
    state, board = dealt(), iter(["2c7d9h", "Js", "3d"])
    while not state.is_complete:
        state = state.deal(next(board)) if state.cards_due else state.apply(Call())
    assert state.profits == (4, -2, -2)
    assert [str(card) for card in state.hands[0]] == ["As", "Ah"]


def test_reads_for_the_seat_to_act():
    state = dealt(ante=0.5).apply(Bet(7))
    assert (state.round, state.to_act, state.position()) == (Round.PREFLOP, 1, "SB")
    assert (state.pot, state.current_bet, state.to_call, state.min_raise) == (11.5, 7, 6, 5)
    assert (state.bets, state.stacks) == ((7, 1, 2), (92.5, 98.5, 97.5))
    assert state.legal_actions == (Fold(), Call(), Bet(12), AllIn())
    assert (state.min_bet, state.max_bet, state.turns_due) == (12, 99.5, 2)
    shoved = state.apply(AllIn()).apply(Fold())
    assert (shoved.active, shoved.all_in, shoved.in_hand) == ((0,), (1,), (0, 1))
    assert shoved.legal_actions == (Fold(), Call())


@pytest.mark.parametrize(
    ("seats", "names"),
    [(2, "SB BB"), (6, "BTN SB BB UTG HJ CO"), (9, "BTN SB BB UTG UTG+1 UTG+2 LJ HJ CO")],
)
def test_positions(seats, names):
    assert [table([100] * seats).position(seat) for seat in range(seats)] == names.split()


def test_amounts_read_as_written():
    assert table([0.07, 1.1], small_blind=0.01, big_blind=0.02).stacks == (0.07, 1.1)


def test_branches_of_one_state_do_not_disturb_each_other():
    start = dealt()
    raised, folded = start.apply(Bet(10)), start.apply(Fold())
    assert [state.actions[0].kind for state in (raised, folded)] == ["raise", "fold"]
    assert start == dealt()
    assert start.actions == ()
    assert len({start, dealt(), raised, folded, start.apply(Bet(10.001))}) == 3


def test_a_state_cannot_be_changed():
    state = dealt()
    with pytest.raises(AttributeError):
        state.pot = 0
    with pytest.raises(TypeError):
        state.__init__([1, 1], small_blind=1, big_blind=1)


def test_hiding_and_guessing_cards():
    view = dealt().seen_by(0)
    assert view.hands[1:] == ((), ())
    assert view == dealt(hands=("2s2h", "3s3h", "AsAh")).seen_by(0)
    assert view.with_hands({1: "KsKh", 2: "QsQh"}) == dealt()
    assert view.with_hands([None, "KsKh", "QsQh"]) == dealt()
    with pytest.raises(InputError, match="As is already"):
        view.with_hands({1: "AsKh"})


def test_pots_keep_their_winners_when_cards_are_hidden():
    deal = Deal(["AsAh", "KsKh", "QsQh"], "2c7d9hJs3d")
    final = play(table([10, 50, 100]), [AllInAgent()] * 3, deal=deal)
    assert final.pots == ((30, (0, 1, 2), ((0, 30),)), (80, (1, 2), ((1, 80),)))
    assert pickle.loads(pickle.dumps(final.seen_by(2))).pots == final.pots


@given(st.lists(st.integers(1, 60), min_size=2, max_size=16), st.integers(0, 2), st.integers())
def test_every_state_of_a_hand_survives_pickling(stacks, ante, seed):
    memory = MemoryHistorian()
    play(table(stacks, ante=ante), [RandomAgent() for _ in stacks], seed=seed, historians=[memory])
    for _, state, _ in memory.records[seed % 5 :: 5]:
        twin = pickle.loads(pickle.dumps(state))
        assert (twin, hash(twin), twin.moves) == (state, hash(state), state.moves)
        assert copy.deepcopy(state) == state


def test_repr_is_readable():
    assert repr(dealt().seen_by(0)) == (
        "GameState(round=Preflop, dealer=0, stacks=[100, 99, 98], pot=3, bets=[0, 1, 2], "
        "to_act=0, hands=[AsAh, -, -], board=-)"
    )


def test_actions_match_and_compare():
    match pickle.loads(pickle.dumps(Bet(5))):
        case Bet(total):
            assert total == 5
        case other:
            pytest.fail(f"{other} did not match")
    assert len({Call(), Call(), Fold(), AllIn(), Bet(1), Bet(1.0)}) == 4


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: table().apply(Call()),
        lambda: dealt().apply(None),
        lambda: dealt().deal("2c"),
        lambda: table().deal("2c"),
        lambda: table().deal([99, 100]),
        lambda: dealt().seen_by(3),
        lambda: dealt().seen_by(-1),
        lambda: dealt().with_hands({7: "2c2d"}),
        lambda: table().with_hands(["2c2d"]),
        lambda: table([5, 0, 5]).position(1),
        lambda: GameState.__new__(GameState).apply(Call()),
        lambda: GameState.__new__(GameState).position(),
        lambda: HoldemSimulation.__new__(HoldemSimulation).run().send(None),
    ],
)
def test_misuse_raises_rather_than_crashes(misuse):
    with pytest.raises((InputError, TypeError)):
        misuse()
