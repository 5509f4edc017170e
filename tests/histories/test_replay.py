"""Single hands as other programs write them, right and wrong."""

import json
import pickle

import pytest

from arena.histories.ohh.parser import parse_hand
from arena.histories.parsed_hand import InvalidHand, UnsupportedHand
from arena.histories.replay import replay
from arena.stats.ledger_builder import LedgerBuilder

IDS = {"Ann": 7, "Bob": 3, "Cat": 5}  # the button, the small blind and the big blind
BOARD = {"Flop": ["2c", "7d", "9h"], "Turn": ["Jc"], "River": ["3s"]}
BLINDS = "Bob Post SB 1, Cat Post BB 2"
STEAL = f"{BLINDS}, Ann Raise 6, Bob Fold, Cat Fold"
ALL_IN = f"{BLINDS}, Ann Raise 100, Bob Call 19, Cat Call 48 / / /"
FLOP_BET = f"{BLINDS}, Ann Call 2, Bob Call 1, Cat Check / Bob Bet 4, Cat Fold, Ann Fold"


def action(number, text):
    name, *words = text.split()
    act = {"action_number": number, "player_id": IDS.get(name, 99)}
    if words[-1].startswith("["):
        act["cards"] = words.pop()[1:-1].split("+")
    if words[-1][0].isdigit():
        act["amount"] = float(words.pop())
    return act | {"action": " ".join(words)}


def hand(streets, *pots, stacks=(100, 20, 50), rake=0, **fields):
    """Streets are parted by "/" and actions by ","; a pot maps names to wins."""
    names = ["Preflop", "Flop", "Turn", "River", "Showdown"]
    return {
        "game_type": "Holdem",
        "bet_limit": {"bet_type": "NL"},
        "dealer_seat": 2,
        "small_blind_amount": 1,
        "big_blind_amount": 2,
        "players": [
            {"id": IDS[name], "seat": seat, "name": name, "starting_stack": stack}
            for name, seat, stack in zip(IDS, (2, 5, 10), stacks, strict=True)
        ][::-1],
        "rounds": [
            {
                "street": name,
                "cards": BOARD.get(name, ""),
                "actions": [
                    action(*each) for each in enumerate(text.split(",")) if each[1].strip()
                ],
            }
            for name, text in zip(names, streets.split("/"), strict=False)
        ],
        "pots": [
            {
                "amount": sum(wins.values()) + rake,
                "rake": rake,
                "player_wins": [{"player_id": IDS[who], "win_amount": wins[who]} for who in wins],
            }
            for wins in pots
        ],
    } | fields


def played(ohh, old="", new=""):
    assert old in json.dumps(ohh)
    return replay(parse_hand(json.dumps({"ohh": ohh}).replace(old, new).encode()))


def shown(**cards):
    return ALL_IN + "/" + ",".join(f"{name} Shows Cards [{cards[name]}]" for name in cards)


