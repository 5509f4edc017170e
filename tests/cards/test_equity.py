import math
from itertools import combinations, product

import pytest
from support import arena_json, run_arena

from arena import InputError, equity, equity_vs_unknown, evaluate, parse_cards
from arena.cards.card import DECK
from arena.cards.equity import measure_equity
from arena.cards.ranges import COMBOS, combo_index, parse_range, parse_weights


def by_brute_force(ranges, board):
    board, shares, deals = parse_cards(board), [0] * len(ranges), 0
    for hands in product(*([COMBOS[at] for at in parse_range(text)] for text in ranges)):
        used = {*board, *(card for hand in hands for card in hand)}
        if len(used) == len(board) + 2 * len(hands):
            weight = math.prod(
                parse_weights(text)[combo_index(*hand)]
                for text, hand in zip(ranges, hands, strict=True)
            )
            for rest in combinations(set(DECK) - used, 5 - len(board)):
                values = [evaluate(hand + board + rest) for hand in hands]
                deals += weight
                for player, value in enumerate(values):
                    shares[player] += weight * (value == max(values)) / values.count(value)
    return [share / deals for share in shares]


def test_the_known_equity_of_aces_against_kings():
    assert equity(["AsAh", "KK"]) == pytest.approx([0.81946, 0.18054], abs=5e-6)
    assert equity(["AA", "random"], seed=1)[0] == pytest.approx(0.85204, abs=1e-3)


@pytest.mark.parametrize(
    ("ranges", "board"),
    [
        (["AsKd", "AhKc", "7c7h"], "Qs Js 2s"),
        (["AKs", "QQ,AsQs", "KcQc"], "Qh Jc 2c 2d"),
        (["AA", "random"], "Ks 9d 8c 7h 6s"),
        (["AA:0.1,76s", "KK,QQ:25%,AKs:0.5"], "Ks 9d 8c 2h"),
    ],
)
def test_exact_equity_counts_every_deal(ranges, board):
    assert equity(ranges, board) == pytest.approx(by_brute_force(ranges, board), abs=1e-12)


@pytest.mark.parametrize(
    ("ranges", "board"),
    [
        (["AsKd", "7c7h"], ""),
        (["AsKs", "random"], "Qs7s2c"),
        (["AA,KK,72o", "AK", "random"], "Kh8s3d2c"),  # the ranges block each other unevenly
        (["AA,KK,QsQh", "AK,JsJh", "AA,AQs,KK", "AKs,KK,TsTh", "AKo,AA"], "2c7d9h3s"),  # crowded
        (["AA:0.1,76s", "random:0.01,KK,QQ:0.5"], "Kh8s3d2c"),
        (["AA:0.1,KK,QsQh", "AK,JsJh:0.2", "AA,AQs:0.1,KK", "AKs,KK:0.3,TsTh", "AKo,AA"], "2c7d9h"),
    ],
)
def test_samples_agree_with_exact_equity_within_their_margins(ranges, board):
    exact = equity(ranges, board, exact=True)
    sampled = measure_equity(ranges, board, trials=300_001, seed=3)
    assert (sampled.deals, sum(sampled.equities)) == (300_001, pytest.approx(1))
    for truth, estimate, margin in zip(exact, sampled.equities, sampled.margins, strict=True):
        assert abs(estimate - truth) <= 2 * margin < 0.012


def test_sixteen_players():
    assert equity(["random"] * 16, trials=50_000, seed=1) == pytest.approx([1 / 16] * 16, abs=5e-3)
    assert equity(["22+,A2+"] * 16, "AsKsQsJsTs", trials=99) == pytest.approx([1 / 16] * 16)


def test_a_seed_gives_the_same_deals_on_every_cpu():
    assert equity(["AsKd", "random"], seed=1) == [0.65296575, 0.34703425]
    assert equity(["AsKd", "random"], trials=999, seed=2) != equity(
        ["AsKd", "random"], trials=999, seed=3
    )


