import hashlib
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import table

from arena import AllIn, Bet, Call, Fold, InputError, Tables, parse_cards
from arena.env import Encoder

DEALT = table([100, 60, 200]).advance().deal("AsKs").deal("7c7d").deal("2h9d")
FLOP = DEALT.apply(Bet(6)).apply(Call()).apply(Call()).deal("Kh8h3c")


def trajectory(tables, steps=30, **reset):
    shown = [tables.reset(**reset)]
    shown += [tables.step(tables.sample()) for _ in range(steps)]
    return b"".join(part.tobytes() for step in shown for part in step)


def states(tables):
    return [tables.state(index) for index in range(len(tables))]


def test_a_step_has_the_documented_arrays():
    tables = Tables(5, seats=3, seed=1)
    first = tables.reset()
    assert [(part.shape, part.dtype) for part in first] == [
        ((5, 256), np.float32),
        ((5, 6), np.bool_),
        ((5,), np.int64),
        ((5,), np.bool_),
        ((5, 3), np.float32),
    ]
    assert tables.encoder.actions == ("fold", "call", "50%", "100%", "2.5x", "allin")
    assert [tables.action(0, index) for index in (0, 1, 4, 5)] == [Fold(), Call(), Bet(25), AllIn()]
    kept = first.observations.copy()
    assert not tables.step([0] * 5).done.any()
    last = tables.step([0] * 5)
    assert last.done.all() and (np.sort(last.rewards) == [-0.5, 0, 0.5]).all()
    assert not tables.state(0).actions and len(tables.final_state(0).actions) == 2
    assert (first.observations == kept).all()


def test_a_seed_repeats_the_hands():
    tables = Tables(20, seats=4, stack_bb=(10, 100), seed=7)
    first = trajectory(tables)
    assert first != trajectory(tables)
    assert first == trajectory(tables, seed=7)
    assert first == trajectory(Tables(20, seats=4, stack_bb=(10, 100), seed=7))
    assert first != trajectory(Tables(20, seats=4, stack_bb=(10, 100), seed=8))
    unseeded = Tables(3)
    assert trajectory(unseeded) == trajectory(Tables(3, seed=unseeded.seed))


def test_version_1_never_changes():
    """Trained networks depend on every input."""
    options = {"ante": 1, "big_blind_ante": 5, "straddle": 20, "rake_percent": 5, "rake_cap": 30}
    tables = Tables(20, seats=5, stack_bb=(10, 200), hand_strength=True, seed=1, **options)
    assert hashlib.sha256(trajectory(tables)).hexdigest()[:16] == "cb9628350321d095"
    assert {name: (at.start, at.stop) for name, at in tables.encoder.layout.items()} == {
        "hole": (0, 52),
        "board": (52, 104),
        "street": (104, 108),
        "position": (108, 113),
        "betting": (113, 122),
        "rules": (122, 128),
        "seats": (128, 192),
        "history": (192, 256),
        "strength": (256, 266),
    }


def test_cards_buttons_and_stacks_are_drawn_evenly():
    tables = Tables(5200, seats=3, stack_bb=(20, 60), seed=1)
    holes = tables.reset().observations[:, :52].sum(axis=0)
    assert ((holes - 200) ** 2 / 200).sum() < 90  # chi-squared, 51 degrees of freedom
    dealt = states(tables)
    assert np.bincount([state.dealer for state in dealt]) == pytest.approx(5200 / 3, rel=0.07)
    stacks = np.ravel([state.starting_stacks for state in dealt])
    assert np.quantile(stacks, [0, 0.25, 0.5, 1]) == pytest.approx([200, 300, 400, 600], rel=0.02)


@pytest.mark.parametrize("seats", [2, 6])
def test_cards_that_the_actor_cannot_see_change_nothing(seats):
    tables, rng = Tables(10, seats=seats, hand_strength=True, seed=2), np.random.default_rng(0)
    step = tables.reset()
    for _ in range(25):
        for index, state in enumerate(states(tables)):
            unseen = np.setdiff1d(range(52), [*state.board, *state.hole_cards])
            hands = rng.permutation(unseen)[: 2 * seats].reshape(-1, 2).tolist()
            hands[state.to_act] = state.hole_cards
            for other in (state.with_hands(hands), state.seen_by(state.to_act)):
                # A new seed also changes the board cards that are still to come.
                again = Tables(1, start=other, hand_strength=True, seed=index).reset()
                assert (again.observations[0] == step.observations[index]).all()
                assert (again.masks[0] == step.masks[index]).all()
                assert (tables.encoder.observe(other) == step.observations[index]).all()
        step = tables.step(tables.sample(np.tile([1, 9, 2, 2, 2, 0], (10, 1))))


