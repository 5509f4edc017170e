"""The kinds of test_misread_kinds.py, in other seats and combinations."""

import json

import pytest
from support import arena_json, run_arena
from support.hand_samples import SAMPLES, only_hand, outcomes, profits_by_name

from arena import GameState, assert_valid_game_state, read_hands, spot
from arena.game.spots import spot_lines
from arena.histories.convert import Conversion
from arena.histories.formats import WRITERS, encode
from arena.histories.pokerstars.times import date_of

CASH = "Hold'em No Limit (1/2)"
LEVEL = "Tournament #9, $4+$5+$1 USD Hold'em No Limit - Level V (50/100)"
FLOP = "*** FLOP *** [2c 7d 9h]"
LIMPED = f"A: posts small blind 1; B: posts big blind 2; A: calls 1; B: checks; {FLOP}"
WALK = "A: posts small blind 1; B: posts big blind 2; A: folds; B collected 2 from pot"


def text(lines, pot, stacks=(200, 200), game=CASH, time="2024/01/02 10:00:00 ET"):
    """The players are A, who has the button, B, C and so on."""
    seats = [
        f"Seat {n}: {'ABCDEFG'[n - 1]} ({chips} in chips)" for n, chips in enumerate(stacks, 1)
    ]
    first = f"PokerStars Hand #812345678901: {game} - {time}"
    heading = [first, "Table 'Elm' 9-max Seat #1 is the button", *seats]
    return "\n".join([*heading, *lines.split("; "), "*** SUMMARY ***", f"Total pot {pot}", ""])


def phh(actions, min_bet=10, blinds=(5, 10, 0), stacks=(500, 500, 500), **more):
    fields = {"variant": "NT", "ante_trimming_status": True, "antes": [0] * len(stacks)}
    fields |= {"blinds_or_straddles": blinds, "min_bet": min_bet, "starting_stacks": stacks}
    fields |= {"actions": actions.split(", "), **more}
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in fields.items())


def checked(data, formats=WRITERS):
    """The hand, which must survive being saved, rebuilt and converted."""
    hand = only_hand(data)
    assert GameState.from_bytes(hand.state.to_bytes()).profits == hand.state.profits
    for line in spot_lines(hand.state):
        assert_valid_game_state(eval(line, {"spot": spot}))
    for format in formats:
        assert Conversion(format)([hand])[1] == []
        assert only_hand(encode(hand, format)).state.big_blind == hand.state.big_blind
    return hand


@pytest.mark.parametrize(
    ("space", "encoding"), [("\xa0", "utf-8"), ("\xa0", "cp1252"), ("\u202f", "utf-16")]
)
@pytest.mark.parametrize("count", [2, 9, -1])
def test_no_break_spaces_are_spaces(space, encoding, count, tmp_path):
    path = tmp_path / "pasted.txt"
    path.write_text(text(WALK, 2).replace(" ", space, count), encoding=encoding)
    (hand,) = read_hands(path)
    assert (hand.number, hand.profits, hand.time.hour) == ("812345678901", (-1, 1), 15)


def test_a_no_break_space_in_a_name_is_kept():
    renamed = text(WALK, 2).replace("A:", "A\xa0a:").replace(": A ", ": A\xa0a ")
    assert only_hand(renamed).names[0] == "A\xa0a"


@pytest.mark.parametrize(
    "time",
    [
        *("2023/11/05 15:10:00 JST", "2023/11/04 11:10:00 PM PDT", "2023/11/05 14:10:00 UTC+8"),
        *("2023-11-05T11:40:00+05:30", "2023/11/05 12:10:00 AM GMT-6", "2023.11.05 6:10"),
        "2023/11/05 7:10:00 CET [2023/11/05 1:10:00 ET]",  # the second 1:10 of that night
    ],
)
def test_a_time_is_read_in_its_zone(time):
    hand = text(WALK, 2, time=time)
    assert only_hand(hand).info.date == date_of(hand.encode()) == "2023-11-05T06:10:00Z"


@pytest.mark.parametrize("total", ["pot:2", "pot : 2 | Rake 0 |", "pot 2. | Rake 0"])
def test_the_total_may_be_punctuated(total):
    assert only_hand(text(WALK, 2).replace("pot 2", total)).profits == (-1, 1)


def test_the_last_game_in_the_first_line_counts():
    def reason(game):
        return getattr(outcomes(text(WALK, 2, game=f"{game} (1/2)"))[0], "reason", None)

    assert reason("No Limit Hold'em & PLO Mix Hold'em  No  Limit") is None
    assert reason("Six Plus Hold'em No Limit") == "short deck"
    assert reason("Pineapple Hold'em No Limit") == "another game"


@pytest.mark.parametrize(
    ("stack", "between"), [(70, "A: calls 20"), (20, "Uncalled bet (30) returned to A")]
)
def test_an_all_in_big_blind_is_folded_heads_up(stack, between):
    blinds = f"A: posts small blind 50; B: posts big blind {stack} and is all-in"
    lines = f"{blinds}; {between}; B: folds; A collected {2 * stack} from pot"
    assert checked(text(lines, 2 * stack, (900, stack), LEVEL)).profits == (stack, -stack)


def test_the_posts_give_the_level_when_the_big_blind_covers_its_opponent():
    lines = (
        "A: posts small blind 30 and is all-in; B: posts big blind 80; A: folds; "
        "Uncalled bet (50) returned to B; B collected 60 from pot"
    )
    assert checked(text(lines, 60, (30, 900), LEVEL)).state.big_blind == 80


