"""How sites, trackers and converters depart from the formats, each with its right reading."""

import json

import pytest
from support import arena_json, run_arena
from support.hand_samples import SAMPLES, only_hand, outcomes, profits_by_name

from arena import GameState, assert_valid_game_state, spot
from arena.game.spots import spot_lines
from arena.histories.convert import Conversion
from arena.histories.formats import WRITERS, encode
from arena.histories.hand_info import Finish

MISREAD = SAMPLES / "misread"
HARPER = {"Harper": 0.5, "Indigo": -0.5}
PROFITS = {
    "acpc-allin-average.log": {"Birch": 18181.818182, "Alder": -18181.818182},
    "allin-then-folds.txt": {"Avery": 120, "Blake": -50, "Casey": -70},
    "game-words-reversed.txt": HARPER,
    "gg-bet-and-muck.txt": {"Hero": 0.27, "ee05": -0.3},
    "gg-level-ahead.txt": {"aa01": 435, "Hero": -155, "cc03": -280},
    "gg-tax-not-taken.txt": {"Hero": 0.9, "aa01": -1, "bb02": -0.05},
    "missed-blind-as-dead.ohh": {"Xen": 6, "Yael": -1, "Zion": -2, "Ari": -3},
    "mixed-game-header.txt": HARPER,
    "odd-chip-in-side-pots.txt": {
        "PreflopChart": 157,
        "Folding": 0,
        "PotControl": 156,
        "Calling": -313,
    },
    "other-brand.txt": HARPER,
    "phh-dead-post.phh": {"p1": -1, "p2": 4, "p3": -3, "p4": 0},
    "phh-min-bet.phh": {"p1": -1, "p2": -2, "p3": 3},
    "phh-winnings-all-zero.phh": {"p1": -1, "p2": -6, "p3": 7},
    "raises-to.txt": HARPER,
    "total-pot-colon.txt": HARPER,
    "tracker-export.txt": HARPER,
    "walk-whole-blind-back.txt": {"Sage": 0, "Tatum": -1, "Umber": 1},
}


def sample(name, *changes):
    text = (MISREAD / name).read_text(encoding="utf-8")
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def last_hand(name, *changes):
    return outcomes(sample(name, *changes))[-1]


@pytest.mark.parametrize("name", PROFITS)
def test_a_hand_has_its_profits_in_every_format(name):
    hand = last_hand(name)
    assert profits_by_name(hand) == PROFITS[name]
    assert GameState.from_bytes(hand.state.to_bytes()).profits == hand.state.profits
    for format in WRITERS:
        assert Conversion(format)([hand])[1] == []
        assert profits_by_name(only_hand(encode(hand, format))) == pytest.approx(PROFITS[name])


def test_every_kind_has_a_report_and_a_text(tmp_path):
    stats = arena_json("hands", "stats", MISREAD, "--html", tmp_path / "report.html")
    assert (stats["valid"], stats["invalid"], stats["skipped"]) == (23, 0, 0)
    assert "Invalid" not in run_arena("hands", "show", MISREAD, "-n", 0, "--spots").stdout


@pytest.mark.parametrize(
    "game",
    [
        *("No Limit Hold'em", "NL Texas Holdem", "Texas Hold\u2019em No-Limit", "Holdem(No Limit)"),
        *("Hold'em NL", "NLHE", "No-Limit Hold 'em", "Explosive Student Hold'em No Limit"),
        "Omaha Lovers No Limit Hold'em",
    ],
)
def test_any_wording_of_the_game_is_read(game):
    assert profits_by_name(last_hand("other-brand.txt", "Hold'em No Limit", game)) == HARPER


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        ("Mixed NLH/PLO (Omaha Pot Limit)", "Omaha"),
        ("No Limit Hold'em Mix (Omaha Pot Limit)", "Omaha"),
        ("Limit Texas Hold'em", "fixed limit"),
        ("Pot Limit Texas Hold'em", "pot limit"),
        ("Short Deck No Limit Hold'em", "short deck"),
        ("No Limit Hold'em 6+", "short deck"),
        ("Split Hold'em No Limit", "another game"),
    ],
)
def test_other_games_are_still_skipped(game, reason):
    assert last_hand("other-brand.txt", "Hold'em No Limit", game).reason == reason


