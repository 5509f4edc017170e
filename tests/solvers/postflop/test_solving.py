import json
from pathlib import Path

import numpy as np
import pytest
from support import table

from arena import AllIn, Bet, Call, Fold, InputError, equity, evaluate, parse_cards
from arena.cards.card import DECK, format_cards
from arena.cards.ranges import COMBOS, parse_range, parse_weights
from arena.solvers.postflop import solve_spot
from arena.solvers.postflop.spot import street_start

# Values computed with b-inary/postflop-solver. benchmarks/postflop.py checks the slow spots too.
LINES = Path(__file__).with_name("spots.jsonl").read_text().splitlines()
SPOTS = {spot["id"]: spot for spot in map(json.loads, LINES)}
POLARISED = {"board": "Ks8d5c3h2d", "oop": "AA,JTs", "ip": "QQ", "pot": 100}
TURN = {"board": "Ah7h2h9h", "oop": "AA,KQs:0.5,76s", "ip": "99,AKs,QJs", "pot": 10, "stack": 25}


@pytest.mark.parametrize("name", ["river-deep", "river-paired", "river-weights", "turn-draws"])
def test_another_solver_gives_the_same_value_and_equity(name):
    spot = SPOTS[name]
    target = 0.02 if "river" in name else 0.5
    given = {key: spot[key] for key in ("board", "oop", "ip", "pot", "stack", "bets")}
    solved = solve_spot(**given, max_raises=None, target=target, workers=1)
    assert solved.exploitability_percent <= target
    assert solved.oop_equity == pytest.approx(spot["oop_equity"], abs=1e-5)
    margin = (solved.exploitability_percent + 0.1) / 100 * spot["pot"]
    assert solved.oop_value == pytest.approx(spot["oop_value"], abs=margin)


@pytest.mark.parametrize("bet", [50, 100, 150])
def test_a_polarised_river_has_the_textbook_frequencies(bet):
    solved = solve_spot(**POLARISED, stack=bet, bets="allin", target=0.005)
    assert solved.actions == ["check", "all-in"]
    bluffs = sum(chances[1] for hand, chances in solved.strategy.items() if hand[0] == "J")
    assert solved.strategy["AsAh"][1] == pytest.approx(1, abs=0.005)
    assert bluffs / (6 + bluffs) == pytest.approx(bet / (100 + 2 * bet), abs=0.005)
    facing = solved.node("all-in")
    assert facing.frequencies[1] == pytest.approx(100 / (100 + bet), abs=0.005)
    assert facing.hand("QsQh").action_values == pytest.approx({"fold": 0, "call": 0}, abs=0.5)


class Judge:
    """Best responses by matrices, with payoffs from the engine and no merging of suits."""

    def __init__(self, solved, spot):
        self.solved, self.pot, self.stack = solved, spot["pot"], spot["stack"]
        self.root = street_start(spot["board"], self.pot, self.stack, 3)
        self.combos = [
            [at for at in parse_range(spot[who]) if not set(COMBOS[at]) & set(self.root.board)]
            for who in ("oop", "ip")
        ]
        self.hands = [[COMBOS[at] for at in combos] for combos in self.combos]
        oop, ip = (
            np.take(parse_weights(spot[who]), self.combos[who == "ip"]) for who in ("oop", "ip")
        )
        apart = [[not set(one) & set(other) for other in self.hands[1]] for one in self.hands[0]]
        self.deals = np.outer(oop, ip) * apart
        self.deals /= self.deals.sum()

    def oop_value(self, responder=None):
        return self.walk(self.root, "", self.deals, responder).sum()

    def walk(self, state, line, deals, responder):
        """What oop takes in each pair of hands, times the chance of getting here with them."""
        oop_seat = self.root.to_act
        paid = state.paid[oop_seat] - self.pot / 2
        if state.is_complete:
            return deals * (state.stacks[oop_seat] - self.stack)
        if state.cards_due:
            total, cards = 0, [card for card in DECK if card not in state.board]
            for card in cards:
                free = np.outer(*([card not in hand for hand in hands] for hands in self.hands))
                left = deals * free / (len(cards) - 4)
                total += self.walk(state.deal([card]), f"{line} {card}", left, responder)
            return total
        if state.to_act is None:
            oop, ip = ([self.rank(hand, state.board) for hand in hands] for hands in self.hands)
            return deals * (state.pot * (1 + np.sign(np.subtract.outer(oop, ip))) / 2 - paid)
        node, player = self.solved.node(line), int(state.to_act != oop_seat)
        children = []
        for name, chances in zip(
            node.actions, node.probabilities[self.combos[player]].T, strict=True
        ):
            action = {"fold": Fold(), "check": Call(), "call": Call(), "all-in": AllIn()}.get(name)
            after = state.apply(action or Bet(float(name.split()[1])))
            assert not after.actions[-1].correction
            share = 1 if player == responder else np.expand_dims(chances, 1 - player)
            children.append(self.walk(after, f"{line} {name}", deals * share, responder))
        if player != responder:
            return sum(children)
        totals = np.sum(children, axis=2 - player) * (-1 if player else 1)
        return np.choose(np.expand_dims(totals.argmax(axis=0), 1 - player), children)

    @staticmethod
    def rank(hand, board):
        return 0 if set(hand) & set(board) else evaluate(hand + board)


