import pickle
import random

import pytest
from support import SAVED, play, table
from support.hand_samples import random_hands

from arena import GameState, InputError, assert_valid_game_state
from arena.agents import RandomAgent
from arena.game.replay import decisions
from arena.historians import MemoryHistorian


def every_state(start, seed):
    memory = MemoryHistorian()
    play(start, [RandomAgent() for _ in range(start.seats)], historians=[memory], seed=seed)
    return [record.state for record in memory.records]


def test_the_first_releases_pickles_open():
    saved = pickle.loads((SAVED / "states-1.pickle").read_bytes())
    assert len(saved) > 50
    for state, text, moves, pots in saved:
        assert (repr(state).replace(", dead_small_blind=True", ""), state.moves, state.pots) == (
            text,
            moves,
            pots,
        )


def test_saved_bytes_open():
    state = GameState.from_bytes((SAVED / "state-1.bin").read_bytes())
    assert state.rules == table(big_blind_ante=2, straddle=4, rake_percent=5, rake_cap=3).rules
    assert (state.profits, state.rake) == ((-4, 101, -100), 3)


@pytest.mark.parametrize("options", [{}, {"ante": 1, "big_blind_ante": 2, "straddle": 4}])
def test_every_state_survives_as_bytes(options):
    for seed in range(10):
        for state in every_state(table([3, 40, 0, 100], **options), seed):
            for view in (state, state.seen_by(1)):
                again = GameState.from_bytes(view.to_bytes())
                assert (again, again.moves, again.pots) == (view, view.moves, view.pots)


def test_damaged_bytes_are_refused_or_give_a_state_that_the_rules_allow():
    rng, refused = random.Random(1), 0
    for final in random_hands(40):
        for _ in range(50):
            data = bytearray(final.seen_by(0).to_bytes())
            data[rng.randrange(len(data))] = rng.choice([0, 1, 2, 255, rng.randrange(256)])
            try:
                assert_valid_game_state(GameState.from_bytes(data[: rng.choice([None, None, -1])]))
            except InputError:
                refused += 1
    assert 1000 < refused < 2000


def test_each_decision_is_replayed_as_its_seat_could_see_it():
    states = every_state(table([30, 40, 100], ante=1), 3)
    asked = {len(state.actions): state for state in reversed(states) if state.to_act is not None}
    replayed = decisions(states[-1])
    assert [move for _, move in replayed] == list(states[-1].actions) != []
    for count, (before, move) in enumerate(replayed):
        assert not any(before.hands)
        assert before.with_hands(states[-1].hands) == asked[count]
        assert before.apply(move.action).actions[-1][:6] == move[:6]
