"""The search under the CFR agents, against exact answers, and each item of its budget."""

import time

import numpy as np
import pytest
from support import table

from arena import AllIn, Bet, Call, Fold, equity, load_agent
from arena.cards.card import parse_cards
from arena.cards.ranges import COMBOS, parse_range
from arena.game.bet_menu import BetMenu
from arena.solvers.search import search
from arena.solvers.search.action_menu import ActionMenu
from arena.solvers.search.boards import view_of
from arena.solvers.search.cfr import Solver
from arena.solvers.search.opponent_model import OpponentModel
from arena.solvers.search.opponent_ranges import SeatRange, free_player
from arena.solvers.search.runouts import Runouts
from arena.solvers.search.tree import Tree
from arena.solvers.search.turns import turns
from arena.solvers.search.vectors import BUCKETS

TO_RIVER = Call(), Call(), "Ks7s2d", Call(), Call(), "9h", Call(), Call(), "3c"


def spot(*steps, stacks=(200, 200)):
    state = table(stacks).advance()
    while state.cards_due:
        state = state.deal(None)
    for step in steps:
        state = state.deal(step) if isinstance(step, str) else state.apply(step)
    return state


def holding(*buckets):
    return free_player(np.bincount(buckets, minlength=BUCKETS))


def solve(state, players, rewind=False):
    _, shape, _, _ = load_agent({"type": "cfr_basic"}).search.settings
    menus = [ActionMenu(BetMenu("allin"), True, True)] * 4
    tree = Tree(state, players, view_of(state.board), menus, shape, rewind)
    solver = Solver(tree)
    for _ in range(3000):
        solver.iterate(0xFFFF)
    return dict(zip(tree.actions, solver.strategy(0), strict=True))


def test_finds_the_equilibrium_of_nuts_or_air_against_a_bluff_catcher():
    """For a pot-sized bet, theory has one bluff for two value bets, called half of the time."""
    players = [holding(15), holding(0, 31)]
    bets = solve(spot(*TO_RIVER, stacks=(6, 6)), players)[AllIn()]
    assert (bets[31], bets[0]) == pytest.approx((1, 0.5), abs=0.02)
    answers = solve(spot(*TO_RIVER, AllIn(), stacks=(6, 6)), players, rewind=True)
    assert answers[Call()][15] == pytest.approx(0.5, abs=0.02)


def test_against_a_fixed_opponent_one_iteration_gives_the_best_response():
    model, state = OpponentModel(), spot(*TO_RIVER)
    calls_down = state.apply(Bet(4)).apply(Call())
    for _ in range(200):
        model.learn(calls_down, 0)
    assert model.ignores_cards
    view = view_of(state.board)
    players = [SeatRange(np.zeros(BUCKETS, np.float32), model.holdings(state, 0, view_of), model)]
    _, shape, _, _ = load_agent({"type": "cfr_basic"}).search.settings
    menus = [ActionMenu(BetMenu("allin"), True, True)] * 4
    solver = Solver(Tree(state, [*players, holding(0, 31)], view, menus, shape, False))
    solver.iterate(1)
    shoves = solver.strategy(0)[1].round(6)
    # Against a player who calls with anything, it pays to shove what beats half of all hands.
    ahead = (view.sizes.cumsum() - view.sizes / 2) / view.sizes.sum()
    assert solver.exact and set(shoves[ahead > 0.55]) == {1} and set(shoves[ahead < 0.45]) == {0}


def test_side_pots_are_valued_apart():
    """The main pot is lost to the nuts, but the side pot is worth a call to the better hand."""
    state = spot(*TO_RIVER[:1], *TO_RIVER[:3], stacks=(200, 3, 200))
    for step in AllIn(), Call(), Call(), "9h", Call(), Call(), "3c", AllIn():
        state = state.deal(step) if isinstance(step, str) else state.apply(step)
    calls = solve(state, [holding(5, 20), holding(31), holding(10)])[Call()]
    assert (calls[5], calls[20]) == pytest.approx((0, 1), abs=0.01)


@pytest.mark.parametrize("board", ["Ks7s2d9h", "Ks7s2s9s", "AhAd5h5d", "Ks7s2d9h3s"])
def test_ranking_by_kinds_gives_every_combo_its_exact_equity(board):
    cards = parse_cards(board)
    rivers = [()] if len(cards) == 5 else [(card,) for card in range(52) if card not in cards]
    runouts = Runouts(np.array([cards + river for river in rivers], np.uint8), len(cards))
    sizes, sums, _ = runouts.moments()
    means = (sums / sizes)[runouts.kinds_by_combo()]
    for hand in "AsQs", "8h6h", "Kc2c", "AcJs", "4c3d":
        # The search does not take a hand's own cards out of the opponent's range.
        exact = equity([hand, "random"], board, exact=True)[0]
        assert means[parse_range(hand)[0]] == pytest.approx(exact, abs=0.025)