@pytest.mark.parametrize(
    ("hands", "options", "cause"),
    [
        (["AsKd"], {}, "2 to 16"),
        (["random"] * 17, {}, "2 to 16"),
        ("AsKd", {}, "a list"),
        (["AsKd", "AsQd"], {}, "As appears twice"),
        (["AsKd", "QQ"], {"board": "Kd7h2c"}, "Kd appears twice"),
        (["AsKd", "QQ"], {"board": "2c3c4c5c6c7c"}, "at most five"),
        (["AsKd", "QQ"], {"board": "QcQdQh"}, "every hand in 'QQ'"),
        (["AA"] * 3, {}, "no way to deal"),
        (["AA"] * 3, {"board": "2c3c4c"}, "no way to deal"),
        (["random"] * 4, {"exact": True}, "sample instead"),
        (["AA", "KK"], {"trials": 0}, "trials"),
        (["AA", "KK"], {"trials": 5, "exact": True}, "not both"),
    ],
)
def test_bad_questions_are_refused_with_their_cause(hands, options, cause):
    with pytest.raises(InputError, match=cause):
        equity(hands, **options)


@pytest.mark.parametrize("board", ["", "Qs7s2c", "Qs7s2cAd", "Qs7s2cAdAh"])
@pytest.mark.parametrize("opponents", [1, 2, 15])
def test_equity_against_unknown_hands_agrees_with_random_ranges(board, opponents):
    general = equity(["AsKs"] + ["random"] * opponents, board, trials=100_000, seed=1)[0]
    assert equity_vs_unknown("AsKs", board, opponents, 100_000) == pytest.approx(general, abs=0.007)


def test_equity_against_unknown_hands_is_a_pure_function_of_the_cards():
    first = equity_vs_unknown("AsKs", "Qs7h2c")
    assert equity_vs_unknown("AsKs", "Qs7h2c", trials=1) in (0, 0.5, 1)  # takes its cache slot
    assert equity_vs_unknown(parse_cards("KdAd"), ["2s", "7c", "Qd"]) == first
    assert equity_vs_unknown("2c3d", "AsKsQsJsTs", 6) == pytest.approx(1 / 7)


@pytest.mark.parametrize(
    "arguments",
    [("As",), ("AsKs", "As7h2c"), ([0, 52],), ([0, 0],), ("AsKs", "", 0), ("AsKs", "", 16)],
)
def test_equity_against_unknown_hands_checks_its_input(arguments):
    with pytest.raises(InputError):
        equity_vs_unknown(*arguments)


def test_the_command():
    result = arena_json("equity", "AsKd", "QhQc", "--board", "Qs7h2c")
    assert (result["equities"], result["exact"]) == ([16 / 990, 974 / 990], True)
    lines = run_arena("equity", "AsKd", "TT+,AKs", "-n", 5000, "-s", 4).stdout.splitlines()
    assert f"{equity(['AsKd', 'TT+,AKs'], trials=5000, seed=4)[1]:.2%}" in lines[2]
    assert "seed 4" in lines[-1]
    assert "'AKx'" in run_arena("equity", "AsKd", "AKx", status=2).stderr


@pytest.mark.parametrize("hand", ["98s", "KQo", "32", "T9s"])
def test_a_plus_on_a_connector_is_refused_with_both_spellings(hand):
    with pytest.raises(InputError, match=f"write {hand} for that hand alone, or {hand}-AK"):
        parse_weights(f"AA,{hand}+:0.5")
    assert parse_weights("AKs+") == parse_weights("AKs")
    assert sum(parse_weights("98s-AKs")) == 6 * 4


@pytest.mark.parametrize(
    "hands", [["AsKs", "QsJs"], ["2h2d", "AcKh"], ["AsAd", "AhAc", "7s6s", "Td9d"]]
)
def test_whole_boards_counted_by_rank_agree_with_boards_dealt_one_by_one(hands):
    # Each board is reached once from each of its five cards.
    deck = [card for card in DECK if card not in parse_cards("".join(hands))]
    by_card = [measure_equity(hands, [card], exact=True) for card in deck]
    whole = measure_equity(hands, exact=True)
    assert whole.deals == math.comb(len(deck), 5)
    for seat in range(len(hands)):
        wins = sum(round(each.wins[seat] * each.deals) for each in by_card)
        assert wins == 5 * round(whole.wins[seat] * whole.deals)