def test_the_observation_is_relative_to_the_actor():
    def raised_to(stacks, dealer, scale):
        blinds = {"small_blind": scale, "big_blind": 2 * scale}
        state = table([scale * stack for stack in stacks], dealer=dealer, **blinds).advance()
        return state.deal("AsKs").deal("7c7d").deal("2h9d").apply(Bet(6 * scale))

    observe = Encoder().observe
    expected = observe(raised_to([100, 60, 200], 0, 1))
    assert observe(raised_to([200, 0, 100, 60], 2, 5)) == pytest.approx(expected)


def test_a_start_keeps_its_cards_and_draws_the_others():
    tables = Tables(50, start=FLOP.seen_by(1), seed=1)
    tables.reset()
    assert {state.seen_by(1) for state in states(tables)} == {FLOP.seen_by(1)}
    assert len({state.hands[0] for state in states(tables)}) > 40
    for _ in range(9):
        step = tables.step([1] * 50)
    assert step.done.all() and tables.state(0).seen_by(1) == FLOP.seen_by(1)
    assert len({tables.final_state(index).board for index in range(50)}) > 40


def test_an_exact_amount_replaces_the_size():
    tables = Tables(3, seed=1)
    tables.reset()
    assert tables.bet_limits().tolist() == [[2, 100]] * 3
    tables.step([5, 4, 1], [3.21, 0, 7])
    assert [state.current_bet for state in states(tables)] == [32.1, 25, 10]


@pytest.mark.parametrize(
    ("actions", "amounts", "cause"),
    [
        ([1, 1, 2], None, r"action 2 \(50%\) is masked at table 2; the legal actions are 0 \(fold"),
        ([1, 1, 6], None, "action 6 at table 2 is out of range"),
        ([1, -1, 1], None, "action -1 at table 1 is out of range"),
        (np.array([1, 1, 2**64 - 1], np.uint64), None, "18446744073709551615 at table 2 is out"),
        ([1, 1], None, r"shape \(3,\), not \(2,\)"),
        ([[1], [1], [1]], None, r"shape \(3,\), not \(3, 1\)"),
        ([[1], 1, 1], None, r"actions must have the shape \(3,\)"),
        (1, None, r"shape \(3,\), not \(\)"),
        ([1.0, 1.0, 1.0], None, "must be integers, not float64"),
        ([True] * 3, None, "must be integers, not bool"),
        ([1, 1, 5], [0, 0, 1.99], "1.99 at table 2 is not a legal total: it must be from 2 to 100"),
        ([1, 1, 5], [0, 0, 100.01], "100.01 at table 2"),
        ([1, 1, 5], [0, 0, np.nan], "nan at table 2"),
        ([1, 1, 5], ["a"] * 3, "amounts must be numbers"),
    ],
)
def test_a_refused_step_moves_no_table(actions, amounts, cause):
    tables, twin = Tables(3, seed=1), Tables(3, seed=1)
    tables.reset(), twin.reset()
    with pytest.raises(InputError, match=cause):
        tables.step(actions, amounts)
    assert states(tables) == states(twin)
    assert (tables.step([4] * 3).observations == twin.step([4] * 3).observations).all()


