import pickle
import random

import pytest

from arena import AllIn, Bet, Call, GameState
from arena.errors import InputError
from arena.game.bet_menu import BetMenu, total_of
from arena.game.bet_sizes import Basis, Size


def dealt(state):
    """Deal until a seat is to act or the betting is over."""
    state = state.advance()
    while state.cards_due:
        shown = len(state.board)
        cards = range(shown, shown + state.cards_due)
        state = state.deal(None if state.to_deal is not None else cards)
    return state


def after(*actions, stacks=(200, 200), **rules):
    state = dealt(GameState(stacks, small_blind=1, big_blind=2, **rules))
    for action in actions:
        state = dealt(state.apply(action))
    return state


def test_sizes_keep_their_written_order_and_the_text_has_one_spelling():
    menu = BetMenu("3X, 100 river = r50%,100%")
    assert [str(size) for size in menu.sizes] == ["3x", "100%", "r50%"]
    assert str(menu) == "100%,3x river=100%,r50%" == str(BetMenu(str(menu)))
    assert pickle.loads(pickle.dumps(menu)).sizes == menu.sizes
    assert str(BetMenu("flop=allin")) == "20%,33%,52%,100%,2.5x flop=allin"


def test_each_size_has_a_fixed_place_and_each_amount_appears_once():
    menu = BetMenu("100%,10%,50%,3x,r100%,r50%,9000% turn=75%")
    assert menu.indexed_totals(after()) == [None, None, None, 6, None, 4, None, None]
    flop = after(Bet(5), Call())
    assert menu.indexed_totals(flop) == [10, None, 5, None, None, None, None, None]
    assert menu.rising_totals(flop) == [5, 10]
    assert menu.rising_totals(flop, lift_small=True) == [2, 5, 10]
    assert menu.rising_totals(after(Bet(5), Call(), Bet(4))) == [12, 13, 22]
    assert menu.rising_totals(after(Bet(5), Call(), Call(), Call())) == [7.5]
    assert menu.rising_totals(after(Bet(5), max_raises=1)) == []
    assert menu.rising_totals(after(AllIn())) == []


def test_the_bases_of_rs_poker():
    state = after(Bet(5))  # pot 7, minimum raise 3
    assert total_of(Size(Basis.RAISE_MULT, 2), state) == 11
    assert total_of(Size(Basis.POT_MULT, 1), state) == 12
    assert total_of(Size(Basis.POT, 100), state) == 15
    assert total_of(Size(Basis.SETUP_SHOVE, 0), state) == 99


def test_a_size_is_allowed_exactly_when_the_rules_leave_it_alone():
    rng = random.Random(1)
    sizes = [Size(Basis.POT, percent) for percent in (10, 35, 100, 400)]
    menu, allowed = BetMenu(sizes), 0
    for _ in range(300):
        state = after(stacks=[rng.randint(1, 80) for _ in range(rng.randint(2, 6))])
        while state.to_act is not None:
            totals = menu.indexed_totals(state)
            for size, total in zip(sizes, totals, strict=True):
                named = total_of(size, state)
                move = state.apply(Bet(named)).actions[-1]
                plain = move.kind in ("bet", "raise") and not move.correction and not move.all_in
                assert total == (named if plain else None)
                allowed += plain
            bets = [Bet(total) for total in totals if total]
            state = dealt(state.apply(rng.choice([Call(), Call(), AllIn(), *bets, *bets])))
    assert allowed > 1000


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("half", "not a bet size"),
        ("0.5", "half the pot is 50%"),
        ("1.5x", "below the minimum"),
        ("rivre=50%", 'did you mean "river"'),
        ("50% 75%", "given twice"),
        (",".join(map(str, range(5, 99))), "at most 72"),
        ([50, 100], "a text such as"),
    ],
)
def test_bad_menus_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        BetMenu(text)
