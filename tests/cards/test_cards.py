import copy
import pickle
import random
from collections import Counter
from itertools import combinations, pairwise

import pytest
from pokerkit import StandardHighHand

from arena import Card, InputError, evaluate, parse_cards
from arena.cards.card import DECK, format_cards
from arena.cards.evaluator import count_categories
from arena.cards.ranges import CLASS_COMBOS, CLASSES, COMBOS, class_of, combo_index, parse_range
from arena.cards.rng import Rng
from arena.cards.stream import derive_seed


def test_cards_read_and_print():
    assert [Card(str(card)) for card in DECK] == list(range(52))
    assert (Card("aS").rank, Card("aS").suit, f"{Card('2c'):>3}") == (14, "s", " 2c")
    assert parse_cards("As, 10d 2C") == parse_cards(["As", "Td", Card("2c")])
    assert pickle.loads(pickle.dumps(Card("2c"))) is Card("2c")


@pytest.mark.parametrize(
    ("cards", "cause"),
    [("AsK", "'K' is not"), ("1s", "'1s' is not"), ([52], "52 is not"), ("AsAs", "As appears")],
)
def test_bad_cards_are_named(cards, cause):
    with pytest.raises(InputError, match=cause):
        parse_cards(cards)


@pytest.mark.parametrize(
    ("size", "counts"),
    [
        (5, [1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40]),
        (7, [23294460, 58627800, 31433400, 6461620, 6180020, 4047644, 3473184, 224848, 41584]),
    ],
)
def test_category_counts_over_all_hands(size, counts):
    assert count_categories(size) == counts


def test_hands_rank_in_order():
    rising = (
        "7c5d4h3s2c AcKdQhJs9c 2c2d3h4s5c AcAdKhQsJc 3c3d2h2s4c AcAdKhKsQc 2c2d2h3s4c Ac2d3h4s5c "
        "2c3d4h5s6c TcJdQhKsAc 7c5c4c3c2c AcKcQcJc9c 2c2d2hAsAc 3c3d3h2s2c 2c2d2h2s3c Ac2c3c4c5c "
        "TcJcQcKcAc"
    )
    assert all(low < high for low, high in pairwise(map(evaluate, rising.split())))


def test_the_order_of_hands_is_pokerkits():
    rng = random.Random(1)
    hands = sorted((rng.sample(DECK, 5) for _ in range(1500)), key=evaluate)
    theirs = [(evaluate(hand), StandardHighHand(format_cards(hand))) for hand in hands]
    for (low, their_low), (high, their_high) in pairwise(theirs):
        assert their_low == their_high if low == high else their_low < their_high


@pytest.mark.parametrize("deck", [DECK, DECK[:24], DECK[::2]], ids=["all", "low", "two suits"])
def test_six_or_seven_cards_rank_as_their_best_five(deck):
    rng = random.Random(2)
    for _ in range(300):
        cards = rng.sample(deck, rng.choice([6, 7]))
        assert evaluate(cards) == max(map(evaluate, combinations(cards, 5)))


@pytest.mark.parametrize("cards", ["AsKsQsJs", "AsKsQsJsTs9s8s7s", "AsAsQsJsTs"])
def test_the_evaluator_refuses_what_is_no_hand(cards):
    with pytest.raises(InputError):
        evaluate(cards)


def test_combos_and_classes_agree():
    assert [combo_index(low, high) for high, low in COMBOS] == list(range(1326))
    assert Counter(map(len, CLASS_COMBOS)) == {6: 13, 4: 78, 12: 78}
    assert [CLASSES[class_of(*parse_cards(hand))] for hand in ("KsAs", "2c7d", "TcTd")] == [
        "AKs",
        "72o",
        "TT",
    ]
    assert tuple(map(parse_range, CLASSES)) == CLASS_COMBOS


@pytest.mark.parametrize(
    ("text", "classes"),
    [
        ("TT+,AKs", "TT JJ QQ KK AA AKs"),
        ("ka", "AKs AKo"),
        ("KTo+", "KTo KJo KQo"),
        ("55-33 44", "33 44 55"),
        ("A2s-A4s", "A2s A3s A4s"),
        ("T9s-87s", "87s 98s T9s"),
        ("1010, AAo", "TT AA"),
    ],
)
def test_ranges(text, classes):
    expected = [combo for name in classes.split() for combo in CLASS_COMBOS[CLASSES.index(name)]]
    assert list(parse_range(text)) == sorted(expected)


def test_a_range_may_name_exact_hands():
    assert parse_range("As Kd") == (combo_index(Card("As"), Card("Kd")),)
    assert len(parse_range("AsKd,AKs,AhKh")) == 5
    assert len(parse_range("Random")) == 1326


@pytest.mark.parametrize("text", ["", "A", "AAs", "AsAs", "AKx", "A2s-K9s", "A2s-A5o", "A2-AA"])
def test_bad_ranges_are_named(text):
    with pytest.raises(InputError, match=repr(text)):
        parse_range(text)


def test_the_generator_is_splitmix64():
    rng = Rng()
    rng.setstate(1234567)
    assert [rng.getrandbits(64) for _ in range(2)] == [6457827717110365317, 3203168211198807973]


def test_a_seed_repeats_every_method_and_a_copy_goes_on_alike():
    def draws(rng):
        return [rng.random(), rng.gauss(0, 1), rng.sample(range(52), 5), rng.randint(1, 10**30)]

    rng = Rng(5)
    first = draws(rng)
    rng.seed(5)
    assert draws(rng) == first != draws(Rng(6))
    twins = [copy.deepcopy(rng), pickle.loads(pickle.dumps(rng)), rng]
    assert draws(twins[0]) == draws(twins[1]) == draws(twins[2])


def test_neighbouring_seeds_draw_uniformly():
    counts = Counter(Rng(seed).randrange(52) for seed in range(52_000))
    assert sum((counts[card] - 1000) ** 2 / 1000 for card in range(52)) < 88  # p = 0.001


def test_derived_seeds_depend_on_every_coordinate_in_order():
    assert len({derive_seed(a, b, c) for a in range(9) for b in range(9) for c in range(9)}) == 729