TIE = f"{BLINDS}, Ann Raise 50, Bob Fold, Cat Call 48 / / / /"
TIE += "Ann Shows Cards [As+Kd], Cat Shows Cards [Ad+Ks]"
VALID = {
    "uncalled bet in no pot": (hand(STEAL, {"Ann": 5}), (3, -1, -2)),
    "uncalled bet in the pot": (hand(STEAL, {"Ann": 9}), (3, -1, -2)),
    "uncalled bet as a pot of its own": (
        hand(shown(Cat="As+Ad"), {"Cat": 60}, {"Cat": 60}, {"Ann": 50}),
        (-50, -20, 70),
    ),
    "rake": (hand(STEAL, {"Ann": 4.75}, rake=0.25), (2.75, -1, -2)),
    "no cards shown": (hand(ALL_IN, {"Bob": 60}, {"Ann": 60}), (10, 40, -50)),
    "side pots merged": (hand(shown(Bob="As+Ad"), {"Bob": 60, "Cat": 60}), (-50, 40, 10)),
    "a tie with a hidden hand": (
        hand(shown(Bob="As+Ad"), {"Bob": 30, "Cat": 90}),
        (-50, 10, 40),
    ),
    "one card shown": (hand(shown(Ann="As"), {"Ann": 120}), (70, -20, -50)),
    "the best hand mucked": (
        hand(shown(Ann="4s+4d") + ", Cat Mucks Cards [As+Ad]", {"Ann": 120}),
        (70, -20, -50),
    ),
    "an odd chip to either": (hand(TIE, {"Ann": 51, "Cat": 50}), (1, -1, 0)),
    "a first bet called a raise": (hand(FLOP_BET.replace("Bet", "Raise"), {"Bob": 6}), (-2, 4, -2)),
    "a fold with nothing owed": (
        hand(f"{BLINDS}, Ann Fold, Bob Call 1, Cat Fold", {"Bob": 4}),
        (0, 2, -2),
    ),
    "a raise that nobody can answer": (
        hand(f"{BLINDS}, Ann Fold, Bob Raise 19, Cat Raise 48 / Cat Check / /", {"Bob": 40}),
        (0, 20, -20),
    ),
    "the whole of a short big blind": (
        hand(
            "Bob Post SB 1, Cat Post BB 1.5, Ann Fold, Bob Call 1 / / /",
            {"Cat": 3},
            stacks=(9, 9, 1.5),
        ),
        (0, -1.5, 1.5),
    ),
    "a button on an empty seat": (hand(STEAL, {"Ann": 5}, dealer_seat=4), (3, -1, -2)),
    "no blinds in the heading": (
        hand(STEAL, {"Ann": 5}, small_blind_amount=None, big_blind_amount=None),
        (3, -1, -2),
    ),
    "a player who is not dealt in": (hand(f"{BLINDS}, Bob Fold", {"Cat": 2}), (0, -1, 1)),
    "actions that move nothing": (
        hand(f"Ann Sits Down, {STEAL}, Bob Added Chips 9, Ann Payout 5", {"Ann": 5}),
        (3, -1, -2),
    ),
    "another letter case": (
        hand(STEAL.replace("Post SB", "post_sb"), {"Ann": 5}, game_type="HOLD'EM"),
        (3, -1, -2),
    ),
    "a straddle": (
        hand(f"{BLINDS}, Ann Straddle 4, Bob Fold, Cat Call 2, Ann Raise 8, Cat Fold", {"Ann": 9}),
        (5, -1, -4),
    ),
    "a big-blind ante that a short stack wins whole": (
        hand(
            f"Cat Post Ante 2, {BLINDS}, Ann Call 1, Bob Fold / / /",
            {"Ann": 5},
            stacks=(1, 20, 50),
            ante_amount=2,
        ),
        (4, -1, -3),
    ),
    "a posted blind, which is live, and a dead one": (
        hand(
            f"Ann Post Dead 1, Ann Post Extra Blind 2, {BLINDS}, Ann Check, Bob Fold, Cat Fold",
            {"Ann": 6},
        ),
        (3, -1, -2),
    ),
    "missed blinds under the names of the table's own": (
        hand(f"Ann Post BB 2, {BLINDS}, Ann Post SB 1, Ann Check, Bob Fold, Cat Fold", {"Ann": 6}),
        (3, -1, -2),
    ),
    "both missed blinds as one dead post": (
        hand(f"{BLINDS}, Ann Post Dead 3, Ann Check, Bob Fold, Cat Fold", {"Ann": 6}),
        (3, -1, -2),
    ),
    "a bomb pot": (
        hand("Ann Post Ante 5, Bob Post Ante 5, Cat Post Ante 5 / Bob Fold, Cat Fold", {"Ann": 15}),
        (10, -5, -5),
    ),
    "chips from the house": (hand(f"Ann Add to Pot 10, {STEAL}", {"Ann": 15}), (13, -1, -2)),
    "a cap": (
        hand(
            f"{BLINDS}, Ann Raise 40, Bob Fold, Cat Call 38 / / /",
            {"Cat": 81},
            bet_limit={"bet_type": "NL", "bet_cap": 40},
        ),
        (-40, -1, 41),
    ),
    "a bet under the minimum that covers the last opponent": (
        hand(
            f"{BLINDS}, Ann Call 2, Bob Fold, Cat Check / Cat Call 1, Ann Fold",
            {"Cat": 5},
            stacks=(3, 20, 50),
        ),
        (-2, -1, 3),
    ),
    "floating-point dust": (
        hand(
            f"{BLINDS}, Ann Raise 6.3333335, Bob Fold, Cat Call 4.333333, Ann Call 0.0000005"
            "/ Cat Bet 3, Ann Fold",
            {"Cat": 13.666667},
        ),
        (-6.3333335, -1, 7.3333335),
    ),
}