def test_a_bet_and_muck_that_is_raised_folds():
    lines = "B: Bet & Muck 5; A: raises 10 to 15; B: Bet & Muck folds; A collected 14 from pot"
    assert checked(text(f"{LIMPED}; {lines}", 14)).profits == (7, -7)


def test_a_short_all_in_may_be_completed_to_the_minimum_bet():
    lines = (
        f"B: posts small blind 1; C: posts big blind 2; A: calls 2; B: calls 1; C: checks; {FLOP}; "
        "B: bets 1 and is all-in; C: calls 2; A: folds; *** TURN *** [Js]; *** RIVER *** [3d]; "
        "C collected 8 from pot"
    )
    assert checked(text(lines, 8, (200, 3, 200))).profits == (-2, -3, 5)


def test_many_missed_blinds_are_live_though_called_dead():
    lines = ["B: posts small blind 1", "C: posts big blind 2"]
    lines += [f"{name}: posts dead blind {amount}" for name in "DEFG" for amount in (1, 2)]
    lines += [f"{name}: checks" for name in "DEFG"]
    lines += ["A: raises 8 to 10", *(f"{name}: folds" for name in "BCDEFG")]
    hand = checked(text("; ".join([*lines, "A collected 17 from pot"]), 17, [200] * 7))
    assert hand.profits == (15, -1, -2, -3, -3, -3, -3)


def test_a_hand_with_an_empty_pot_has_a_report(tmp_path):
    lines = "B: posts big blind 2; C: folds; A: folds; Uncalled bet (2) returned to B"
    hands = text(lines, 0, [200] * 3)
    assert arena_json("hands", "stats", "-", "--html", tmp_path / "r.html", input=hands)["valid"]


@pytest.mark.parametrize("stacks", [(500, 500, 500), (8, 500, 500), (500, 8, 500)])
def test_a_larger_min_bet_is_not_the_big_blind(stacks):
    assert checked(phh("p3 f, p1 f", min_bet=20, stacks=stacks)).state.big_blind == 10


@pytest.mark.parametrize(
    ("actions", "profits"),
    [
        ("p3 cbr 13, p1 f, p2 f", (-5, -10, 15)),
        ("p3 cc, p1 f, p2 cc, d db 2c7d9h, p2 cc, p3 cbr 3, p2 cbr 6, p3 f", (-5, 18, -13)),
    ],
)
def test_a_smaller_min_bet_allows_smaller_bets_at_the_same_big_blind(actions, profits):
    hand = checked(phh(actions, min_bet=3), ["phh"])
    assert (hand.profits, hand.state.big_blind) == (profits, 10)


@pytest.mark.parametrize("bets", ["p2 cbr 2, p3 f", "p2 cbr 5, p3 cbr 9, p2 f"])
def test_a_smaller_min_bet_is_still_a_minimum(bets):
    (left_out,) = outcomes(phh(f"p3 cc, p1 f, p2 cc, d db 2c7d9h, {bets}", min_bet=3))
    assert "less than the minimum" in left_out.problem.cause


@pytest.mark.parametrize(("won", "profits"), [(30, (-5, 20, -15)), (25, (-5, 15, -10))])
def test_winnings_show_whether_a_post_was_dead(won, profits):
    actions = "p3 cc, p1 f, p2 cc, d db 2c7d9h, p2 cbr 10, p3 f"
    assert only_hand(phh(actions, blinds=(5, 10, -5), winnings=[0, won, 0])).profits == profits


def test_a_phh_hand_may_stop_in_its_showdown():
    actions = "p3 cbr 500, p1 cc, p2 f, d db 2c7d9hJs3d, p1 sm KsKd"
    assert outcomes(phh(actions))[0].reason == "an unfinished hand"
    assert outcomes(phh("p3 cc, p1 f, p2 cc, d db 2c, # end"))[0].reason == "an unfinished hand"
    assert profits_by_name(only_hand(phh(f"{actions}, p3 sm")))["p1"] == 510


@pytest.mark.slow
def test_an_averaged_all_in_is_no_cash_out(tmp_path):
    log = SAMPLES / "misread" / "acpc-allin-average.log"
    assert not arena_json("hands", "stats", log, "--html", tmp_path / "r.html")["without_result"]
    for shown in (
        run_arena("hands", "show", log, "-n", 0).stdout,
        (tmp_path / "r.html").read_text(),
    ):
        assert "Pot: 40,000, paid by equity" in shown and "wins 1,818.18" in shown
        assert "Cash-out:" not in shown and "cashes out" not in shown


def test_tournament_info_is_kept():
    written = json.loads(encode(only_hand(text(WALK, 2, game=LEVEL)), "ohh"))
    about = written["ohh"]["tournament_info"]
    assert [about[f"{key}_amount"] for key in ("buyin", "bounty_fee", "fee")] == [4, 5, 1]
    about |= {"name": "Sunday", "start_date_utc": "2024-01-02T12:00:00Z", "flags": ["Bounty"]}
    again = json.loads(encode(only_hand(json.dumps(written)), "ohh"))
    assert again["ohh"]["tournament_info"] == about


def test_a_folder_accounts_for_histories_under_any_name(tmp_path):
    for name in ("session", "session.bak"):
        (tmp_path / name).write_text(text(WALK, 2))
    (tmp_path / "notes.md").write_text("Poker on Friday")
    counts = arena_json("hands", "verify", tmp_path)
    assert (counts["valid"], counts["passed_over"]) == (1, [str(tmp_path / "session.bak")])