@pytest.mark.parametrize(
    ("spot", "bets"),
    [
        (TURN, "50% river=allin"),  # three suits are interchangeable
        (TURN | {"oop": "AA,KsQs:0.5,76s"}, "allin"),  # the range tells one of them apart
        (TURN | {"board": "Ah7h2c9d9s", "stack": 80}, "33%,100%,2.5x"),
    ],
)
def test_separate_code_finds_the_same_value_and_exploitability(spot, bets):
    solved = solve_spot(**spot, bets=bets, iterations=15, workers=1)
    judge = Judge(solved, spot)
    assert solved.oop_value == pytest.approx(judge.oop_value(), abs=1e-4)
    percent = 100 * (judge.oop_value(0) - judge.oop_value(1)) / 2 / spot["pot"]
    assert solved.exploitability_percent == pytest.approx(percent, abs=1e-3)
    assert percent > 0.1


def test_merged_suits_change_nothing_on_a_flop():
    spot = {"board": "Qh8h3h", "ip": "88,KJs", "pot": 10, "stack": 8, "bets": "allin"}
    merged = solve_spot(**spot, oop="AA,T9s", iterations=4)
    apart = solve_spot(**spot, oop="AA,T9s,Ts9s:0.999999,Td9d:0.999998", iterations=4)
    assert merged._game.traversal.table_floats < apart._game.traversal.table_floats / 3
    assert merged.oop_equity == pytest.approx(equity(["AA,T9s", "88,KJs"], "Qh8h3h")[0], abs=1e-6)
    for line in ("", "check check Js", "check check Js check check 2d check"):
        one, other = merged.node(line), apart.node(line)
        assert one.values == pytest.approx(other.values, abs=0.01)
        assert one.probabilities == pytest.approx(other.probabilities, abs=0.01)


def test_threads_give_the_same_result_to_the_bit():
    one, three = (solve_spot(**TURN, bets="50%,3x", workers=count) for count in (1, 3))
    assert (one.iterations, one.oop_value) == (three.iterations, three.oop_value)
    assert np.array_equal(one._game.traversal.average, three._game.traversal.average)


def test_a_later_decision_adds_up():
    solved = solve_spot(**TURN, bets="50%,3x")
    node = solved.node("check, Bet 5 CALL 3s")
    assert (node.after, node.player, node.pot) == ("check bet 5 call 3s", "oop", 20)
    assert solved.node("check 50% call 3s").strategy == node.strategy
    ranges = [
        ",".join(f"{format_cards(COMBOS[at])}:{each[at]:.9f}" for at in np.flatnonzero(each))
        for each in node.weights
    ]
    assert node.equities["oop"] == pytest.approx(equity(ranges, node.board)[0], abs=1e-5)
    # Calling an all-in is worth the hand's share of the final pot, less the call.
    play = solved.node("check 5 call 3s allin").hand("9s9d")
    assert play.action_values == pytest.approx({"fold": 0, "call": 60 * play.equity - 20}, abs=1e-3)


def test_sizes_go_by_street_and_player():
    solved = solve_spot(**TURN, bets="50% river=100%", ip_bets="turn=25%,2x", iterations=1)
    assert solved.actions == ["check", "bet 5", "all-in"]
    assert solved.node("check").actions == ["check", "bet 2.5", "all-in"]
    assert solved.node("5").actions == ["fold", "call", "raise 10", "all-in"]
    assert solved.node("check 2.5").actions == ["fold", "call", "all-in"]
    assert solved.node("check check 3s check").actions == ["check", "bet 10", "all-in"]
    capped = solve_spot(**TURN, bets="50%,2x", max_raises=1, iterations=1)
    assert capped.node("5").actions == ["fold", "call"]