@pytest.mark.parametrize(
    "changes",
    [
        ("PokerBros Hand", "Run It Once Poker Hand", "Table 'Larch' 6-max", "Table ID '1' 6-Max"),
        ("PokerBros Hand", "ClubGG Game"),
        ("$", "Rs. "),
        ("posts small blind", "posts a small blind of", "posts big blind", "posts the big blind"),
        ("[Js Tc]", "[XX XX]"),
        ("| Rake 0", "| Rake: $0 | Tax $0.02"),
    ],
)
def test_a_converters_wording_is_read(changes):
    assert profits_by_name(last_hand("other-brand.txt", *changes)) == HARPER


def test_an_ante_in_a_converters_words():
    assert last_hand("gg-level-ahead.txt", "the ante", "an ante of").state.ante == 30


def test_a_second_larger_big_blind_is_a_straddle():
    hand = last_hand(
        "walk-whole-blind-back.txt",
        *("*** HOLE", "Sage: posts big blind $4\n*** HOLE", "Sage: folds", "Tatum: folds"),
        *("folds\nTatum", "folds\nUmber", "to Umber", "to Sage"),
        *("Umber collected $1", "Sage collected $5", "pot $1", "pot $5"),
    )
    assert profits_by_name(hand) == {"Sage": 3, "Tatum": -1, "Umber": -2}
    assert hand.state.moves[2].kind == "straddle"


def test_a_raise_can_be_mucked_too():
    hand = last_hand(
        "gg-bet-and-muck.txt",
        "ee05: Bet & Muck $0.2\nHero: calls $0.2",
        "ee05: checks\nHero: bets $0.1\nee05: Bet & Muck $0.1 to $0.2\nHero: calls $0.1",
    )
    assert profits_by_name(hand) == PROFITS["gg-bet-and-muck.txt"]


def test_a_total_after_rake():
    changes = ("collected $1.00", "collected $0.95", "pot $1.00 | Rake 0", "pot $0.95 | Rake $0.05")
    assert profits_by_name(last_hand("tracker-export.txt", *changes))["Harper"] == 0.45


def test_the_posts_give_the_level_also_when_the_big_blind_is_short():
    assert last_hand("gg-level-ahead.txt").state.big_blind == 250
    hand = last_hand(
        "gg-level-ahead.txt",
        *("6,200", "230", "big blind 250", "big blind 200 and is all-in"),
        *("(250) returned", "(300) returned", "715", "615"),
    )
    assert (hand.state.big_blind, profits_by_name(hand)["cc03"]) == (250, -230)


def test_a_seat_that_is_all_in_from_its_ante_can_be_folded():
    hand = last_hand(
        "gg-level-ahead.txt",
        *("9,000", "30", "aa01: raises 250 to 500", "aa01: folds", "cc03: folds\n", ""),
        *("(250) returned to aa01", "(125) returned to cc03", "aa01 coll", "cc03 coll"),
        *("715", "340"),
    )
    assert profits_by_name(hand) == {"aa01": -30, "Hero": -155, "cc03": 185}


def test_the_fold_of_an_all_in_seat_can_be_rebuilt():
    state = last_hand("allin-then-folds.txt").state
    before = eval(spot_lines(state)[-1], {"spot": spot})
    assert_valid_game_state(before)
    assert before.to_act == 2
    assert not state.went_to_showdown


@pytest.mark.parametrize(
    ("line", "profit"),
    [
        ("Hero: pay premium of all-in insurance ($0.1)", 0.8),
        ("Hero: Pays Cashout Risk ($0.01)\nHero: Pays Cashout Risk ($0.01)", 0.88),
    ],
)
def test_insurance_changes_the_profit_and_not_the_win(line, profit):
    hand = last_hand("gg-tax-not-taken.txt", "*** SHOWDOWN", f"{line}\n*** SHOWDOWN")
    assert (hand.winnings[2], hand.profits[2]) == (1.9, profit)


