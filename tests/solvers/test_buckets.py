import math
import random
from itertools import combinations, permutations
from statistics import fmean

import numpy as np
import pytest

from arena import equity, evaluate, parse_cards
from arena._util.resources import cache_directory
from arena.cards.ranges import CLASSES, COMBOS, combo_index
from arena.solvers.blueprint.cards import buckets as module
from arena.solvers.blueprint.cards.buckets import load_buckets
from arena.solvers.blueprint.cards.card_tables import (
    average_outlooks,
    column_of,
    next_boards,
    river_outlooks,
)


def bucket(hole, board, count=50):
    return load_buckets(count).of_hand(parse_cards(hole), parse_cards(board))


@pytest.mark.parametrize("text", ["Kh8h3c3d9s", "Kh8h3h7c7d", "2h5h9hJhKh", "AcAdAhAs2c"])
def test_river_levels_are_those_of_counting_every_opponent(text):
    board = parse_cards(text)
    held = [set(combo) for combo in COMBOS if not set(combo) & set(board)]
    strengths = [evaluate([*combo, *board]) for combo in held]
    row = river_outlooks(board)
    for combo, own in zip(held, strengths, strict=True):
        rivals = [rival for cards, rival in zip(held, strengths, strict=True) if not cards & combo]
        share = (sum(map(own.__gt__, rivals)) + rivals.count(own) / 2) / 990
        assert row[column_of(tuple(combo), board)] >> 8 == int(255.5 - 255 * math.sqrt(1 - share))


@pytest.mark.parametrize("text", ["7h6h", "7s6s", "KdKc"])
def test_a_turn_outlook_is_the_mean_and_spread_of_its_rivers(text):
    board = parse_cards("Kh8h3c5d")
    rivers = sorted(next_boards(board).items())
    keys = np.array([key for key, _ in rivers], np.uint64)
    row = average_outlooks(board, keys, np.array([river_outlooks((*board, c)) for _, c in rivers]))
    hole, levels = parse_cards(text), []
    for river in set(range(52)) - {*hole, *board}:
        share = equity([hole, "random"], (*board, river), exact=True)[0]
        levels.append(int(255.5 - 255 * math.sqrt(1 - share)))
    assert row[column_of(hole, board)] == round(np.mean(levels)) << 8 | round(np.std(levels))


def test_river_buckets_rise_with_the_hand():
    hands = ["4c2d", "AcQd", "8s7s", "KsQd", "KsKd"]
    found = [bucket(hand, "Kh8h3c5dJs") for hand in hands]
    assert found == sorted(set(found))


def test_a_turn_bucket_foretells_the_river():
    buckets, board = load_buckets(50), parse_cards("Kh8h3c5d")
    outlooks = []
    for hole in map(parse_cards, ["Tc2d", "AcQd", "8s7s", "KsQd", "KsKd"]):
        rivers = set(range(52)) - {*hole, *board}
        later = fmean(buckets.of_hand(hole, (*board, river)) for river in rivers)
        outlooks.append((later, buckets.of_hand(hole, board)))
    assert [now for _, now in sorted(outlooks)] == sorted({now for _, now in outlooks})


@pytest.mark.parametrize("count", [16, 50])
def test_draws_are_kept_from_made_hands_of_like_equity(count):
    draws = {bucket(hand, "Kh8h3c", count) for hand in ("6h5h", "Qh2h", "Th9h")}
    made = {bucket(hand, "Kh8h3c", count) for hand in ("4s4d", "Ad3d", "AsQd", "3s2d")}
    assert not draws & made


def test_renaming_suits_changes_nothing():
    buckets, rng = load_buckets(256), random.Random(1)
    for size in (3, 4, 5) * 20:
        cards = rng.sample(range(52), size + 2)
        renamed = [
            [card & ~3 | suits[card & 3] for card in cards] for suits in permutations(range(4))
        ]
        assert len({buckets.of_hand(deal[:2], deal[2:]) for deal in renamed}) == 1


@pytest.mark.parametrize("text", ["", "Kh8h3c", "Kh8h3c3d", "Kh8h3h7c7d"])
def test_a_range_gets_the_buckets_of_its_hands(text):
    buckets, board = load_buckets(50), parse_cards(text)
    row = buckets.of_range(board)
    for hole in combinations(set(range(52)) - set(board), 2):
        assert row[combo_index(*hole)] == buckets.of_hand(hole, board)
    assert CLASSES[bucket("AsKs", "")] == "AKs"


@pytest.mark.parametrize("board", [(1, 2), (1, 1, 2), (1, 2, 52), (1, 2, 3, 4, 5, 6)])
def test_a_bad_board_is_refused(board):
    with pytest.raises(ValueError):
        load_buckets(50).of_range(board)


@pytest.fixture
def builds(monkeypatch):
    """Counts builds, which hand back the real tables without the wait."""
    load_buckets(50)
    arrays, calls = dict(np.load(next(cache_directory().glob("card-tables-*.npz")))), []
    del arrays["header.json"]
    monkeypatch.setattr(module, "build_tables", lambda _: calls.append(1) or arrays)
    monkeypatch.setattr(module, "_loaded", {})
    return calls


def test_tables_are_built_once_and_again_if_damaged(builds, tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE_DIR", str(tmp_path / "new"))
    expected = bucket("6h5h", "Kh8h3c")
    module._loaded.clear()
    assert bucket("6h5h", "Kh8h3c") == expected and len(builds) == 1
    with next(cache_directory().glob("*.npz")).open("r+b") as file:
        file.seek(10**7)
        file.write(b"damage")
    module._loaded.clear()
    assert bucket("6h5h", "Kh8h3c") == expected and len(builds) == 2


def test_a_cache_that_cannot_be_written_only_warns(builds, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ARENA_CACHE_DIR", str(tmp_path / "file" / "below"))
    with pytest.warns(UserWarning, match="ARENA_CACHE_DIR"):
        assert bucket("KsKd", "Kh8h3c") == 49
