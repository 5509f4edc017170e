"""The messages that a player gets, against those of the installed PyPokerEngine."""

import pickle
import random

import pytest
from pypokerengine.api.emulator import Emulator
from pypokerengine.engine.card import Card
from pypokerengine.engine.dealer import Dealer
from pypokerengine.engine.deck import Deck
from pypokerengine.players import BasePokerPlayer
from pypokerengine.utils.game_state_utils import attach_hole_card_from_deck, restore_game_state
from support import play

from arena import Bet, Call, Correction, Deal, Fold, GameState, Kind
from arena.agents import CallingAgent, RandomAgent, ReplayAgent
from arena.agents.pypokerengine.agent import MAX_ROUND, PyPokerEngineAgent
from arena.agents.pypokerengine.messages import uuid_of


class Recorder(BasePokerPlayer):
    def __init__(self, choose):
        self.choose, self.messages = choose, []

    def receive_notification(self, message):
        self.messages.append(pickle.loads(pickle.dumps(message)))

    def respond_to_ask(self, message):
        self.messages.append(pickle.loads(pickle.dumps(message)))
        return self.choose(message)

    def of_type(self, kind):
        return [each for each in self.messages if each["message_type"] == f"{kind}_message"]


def any_legal(rng):
    def choose(message):
        _, call, bet = (each["amount"] for each in message["valid_actions"])
        if rng.random() < 0.3 and bet["min"] > 0:
            return "raise", rng.choice([bet["min"], min(2 * bet["min"], bet["max"]), bet["max"]])
        return ("fold", 0) if call > 10 and rng.random() < 0.4 else ("call", call)

    return choose


def dealt_by_pypokerengine(final, players):
    """Each player's messages there, given the same cards and the answers that it gave here."""
    stacks = [round(stack) for stack in final.starting_stacks]
    dealer = Dealer(5, stacks[0], round(final.ante))
    dealer.uuid_list = [uuid_of(seat) for seat in reversed(range(final.seats))]
    copies = [repeating(iter(each.said)) for each in players]
    for name, each in zip(final.names, copies, strict=True):
        dealer.register_player(name, each)
    for seated, stack in zip(dealer.table.seats.players, stacks, strict=True):
        seated.stack = stack
    cards = [card for hand in final.hands for card in hand] + list(final.board)
    ids = [Card.from_str(str(card)[::-1]).to_id() for card in cards]
    ids += sorted(set(range(1, 53)) - set(ids))
    dealer.table.deck = Deck(cheat=True, cheat_card_ids=ids)
    dealer.table.dealer_btn = final.dealer if final.seats > 2 else 1 - final.dealer
    dealer.start_game(1)
    return [each.messages for each in copies]


def repeating(answers):
    return Recorder(lambda _: next(answers))


def remembering(choose):
    def chosen(message):
        player.said.append(choose(message))
        return player.said[-1]

    player = Recorder(chosen)
    player.said = []
    return player


def without_known_differences(messages, final):
    """Each difference here is listed in the guide."""
    for message in messages:
        state = message.get("round_state", {})
        if rule := message.get("game_information", {}).get("rule"):
            del rule["max_round"], rule["initial_stack"]
        if "valid_actions" in message and state["street"] == "preflop":
            bounds = message["valid_actions"][2]["amount"]
            if message["valid_actions"][1]["amount"] == 10:
                del bounds["min"]  # the first raise: 15 there, 20 here
        if "winners" in message and not final.went_to_showdown:
            del state["community_card"][len(final.board) :]
        if final.seats == 2 and state:
            del state["dealer_btn"]
            if "winners" in message:
                del state["next_player"]
    return messages


def rules_agree(final, players):
    """Not for a raise that nobody can answer, and not heads-up on a flop."""
    if final.ante and not any(move.kind.is_raise for move in final.actions[: final.seats - 1]):
        return False  # with an ante, its big blind loses the option
    raises_said = sum(action == "raise" for each in players for action, _ in each.said)
    raises = [move for move in final.actions if move.kind.is_raise]
    return len(raises) == raises_said and not (final.seats == 2 and final.board)


def has_other_winners(ours, theirs):
    """Its evaluator misses kickers and the wheel, and it drops odd chips."""
    return ours[-1]["round_state"]["seats"] != theirs[-1]["round_state"]["seats"]


@pytest.mark.parametrize("seats", [2, 3, 6])
@pytest.mark.slow
def test_the_same_cards_and_actions_give_the_same_messages(seats):
    compared = settled_alike = side_pots = showdowns = 0
    for seed in range(80):
        rng = random.Random(seed)
        stacks = [rng.choice([120, 300, 600, 1000]) for _ in range(seats)]
        rules = {"small_blind": 5, "big_blind": 10, "max_raises": None, "chip": 1}
        start = GameState(stacks, dealer=seed % seats, ante=seed % 2 * 2, **rules)
        players = [remembering(any_legal(rng)) for _ in range(seats)]
        final = play(start, list(map(PyPokerEngineAgent, players)), seed=seed, strict=True)
        if not rules_agree(final, players):
            continue
        compared += 1
        for player, theirs in zip(players, dealt_by_pypokerengine(final, players), strict=True):
            ours = without_known_differences(player.messages, final)
            theirs = without_known_differences(theirs, final)
            assert ours[:-1] == theirs[:-1]
            if is_alike := not has_other_winners(ours, theirs):
                assert ours[-1] == theirs[-1]
            assert ours[-1]["hand_info"] == theirs[-1]["hand_info"]
        settled_alike += is_alike
        showdowns += final.went_to_showdown
        side_pots += len(final.pots) > 1
    assert compared >= 10
    assert settled_alike > 0.8 * compared
    assert seats == 2 or (showdowns >= 20 and side_pots >= 3)