def test_the_replayer_shows_a_small_cash_out_apart_from_the_win(tmp_path):
    paid = "Hero: Pays Cashout Risk ($0.02)\n*** SHOWDOWN"
    text = sample("gg-tax-not-taken.txt", "*** SHOWDOWN", paid)
    run_arena("hands", "stats", "-", "--html", tmp_path / "report.html", input=text)
    page = (tmp_path / "report.html").read_text()
    assert "wins $1.90" in page and "Cash-out: $0.02" in page
    assert "Rake and fees: $0.15" in page


@pytest.mark.parametrize(
    ("line", "profit"),
    [
        ("r20000c///:AsKs|AhKh/2s7s9s/4d/Jc:0|0", 0),
        ("r300c/r20000c//:KcKd|QhQs/2c7d9h/Qc/Js:16646.464646|-16646.464646", 16646.464646),
    ],
)
def test_an_all_in_on_any_street_may_be_averaged(line, profit):
    assert only_hand(f"STATE:1:{line}:Birch|Alder").profits == (profit, -profit)


def test_the_luck_of_an_averaged_all_in_is_taken_out_once():
    def adjusted(river):
        log = sample("acpc-allin-average.log", "/Jc:", f"/{river}:")
        birch = arena_json("hands", "stats", "-", input=log)["agents"][0]
        assert birch["profit"] == pytest.approx(18281.82, abs=0.01)
        return birch["adjusted_bb_per_hand"]

    assert adjusted("Qc") == pytest.approx(adjusted("Jc"), abs=1)


def test_a_profit_that_is_not_the_mean_is_invalid():
    assert "rules award" in last_hand("acpc-allin-average.log", "18181.8", "18171.8").problem.cause


@pytest.mark.parametrize("min_bet", [1, 2, 4])
def test_the_big_blind_of_phh_is_not_its_min_bet(min_bet):
    assert last_hand("phh-min-bet.phh", "min_bet=4", f"min_bet={min_bet}").state.big_blind == 2


@pytest.mark.parametrize("actions", range(10))
def test_a_phh_hand_may_stop_anywhere(actions):
    lines = sample("phh-winnings-all-zero.phh").splitlines()
    listed = json.loads(lines[5].removeprefix("actions = ").replace("'", '"'))
    lines[5] = f"actions = {listed[:actions]}"
    assert outcomes("\n".join(lines))[0].reason == "an unfinished hand"


def test_phh_stacks_from_before_the_pot_is_paid_are_unfinished():
    hand = last_hand("phh-min-bet.phh", "min_bet", "finishing_stacks=[99,98,98]\nmin_bet")
    assert hand.reason == "an unfinished hand"


def test_hands_without_a_result_are_counted():
    done = run_arena("hands", "stats", MISREAD / "phh-winnings-all-zero.phh", "--json")
    assert json.loads(done.stdout)["without_result"] == 1
    assert "No result is recorded in 1 hand" in done.stderr
    assert last_hand("phh-dead-post.phh").has_result


def test_each_pot_keeps_its_whole_chip_awards():
    def awards(text):
        return sorted(line for line in text.splitlines() if " collected " in line)

    text = sample("odd-chip-in-side-pots.txt")
    assert awards(encode(only_hand(text), "pokerstars").decode()) == awards(text)
    pots = json.loads(encode(only_hand(text), "ohh"))["ohh"]["pots"]
    wins = [[win["win_amount"] for win in pot["player_wins"]] for pot in pots]
    assert wins == [[470, 469], [1136, 1136]]


def test_finishing_places_are_kept():
    won = "place and received $1.50.\nAvery wins the tournament and receives $3 - congratulations!"
    hand = last_hand("allin-then-folds.txt", "3rd place", f"3rd {won}")
    assert hand.info.tournament.finishes == (Finish(2, 3, 1.5), Finish(0, 1, 3))
    assert f"Casey finished the tournament in 3rd {won}" in encode(hand, "pokerstars").decode()