@pytest.mark.parametrize("case", VALID)
def test_a_valid_hand_gives_its_profits(case):
    ohh, profits = VALID[case]
    result = played(ohh)
    assert result.names == ["Ann", "Bob", "Cat"]
    assert result.profits == pytest.approx(profits)
    statistics = LedgerBuilder()
    statistics.add(result.state, result.names, result.withheld)
    for line in statistics.ledger().agents:
        assert line.profit == pytest.approx(profits[result.names.index(line.name)], abs=1e-5)


def test_a_hand_without_a_small_blind_keeps_its_order_and_positions():
    streets = "Bob Post BB 2, Cat Call 2, Ann Call 2, Bob Check / Bob Check, Cat Bet 2, Ann Fold"
    state = played(hand(f"{streets}, Bob Fold", {"Cat": 6})).state
    assert state.profits == (-2, -2, 4)
    assert [state.position(seat) for seat in range(3)] == ["BTN", "BB", "CO"]
    assert pickle.loads(pickle.dumps(state)) == state


@pytest.mark.parametrize("first", ["Bob", "Cat"])
def test_after_the_flop_a_newcomer_or_the_small_blind_may_be_first(first):
    flop = "Bob Bet 2, Cat Fold, Ann Fold" if first == "Bob" else "Cat Fold, Ann Fold"
    streets = f"Cat Post SB 1, Ann Post BB 2, Bob Call 2, Cat Call 1, Ann Check / {flop}"
    assert played(hand(streets, {"Bob": 6})).profits == (-2, 4, -2)


@pytest.mark.parametrize("seats", [(9, 1, 2), (8, 9, 1), (3, 9, 2)])
def test_the_blinds_decide_where_a_converter_put_a_dead_button_on_seat_1(seats):
    ohh = hand(FLOP_BET, {"Bob": 6}, dealer_seat=1)
    for player, seat in zip(ohh["players"][::-1], seats, strict=True):
        player["seat"] = seat
    result = played(ohh)
    assert dict(zip(result.names, result.profits, strict=True)) == {"Ann": -2, "Bob": 4, "Cat": -2}
    assert result.names[result.state.dealer] == "Ann"


@pytest.mark.parametrize("shown_down", [True, False])
def test_a_board_run_twice_halves_the_pot(shown_down):
    cards = "Ann Shows Cards [As+Ad], Cat Shows Cards [Ks+Kd]" if shown_down else ""
    streets = f"{BLINDS}, Ann Raise 50, Bob Fold, Cat Call 48 / / / / {cards}"
    ohh = hand(streets, {"Ann": 50.5, "Cat": 50.5})
    ohh["rounds"].append({"street": "River", "cards": ["Kh"], "actions": []})
    assert played(ohh).profits == (0.5, -1, 0.5)
    if shown_down:
        with pytest.raises(InvalidHand, match=r"Cat wins 50\.5, but the rules award 0"):
            played(ohh, "Kh", "Qh")


def test_a_cash_out_replaces_the_win():
    ohh = hand(shown(Ann="As+Ad"), {"Ann": 120})
    assert played(ohh, '"win_amount"', '"cashout_amount": 90, "win_amount"').profits[0] == 40
    assert (
        played(ohh, '"win_amount": 120', '"cashout_amount": 90, "win_amount": 0').profits[0] == 40
    )


def changed(streets, old, new, *pots):
    return hand(streets.replace(old, new), *(pots or [{"Ann": 5}]))


