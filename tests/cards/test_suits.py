from itertools import combinations

from arena import parse_cards
from arena.cards.ranges import COMBOS
from arena.cards.suits import canonical_suits, rename, renamed_combos, symmetries


def canonical(cards):
    return tuple(sorted(rename(cards, canonical_suits(cards))))


def test_there_are_1755_kinds_of_flop_and_169_of_hole_cards():
    assert len({*map(canonical, combinations(range(52), 3))}) == 1755
    assert len({*map(canonical, COMBOS)}) == 169


def test_groups_are_kept_apart():
    def form(*texts):
        groups = [*map(parse_cards, texts)]
        return [sorted(rename(group, canonical_suits(*groups))) for group in groups]

    assert form("AsKs", "Qs2h") == form("AdKd", "Qd2c") != form("AsKs", "Qh2s")


def test_symmetries_leave_the_board_as_it_is():
    boards = ["AsKsQs", "AsKsQh", "AsKhQd", "AsAhAd"]
    assert [len(symmetries(parse_cards(board))) for board in boards] == [6, 2, 1, 6]


def test_combos_follow_a_renaming():
    for combo, index in zip(COMBOS, renamed_combos((1, 2, 3, 0)), strict=True):
        assert set(COMBOS[index]) == set(rename(combo, (1, 2, 3, 0)))