@pytest.mark.parametrize("board", ["", "Ks7s2d", "2h7hKc", "Ks7s2d9h"])
def test_buckets_fare_as_their_hands_do(board):
    cards = parse_cards(board)
    view = view_of(cards)
    assert [bucket == BUCKETS for bucket in view.bucket_of] == [
        bool({*combo} & {*cards}) for combo in COMBOS
    ]
    assert np.allclose(view.to_river.sum(axis=1), 1)
    strong, weak = (view.bucket_of[parse_range(hand)[0]] for hand in ("AdAc", "8d8c"))
    ranges = [
        ",".join(f"{high}{low}" for high, low in np.array(COMBOS, object)[view.bucket_of == bucket])
        for bucket in (strong, weak)
    ]
    sampled = equity(ranges, board, trials=20_000, seed=1)[0]
    assert view.loses[weak, strong] == pytest.approx(sampled, abs=0.04)


def test_a_raise_narrows_the_range():
    state = spot(Bet(5), Bet(18))
    raiser = OpponentModel().holdings(state, 1, view_of).sum(axis=0)
    assert raiser.sum() == pytest.approx(1)
    assert raiser[22:].sum() > 2 * np.mean(view_of(()).bucket_of >= 22)


def test_turns_are_the_public_states_that_the_seat_really_met():
    steps = Bet(5), Bet(18), Call(), "Ks7s2d", AllIn()
    found = turns(spot(*steps).with_hands(["AhAd", "QhQd"]))
    assert [entry[1:] for entry in found] == [
        (spot(), Bet(5)),
        (spot(*steps[:2]), Call()),
        (spot(*steps), None),
    ]


@pytest.fixture
def spent(monkeypatch):
    """Solve a flop under a budget. Gives the tree's size, the iterations and the strategy."""

    def run(*budget, **options):
        seen = {}

        def watched(tree):
            seen.update(tree=tree, solver=Solver(tree))
            return seen["solver"]

        monkeypatch.setattr(search, "Solver", watched)
        agent = load_agent({"type": "cfr_simple", "exploration": {"budget": budget}} | options)
        strategy = agent.range_strategy(spot(Bet(6), Call(), "Ks7s2d"))[1]
        return len(seen["tree"]), seen["solver"].iterations, strategy.tolist()

    return run


def iterations(count):
    return {"type": "iteration_count", "max": count}


def nodes(count):
    return {"type": "node_count", "max": count}


def test_the_strictest_iteration_limit_wins(spent):
    assert spent(iterations(9), iterations(7))[1] == 7
    assert spent({"type": "per_depth_iterations", "counts": [5]})[1] == 5


def test_a_deadline_alone_is_used_up(spent):
    started = time.monotonic()
    spent({"type": "deadline", "millis": 30})
    assert time.monotonic() - started >= 0.06  # the preflop call is solved too
    assert spent({"type": "deadline", "millis": 1}, iterations(10**6))[1] < 10**5


def test_node_count_bounds_the_tree(spent):
    sizes = [spent(nodes(count), iterations(2))[0] for count in (30, 100, 400)]
    assert sizes[0] <= 30 < sizes[1] <= 100 < sizes[2] <= 400


def test_regret_below_stops_early(spent):
    def until(epsilon):
        rule = {"type": "regret_below", "epsilon": epsilon, "min_iterations": 3}
        return spent(rule, iterations(500))[1]

    assert 3 == until(1000) < until(0.3) < until(0.02) < 500


def test_widths_and_lookahead_grow_the_tree(spent):
    def size(widths, lookahead=()):
        budget = {"type": "max_width", "recursive_widths": widths}, nodes(20_000), iterations(1)
        return spent(*budget, river_lookahead=lookahead)[0]

    assert size([]) < size([0]) < size([1]) < size([2]) < size([2, 1]) < size([2, 1], [1])


def test_per_depth_binds_its_own_depth(spent):
    free = spent(iterations(20))
    frozen = spent({"type": "per_depth_iterations", "counts": [20, 2], "fallback": 20})
    spelt_out = spent(
        {
            "type": "per_depth",
            "by_depth": [iterations(20), iterations(2)],
            "fallback": iterations(20),
        }
    )
    assert frozen == spelt_out
    assert frozen[:2] == free[:2]
    assert frozen[2] != free[2]
    assert spent({"type": "per_depth", "by_depth": [nodes(400)], "fallback": nodes(40)})[0] <= 40


def test_the_compiled_parts_refuse_what_would_crash_them():
    state, view = spot(), view_of(())
    menus, shape, _, _ = load_agent({"type": "cfr_basic"}).search.settings
    players = [holding(1), holding(2)]
    for call in (
        lambda: Tree(state.apply(Fold()), players, view, menus, shape, False),
        lambda: Tree(state, players, view, menus, shape, True),
        lambda: Tree(state, [None, None], view, menus, shape, False),
        lambda: Tree(state, players, view._replace(loses=np.zeros(3)), menus, shape, False),
        lambda: Tree(state, players, view, [None] * 4, shape, False),
        lambda: Runouts(np.zeros((1, 5), np.uint8), 3),
        lambda: OpponentModel().holdings(state, 0, lambda _: view._replace(sizes=np.zeros(5))),
        lambda: OpponentModel().learn(state, 7),
        lambda: ActionMenu(BetMenu(",".join(f"{size}%" for size in range(10, 40))), True, True),
    ):
        with pytest.raises((ValueError, TypeError, IndexError)):
            call()
