import numpy as np
import pytest

from arena import AllIn, Bet, Call, Fold, parse_cards, spot
from arena.cards.ranges import COMBOS, parse_weights
from arena.solvers.postflop import resolving
from arena.solvers.postflop.game import equities
from arena.solvers.postflop.resolving import Resolver, likelihood
from arena.solvers.postflop.runouts import free_of, weight_faced
from arena.solvers.postflop.subgames import Exit, Subgame

BOARD = "Ks8d5c3h2d"
TO_THE_RIVER = "5 call check check check check"
STRONG = np.array(parse_weights("TT+,AQ+"))


def raises_strong_hands(state):
    """A blueprint that raises before the flop with `STRONG`, and otherwise checks or calls."""
    raising = STRONG * (not state.board and not state.raises)
    return [Call(), Bet(5 * state.big_blind)], np.column_stack([1 - raising, raising])


RESOLVER = Resolver(raises_strong_hands, 6, 150)


def river(actions=""):
    return spot(f"{TO_THE_RIVER} {actions}", board=BOARD, seats=2)


def test_the_blueprint_plays_early_streets_crowded_pots_and_streets_without_iterations():
    flop = spot("5 call", board=BOARD[:6], seats=2)
    three_way = spot("call call check" + " check" * 6, board=BOARD, seats=3)
    for resolver, state in (
        (RESOLVER, flop),
        (RESOLVER, three_way),
        (RESOLVER._replace(river_iterations=0), river()),
    ):
        assert resolver.range_strategy(state)[0] == raises_strong_hands(state)[0]
    # A third player's fold hands the rest of the street to the solver.
    assert Fold() in RESOLVER.range_strategy(three_way.apply(Bet(three_way.pot)).apply(Fold()))[0]


def test_the_opponents_range_comes_from_the_blueprint():
    read = resolving.range_after_actions(RESOLVER, river(), river().dealer, False)
    assert read[STRONG > 0].sum() / read.sum() == pytest.approx(0.9, abs=0.02)
    assert np.array_equal(read > 0, free_of(parse_cards(BOARD)))


def test_its_own_range_on_the_river_comes_from_its_solve_of_the_turn():
    turn = spot("call check check check", board=BOARD[:8], seats=2)
    actions, table = RESOLVER.range_strategy(turn)
    state = turn.apply(actions[1]).apply(Call()).deal(BOARD[8:])
    betting = table[:, 1] * free_of(state.board) * (1 - STRONG)  # it did not raise before the flop
    own = resolving.range_after_actions(RESOLVER, state, turn.to_act, True)
    assert betting[free_of(state.board)].std() > 0.1
    assert own == pytest.approx(betting / betting.max(), abs=0.005)


def test_the_real_size_of_a_bet_sets_the_defence():
    def folds(size):
        state = spot(f"call check {'check ' * 4} {size}", board=BOARD, seats=2)
        return RESOLVER.range_strategy(state)[1][free_of(state.board), 0].mean()

    sizes = [50, 75, 110, 260, 900]  # only 75% is in the tree
    shares = [folds(f"{size}%") for size in sizes]
    assert shares == sorted(shares)
    # A bluff needs size / (100 + size) of folds to break even. It should not do much better.
    assert all(
        share < size / (100 + size) + 0.05 for size, share in zip(sizes, shares, strict=True)
    )
    assert shares[-1] > 0.8


def test_an_exit_keeps_every_hand_from_gaining_by_a_new_bet():
    start, anything = river(), free_of(parse_cards(BOARD)).astype(float)
    shoved, hero = start.apply(AllIn()), 1 - start.to_act
    alternatives = Subgame(start, hero, anything, anything, 300).alternatives(0)

    def largest_gain(subgame):
        calling = anything * subgame.strategy(subgame.first_node)[1][:, 1]
        called = weight_faced(calling) / np.maximum(weight_faced(anything), 1)
        shown = (equities(start.board, [anything, calling], 0) - 0.5) * (
            shoved.pot + shoved.to_call
        )
        return np.nanmax((1 - called) * start.pot / 2 + called * shown - alternatives) / start.pot

    # The agent believes that the opponent mostly has sets.
    belief = anything * (0.001 + np.array(parse_weights("KK,88,55")))
    exit = Exit(alternatives, np.zeros(len(COMBOS)))
    safe = largest_gain(Subgame(shoved, hero, anything, belief, 2000, exit))
    assert safe < 0.1 < largest_gain(Subgame(shoved, hero, anything, belief, 2000))


def test_a_bet_between_two_sizes_counts_as_both():
    state = river()
    table = np.tile([0.1, 0.3, 0.6], (len(COMBOS), 1))
    play = [Call(), Bet(0.25 * state.pot), Bet(state.pot)], table
    for share, expected in (0, 0.1), (0.5, 0.45), (1, 0.6), (3, 0.6):
        move = state.apply(Bet(share * state.pot) if share else Call()).actions[-1]
        assert likelihood(play, state, move) == pytest.approx(expected)


def test_neither_caches_nor_hole_cards_change_an_answer():
    state = spot("5 call check check 41% call check 23% 130%", board=BOARD, seats=2)
    first = RESOLVER.range_strategy(state)
    resolving._locate.cache_clear()
    resolving._likelihood_of.cache_clear()
    again = RESOLVER.range_strategy(state.with_hands(["AsAh", "7c2c"]))
    assert first[0] == again[0]
    assert np.array_equal(first[1], again[1])