def test_actions_may_have_any_integer_type_and_stride():
    tables = Tables(3, seed=1)
    tables.reset()
    tables.step(np.array([1, 9, 4, 9, 5, 9], np.uint8)[::2])
    assert [state.current_bet for state in states(tables)] == [10, 25, 1000]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"count": 0}, "number of tables must be a whole number from 1"),
        ({"count": 10**9}, "number of tables"),
        ({"seats": 17}, "seats must be a whole number from 2 to 16"),
        ({"stack_bb": 0}, "above 0"),
        ({"stack_bb": "100"}, "stack_bb must be a number"),
        ({"stack_bb": (50, 20)}, r"must be \(low, high\)"),
        ({"stack_bb": 0.2}, "nothing to decide"),
        ({"stack": 100}, "stack_bb"),
        ({"bets": "half"}, "not a bet size"),
        ({"bets": [0.5]}, "bets must be a text"),
        ({"straddle": 5}, "straddle"),
        ({"observation_version": 2}, "no observation version 2"),
        ({"seed": 1.5}, "seed"),
        ({"start": FLOP, "seats": 3}, "does not go with seats"),
        ({"start": DEALT.apply(Fold()).apply(Fold())}, "no decision left"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        Tables(**{"count": 2} | options)


def test_tables_must_be_reset_and_indexed_within_range():
    tables = Tables(2)
    with pytest.raises(InputError, match=r"call reset\(\) first"):
        tables.step([1, 1])
    tables.reset()
    assert tables.final_state(0) is None
    with pytest.raises(InputError, match="from 0 to 1"):
        tables.state(2)
    with pytest.raises(InputError, match="masked"):
        tables.action(0, 2)


def test_where_leaves_the_other_tables_alone():
    tables = Tables(2, seed=1)
    tables.reset()
    before = states(tables)
    tables.step([99, 4], where=[False, True])
    assert states(tables) == [before[0], before[1].apply(Bet(25))]
    tables.reset(where=[True, False])
    assert tables.state(0) != before[0] and tables.state(1) == before[1].apply(Bet(25))


@pytest.mark.parametrize("action", [Fold(), Call(), Bet(33.3), Bet(11), Bet(1e9), AllIn()])
def test_a_translated_action_plays_as_the_rules_would_correct_it(action):
    tables = Tables(1, seats=3, seed=1)
    tables.reset()
    expected = tables.state(0).apply(action)
    tables.step(*zip(tables.translate(0, action), strict=True))
    assert tables.state(0) == expected


def test_sample_follows_the_weights_of_legal_actions():
    tables = Tables(6000, seed=1)
    tables.reset()
    drawn = tables.sample(np.tile([1, 0, 50, 50, 3, 0], (6000, 1)))
    assert np.bincount(drawn) / 6000 == pytest.approx([0.25, 0, 0, 0, 0.75], abs=0.02)
    assert np.bincount(tables.sample()) / 1500 == pytest.approx([1, 1, 0, 0, 1, 1], abs=0.08)
    with pytest.raises(InputError, match=r"at table 0, .* no weight to any legal action"):
        tables.sample(np.tile([0, 0, 1, 0, 0, 0], (6000, 1)))


def test_push_or_fold_allows_no_limp():
    tables = Tables(1, stack_bb=10, bets="pushfold")
    assert tables.reset().masks.tolist() == [[True, False, True]]
    assert tables.step([2]).masks.tolist() == [[True, True, False]]


def test_threads_with_their_own_tables_play_the_same_hands():
    def play(seed):
        return trajectory(Tables(200, seed=seed))

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(play, range(4))) == list(map(play, range(4)))


def test_memory_is_flat_in_the_number_of_steps():
    tables = Tables(64, seed=1)
    trajectory(tables, 200)
    tracemalloc.start()
    try:
        for _ in range(2000):
            tables.step(tables.sample())
            tables.state(0)
        assert tracemalloc.get_traced_memory()[0] < 50_000
    finally:
        tracemalloc.stop()


def test_the_encoder_takes_other_holdings_and_other_seats():
    encoder = pickle.loads(pickle.dumps(Encoder("fcpa", hand_strength=True)))
    rows = encoder.observe_holdings(FLOP, [parse_cards("8c8d"), parse_cards("AsKs")])
    assert (rows[0] == encoder.observe(FLOP.with_hands({1: "8c8d"}))).all()
    assert (rows[1] == encoder.observe(FLOP)).all()
    assert set(np.flatnonzero(encoder.observe(FLOP, 2)[:52])) == set(parse_cards("7c7d"))
    with pytest.raises(InputError, match="not on the board"):
        encoder.observe_holdings(FLOP, [parse_cards("KhKd")])
    with pytest.raises(InputError, match="no decision is due"):
        encoder.observe(table())