INVALID = {
    r"Preflop action 2 \(Ann: Raise 3\): raised less than the minimum.* 4": changed(
        STEAL, "6", "3"
    ),
    "more than the stack, which allows a total of 100": changed(STEAL, "6", "101"),
    r"\(Cat: Fold\): Bob is to act on the Preflop": changed(STEAL, "Bob Fold,", ""),
    "ends while Cat is to act": changed(STEAL, ", Cat Fold", ""),
    "already over": hand(f"{STEAL}, Ann Bet 5", {"Ann": 5}),
    r"\(Bob: Check\): the amount to call is 5": changed(STEAL, "Bob Fold", "Bob Check"),
    "not the total for the street": changed(FLOP_BET, "Call 1", "Call 2"),
    "Bob: Call 4.: the amount to call is 0": changed(FLOP_BET, "Bet", "Call"),
    "raised less than the minimum; a raise must reach a total of 8": changed(
        FLOP_BET, "Cat Fold", "Cat Raise 5"
    ),
    "a fold moves no chips": changed(STEAL, "Bob Fold", "Bob Fold 1"),
    "the amount due is 2": changed(STEAL, "BB 2", "BB 3"),
    "not due, with Bob on the button": hand(STEAL, {"Ann": 5}, dealer_seat=5),
    "forced bet comes after": changed(STEAL, "Bob Fold", "Bob Post Ante 1"),
    "no player has the player_id 99": changed(STEAL, "Bob Fold", "Dan Fold"),
    "Flop is dealt after the hand has ended": hand(STEAL + "/", {"Ann": 5}),
    "River is due": hand(ALL_IN[:-1], {"Ann": 120}),
    "card 2c is already in this hand": hand(shown(Ann="2c+As"), {"Ann": 120}),
    "'Zz' is not a card": hand(shown(Ann="Zz+As"), {"Ann": 120}),
    "Ann holds 3 cards": hand(shown(Ann="Ks+As+Qs"), {"Ann": 120}),
    "holds both": hand(shown(Ann="Ks+As") + ", Ann Shows Cards [Qs+As]", {"Ann": 120}),
    "the pots hold 6, but the bets come to 5": hand(STEAL, {"Ann": 6}),
    "Bob wins 5, but is out of the hand": hand(STEAL, {"Bob": 5}),
    "Bob wins 120, but the rules award 60": hand(shown(Bob="As+Ad"), {"Bob": 120}),
    "Cat wins 120, but the rules award 0": hand(shown(Ann="As+Ad", Cat="Ks+Kd"), {"Cat": 120}),
    "Ann wins 53, but the rules award 50.5": hand(TIE, {"Ann": 53, "Cat": 48}),
    "Bob takes part without any chips": hand(STEAL, {"Ann": 5}, stacks=(100, 0, 50)),
    "Post SB 1.: the amount due is 3": hand(STEAL, {"Ann": 5}, small_blind_amount=3),
    'unknown action "Rasie": did you mean "Raise"': changed(STEAL, "Raise", "Rasie"),
}


@pytest.mark.parametrize("cause", INVALID)
def test_an_invalid_hand_names_the_cause(cause):
    with pytest.raises(InvalidHand, match=cause):
        played(INVALID[cause])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"amount": 6.0', '"amount": 6.0, "is_allin": true', "marked all-in, but the stack is 100"),
        ('"amount": 6.0', '"amount": -6.0', r"rounds\[0\].actions\[2\].amount: .* not -6"),
        ('"amount": 6.0', '"amount": NaN', "not valid JSON"),
        ('"amount": 6.0', '"amount": 6,0', "not valid JSON"),
        ('"amount": 6.0', '"ammount": 6.0', 'unknown key "ammount": did you mean "amount"'),
        ('"players"', '"Playrs"', 'unknown key "Playrs": did you mean "players"'),
        ('"pots"', '"pot_s_list"', "ohh.pots is missing"),
        ('"Holdem"', '"Holdm"', 'did you mean "Holdem"'),
        ('"rake": 0', '"rake": 1', "pot 0 holds 5, but its wins and rake come to 6"),
        ('"seat": 5', '"seat": 2', "same seat"),
        ('"cards": ""', '"cards": ["As"]', "Preflop adds 0 card"),
        ('"amount": 2.0', '"amount": 2.0, "is_allin": true', "Post BB 2.*chips are left"),
        ('"action": "Fold"', '"action": "Mucks Cards", "amount": 1', "of Bob has an amount"),
        ('"dealer_seat": 2', '"dealer_seat": 99', "no seat 99"),
        ('"dealer_seat": 2,', "", "dealer_seat is missing"),
    ],
)
def test_a_bad_field_is_named(old, new, cause):
    with pytest.raises(InvalidHand, match=cause):
        played(hand(STEAL, {"Ann": 5}), old, new)


def test_hole_cards_may_be_on_the_player():
    result = played(
        hand(STEAL, {"Ann": 5}), '"name": "Bob"', '"name": "Bob", "cards": ["As", "Kd"]'
    )
    assert [len(cards) for cards in result.state.hands] == [0, 2, 0]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("Holdem", "Omaha", "Omaha"),
        ('"NL"', '"FL"', "fixed limit"),
        ("Post BB", "Post Ante", "no big blind"),
    ],
)
def test_a_hand_that_the_engine_cannot_play_gives_the_reason(old, new, reason):
    with pytest.raises(UnsupportedHand, match=reason):
        played(hand(ALL_IN, {"Ann": 120}), old, new)