class Model(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state):
        return "call", valid_actions[1]["amount"]


@pytest.mark.parametrize(
    ("seats", "rules"),
    [
        (2, {}),
        (6, {"ante": 1}),
        (4, {"straddle": 20, "big_blind_ante": 10}),
        (3, {"small_blind": 0.05, "big_blind": 0.1}),
    ],
)
def test_the_emulator_plays_on_from_every_decision_with_all_the_chips(seats, rules):
    rules = {"small_blind": 5, "big_blind": 10} | rules
    stacks = [rules["big_blind"] * (40 + 17.3 * seat) for seat in range(seats)]
    emulator = Emulator()
    emulator.set_game_rule(seats, MAX_ROUND, 5, 0)
    for seat in range(seats):
        emulator.register_player(uuid_of(seat), Model())

    def choose(message):
        state = restore_game_state(message["round_state"])
        offered = emulator.generate_possible_actions(state)
        assert offered[1] == message["valid_actions"][1]
        amounts = [offered[1]["amount"], *message["valid_actions"][2]["amount"].values()]
        assert {type(amount) for amount in amounts} == {int}
        for seat in range(seats):
            state = attach_hole_card_from_deck(state, uuid_of(seat))
        ended, _ = emulator.run_until_round_finish(state)
        chips = sum(each.stack for each in ended["table"].seats.players)
        assert chips == pytest.approx(sum(stacks) * 10 / rules["big_blind"], abs=2 * seats)
        return "call", offered[1]["amount"]

    player = Recorder(choose)
    agents = [PyPokerEngineAgent(player), *(RandomAgent() for _ in range(seats - 1))]
    for seed in range(25):
        final = play(
            GameState(stacks, dealer=seed % seats, **rules), agents, seed=seed, strict=True
        )
        assert not any(move.correction for move in final.actions if move.seat == 0)
    assert len(player.of_type("game_start")) == 1
    assert [each["round_count"] for each in player.of_type("round_result")] == list(range(1, 26))
    assert len(player.of_type("ask")) > 25


def first_move(answer, others=(), stack=1000, max_raises=3):
    """What becomes of the button's answer, after the big blind's own raises if there are any."""
    answers = iter([*(("raise", total) for total in others[::2]), answer])
    player = Recorder(lambda message: next(answers, ("call", 10**9)))
    rival = ReplayAgent([*map(Bet, others[1::2]), *[Call()] * 5])
    start = GameState([stack, 1000], small_blind=5, big_blind=10, max_raises=max_raises)
    final = play(start, [PyPokerEngineAgent(player), rival], seed=1)
    return final.actions[len(others)], player.of_type("ask")[len(others) // 2]["valid_actions"]


@pytest.mark.parametrize(
    ("answer", "action", "correction"),
    [
        (("call", 10), Call(), None),
        (["raise", 33.3], Bet(33.3), None),
        (("raise", 1000), Bet(1000), None),
        (("fold", None), Fold(), None),
        (("raise", 15), Bet(20), None),  # legal there
        (("raise", 14), Fold(), Correction.BELOW_MIN_RAISE),
        (("raise", -1), Fold(), Correction.NOT_AN_AMOUNT),
        (("raise", float("nan")), Fold(), Correction.NOT_AN_AMOUNT),
        (("call", 0), Fold(), Correction.BELOW_CALL),
        (("call", 11), Fold(), Correction.ERROR),
        (("raise", 1001), Fold(), Correction.ERROR),
        (("check", 0), Fold(), Correction.ERROR),
        ("call", Fold(), Correction.ERROR),
    ],
)
def test_what_an_answer_becomes(answer, action, correction):
    move, _ = first_move(answer)
    assert (move.action, move.correction) == (action, correction)


def test_a_raise_past_the_cap_is_a_call_and_a_short_stack_can_go_all_in():
    move, offered = first_move(("raise", -1), others=(20, 40), max_raises=2)
    assert offered[2]["amount"] == {"min": -1, "max": -1}
    assert (move.kind, move.correction) == (Kind.CALL, Correction.PAST_CAP)
    move, offered = first_move(("raise", 50), others=(20, 40), stack=50)
    assert offered[2]["amount"] == {"min": -1, "max": -1}
    assert (move.kind, move.all_in, move.correction) == (Kind.RAISE, True, None)


def test_our_rules_name_the_winner_of_a_wheel():
    player = Recorder(lambda message: ("call", message["valid_actions"][1]["amount"]))
    deal = Deal(["As2d", "KsKd"], "3c4h5s9dJc")
    start = GameState([100, 100], small_blind=5, big_blind=10)
    play(start, [PyPokerEngineAgent(player), CallingAgent()], deal=deal, strict=True)
    (result,) = player.of_type("round_result")
    assert [(each["uuid"], each["stack"]) for each in result["winners"]] == [(player.uuid, 110)]
