"""Hands that people and other programs played. docs/internals/testing.md has their sources."""

import gzip
import json
import tomllib

import pytest
from support import arena_json, shared_data

from arena import AllIn, Bet, Call, Fold, GameState, assert_valid_game_state, parse_cards
from arena.histories.reader import entries
from arena.histories.summary import LeftOut, replay_entry

TABLE_KEYS = ("stacks", "small_blind", "big_blind", "ante", "dealer", "max_raises", "chip")
NAMED = {"fold": Fold(), "call": Call(), "all_in": AllIn()}


def replayed(hand):
    state = GameState(**{key: hand[key] for key in TABLE_KEYS}).advance()
    board, actions = parse_cards(hand["board"]), iter(hand["actions"])
    while not state.is_complete:
        if state.to_deal is not None:
            state = state.deal(hand["hands"][state.to_deal])
        elif state.cards_due:
            state = state.deal(board[len(state.board) :][: state.cards_due])
        else:
            seat, action = next(actions)
            assert state.to_act == seat, hand["id"]
            state = state.apply(NAMED.get(action) or Bet(action))
    assert next(actions, None) is None, hand["id"]
    return state


@pytest.mark.parametrize(("name", "count"), [("pluribus", 10_000), ("home-game-all-ins", 843)])
@pytest.mark.slow
def test_real_hands_end_on_their_recorded_stacks(name, count):
    with gzip.open(shared_data(f"{name}.jsonl.gz")) as lines:
        hands = [*map(json.loads, lines)]
    assert len(hands) == count
    for hand in hands:
        final = replayed(hand)
        assert list(final.stacks) == hand["finish"], hand["id"]
        assert_valid_game_state(final)


def test_pluribus_as_published_ends_on_its_recorded_stacks():
    folder = shared_data("histories/phh/pluribus")
    files = sorted(folder.rglob("*.phh"))
    for file in files:
        (entry,) = entries([str(file)])
        recorded = tomllib.loads(file.read_text())["finishing_stacks"]
        assert list(replay_entry(entry).state.stacks) == recorded, file
    assert files


def test_other_programs_histories_verify():
    census = arena_json("hands", "verify", shared_data("ohh"))
    assert (census["valid"], census["invalid"]) == (253, 0)
    assert census["skipped_by_reason"] == {"Omaha": 21}


def test_a_real_games_results_carry_into_its_next_hands():
    expected, carried = {}, 0
    for entry in entries([str(shared_data("ohh/home-game.ohh"))]):
        played, before, expected = replay_entry(entry), expected, {}
        for seat in () if isinstance(played, LeftOut) else played.state.dealt_in:
            name, stack = played.names[seat], played.state.starting_stacks[seat]
            expected[name] = round(stack + played.profits[seat], 2)
            if name in before:
                assert stack >= before[name]  # more after buying chips
                carried += stack == before[name]
    assert carried > 100