@pytest.mark.parametrize(("pot", "stack"), [(5.55, 97.25), (0.07, 0.2), (1 / 3, 1), (3e7, 1e8)])
def test_amounts_may_be_in_any_unit(pot, stack):
    solved = solve_spot(**POLARISED | {"pot": pot}, stack=stack, bets="50%", iterations=5)
    assert solved.root.pot == pytest.approx(pot, rel=1e-5)
    assert solved.node("50%").to_call == pytest.approx(pot / 2, rel=0.01)


def river(stacks, **rules):
    """Seat 0 has raised on the button, seat 1 has folded, and seat 2 is to act on the river."""
    state = table(stacks, **rules).advance().deal("AsAh").deal("9c9d").deal("QsQh")
    state = state.apply(Bet(6)).apply(Fold()).apply(Call())
    for cards in ("Ks8d5c", "3h"):
        state = state.deal(cards).apply(Call()).apply(Call())
    return state.deal("2d")


def test_a_state_in_the_middle_of_a_street_keeps_its_bet():
    state = river([200, 200, 200], big_blind_ante=2).apply(Bet(7.3))
    solved = solve_spot(state, oop="AA,JTs", ip="QQ", bets="3x", target=0.01)
    assert (solved.root.player, solved.root.pot, solved.root.to_call) == ("ip", 22.3, 7.3)
    assert solved.actions == ["fold", "call", "raise 21.9", "all-in"]
    assert solved.ip_value == pytest.approx(0.4 * 29.6 - 7.3, abs=0.01)


def test_ranges_may_be_those_at_the_start_of_the_street():
    state = river([200, 200, 200]).apply(Call()).apply(Bet(7.3))
    solved = solve_spot(state, oop="QQ", ip="AA,JTs", bets="100%", from_street_start=True)
    assert solved.node("check").actions == ["check", "bet 7.3", "bet 13", "all-in"]
    assert solved.node(solved.played).to_call == 7.3


@pytest.mark.parametrize("bet", [AllIn(), Bet(50)])
def test_only_the_shorter_stack_is_at_stake(bet):
    state = river([16, 200, 200]).apply(bet)
    solved = solve_spot(state, oop="AA,JTs", ip="QQ", target=0.01)
    assert (solved.root.pot, solved.root.to_call, solved.actions) == (23, 10, ["fold", "call"])
    assert solved.ip_value == pytest.approx(0.4 * 33 - 10, abs=0.01)
    whole = solve_spot(state, oop="AA,JTs", ip="QQ", from_street_start=True)
    assert whole.node(whole.played).to_call == 10


def test_an_interrupt_has_the_solution_so_far():
    def interrupt(done, percent):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stop:
        solve_spot(**TURN, bets="50%", target=1e-6, workers=2, progress=interrupt)
    partial = stop.value.partial
    again = solve_spot(**TURN, bets="50%", iterations=partial.iterations)
    assert partial.exploitability_percent == again.exploitability_percent


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"ip": "AhKh,7h7d"}, "the ip range 'AhKh,7h7d' has no hand left on the board Ah7h2h9h"),
        ({"oop": "KsKd", "ip": "KsQs"}, "shares a card"),
        ({"oop": "AXs"}, "oop: 'AXs' is not a hand"),
        ({"oop": [1, 2]}, "1,326 weights"),
        ({"board": "Ah7h"}, "3, 4 or 5 cards"),
        ({"pot": 0}, "the pot must be"),
        ({"stack": float("nan")}, "the stack must be"),
        ({"stack": None}, "give a GameState, or"),
        ({"target": 0}, "the target must be"),
        ({"state": table()}, "leave them out"),
    ],
)
def test_bad_spots_are_explained(change, cause):
    with pytest.raises(InputError, match=cause):
        solve_spot(**TURN | change)


def test_states_that_are_no_spot_are_refused():
    dealt = table().advance().deal(None).deal(None).deal(None)
    three_way = dealt.apply(Call()).apply(Call()).apply(Call()).deal(parse_cards("Ks8d5c"))
    raked = river([200] * 3, rake_percent=5)
    for state, cause in ((dealt, "on the flop"), (three_way, "3 are in the hand"), (raked, "rake")):
        with pytest.raises(InputError, match=cause):
            solve_spot(state, oop="AA", ip="QQ")
