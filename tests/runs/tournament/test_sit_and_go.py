import random
from itertools import pairwise

import anyio
import pytest
from support import play

from arena import (
    Agent,
    AllIn,
    Call,
    Deal,
    InputError,
    Kind,
    Level,
    Tournament,
    assert_valid_game_state,
    spot,
    spot_line,
)
from arena.agents import AllInAgent, CallingAgent, FoldingAgent, RandomAgent, ReplayAgent
from arena.historians import MemoryHistorian
from arena.runs.tournament.rules import TournamentRules
from arena.runs.tournament.table import TournamentTable


def played(agents, **options):
    return anyio.run(Tournament(agents, strict=True, **{"seed": 1} | options).run)


def poster(hand, kind):
    return next((move.seat for move in hand.moves if move.kind is kind), None)


class Scripted:
    """A table whose hands go as the test says: the listed seats shove, and the first wins."""

    def __init__(self, players, payouts=None):
        rules = TournamentRules.checked(players, 1000, payouts, [Level(1, 2, hands=99)])
        self.table, self.players = TournamentTable(rules, 1), players

    def hand(self, *shovers):
        start = next(self.table)[0]
        agents = [ReplayAgent(["all_in"] * (seat in shovers)) for seat in range(self.players)]
        hands = dict(zip(shovers, ["AsAd", "KsKd", "QsQd", "JsJd"], strict=False))
        final = play(start, agents, deal=Deal(hands, "3c8d9h2c4s"))
        self.table.record(final)
        return final.dealer, poster(final, Kind.SMALL_BLIND), poster(final, Kind.BIG_BLIND)


def test_when_the_big_blind_busts_the_small_blind_and_then_the_button_are_dead():
    table = Scripted(5)
    assert table.hand(4, 2) == (0, 1, 2)
    assert [table.hand() for _ in range(3)] == [(1, None, 3), (1, 3, 4), (3, 4, 0)]


def test_when_the_small_blind_busts_the_button_stays():
    table = Scripted(5)
    assert [table.hand(4, 1), table.hand(), table.hand()] == [(0, 1, 2), (0, 2, 3), (2, 3, 4)]


@pytest.mark.parametrize(
    ("shovers", "blinds"), [((1, 0), (2, 2, 1)), ((0, 1), (2, 2, 0)), ((1, 2), (1, 1, 0))]
)
def test_going_heads_up_nobody_pays_the_big_blind_twice(shovers, blinds):
    table = Scripted(3)
    assert [table.hand(*shovers), table.hand()] == [(0, 1, 2), blinds]


def test_those_who_bust_together_finish_by_their_stacks_and_equal_ones_share():
    table = Scripted(4, "50,30,15,5")
    table.hand()  # seat 1 gives its small blind to seat 2
    table.hand(2, 0, 1, 3)
    assert table.table.places == (3, 4, 1, 2)
    assert table.table.prizes == (22.5, 5, 50, 22.5)


@pytest.mark.parametrize("seed", range(15))
def test_every_hand_keeps_the_rules_and_the_chips(seed):
    rng = random.Random(seed)
    kinds = [AllInAgent, CallingAgent, FoldingAgent, RandomAgent, RandomAgent, RandomAgent]
    agents = [rng.choice(kinds)() for _ in range(2 + seed)]
    blinds = rng.choice([None, [Level(50, 100, big_blind_ante=100)]])
    result = played(agents, seed=seed, blinds=blinds, hands_per_level=3, payouts=[7, 3])
    for hand in result.hands:
        assert_valid_game_state(hand)
        assert sum(hand.stacks) == 1500 * len(agents)
    for hand, following in pairwise(result.hands):
        assert following.starting_stacks == hand.stacks
        before, now = (
            next(seat for seat in each.dealt_in if each.position(seat) == "BB")
            for each in (hand, following)
        )
        assert now == min(following.dealt_in, key=lambda seat: (seat - before - 1) % len(agents))
    assert sorted(result.places) == list(range(1, len(agents) + 1))
    assert result.hands[-1].stacks[result.places.index(1)] == 1500 * len(agents)
    assert sum(result.prizes) == pytest.approx(10)


@pytest.mark.parametrize("players", [2, 3, 16])
@pytest.mark.parametrize("blinds", [None, [{"small_blind": 1, "big_blind": 1}]])
def test_it_ends_among_bots_that_only_fold(players, blinds):
    assert len(played([FoldingAgent() for _ in range(players)], blinds=blinds).hands) < 300


def test_levels_start_with_a_hand_and_then_double():
    levels = [Level(1, 2, hands=2), {"small_blind": 2, "big_blind": 4, "big_blind_ante": 4}]
    hands = played([FoldingAgent(), FoldingAgent()], blinds=levels, hands_per_level=3).hands[:6]
    assert [(hand.big_blind, hand.rules.big_blind_ante) for hand in hands] == (
        [(2, 0)] * 2 + [(4, 4)] * 3 + [(8, 8)]
    )
    assert [hand.tournament[1:] for hand in hands[1:3]] == [(1, 2, 1), (2, 3, 3)]


def test_an_agent_reads_the_payouts_the_level_and_who_is_left():
    seen = []

    class Bubble(Agent):
        async def act(self, hand_id, state):
            seen.append(state)
            return AllIn() if len(state.dealt_in) <= len(state.tournament.payouts) else Call()

    played([Bubble(name) for name in "ABCD"], payouts="70,30", hide_cards=True)
    assert {state.tournament.payouts for state in seen} == {(70, 30)}
    assert len(seen[-1].dealt_in) < 4 and seen[-1].tournament.level > 1
    again = eval(spot_line(seen[-1]), {"spot": spot})
    assert (again, again.names, again.tournament) == (seen[-1], tuple("ABCD"), seen[-1].tournament)


def test_a_seed_repeats_it_and_historians_and_errors_follow_it():
    memory, agents = MemoryHistorian(), [RandomAgent(), RandomAgent(), Agent()]
    tournament = Tournament(agents, seed=5, historians=[memory])
    result = anyio.run(tournament.run)
    assert {record.hand_id for record in memory.records} == set(range(1, len(result.hands) + 1))
    assert {seat for _, seat, _ in tournament.errors} == {2}
    assert result == anyio.run(tournament.run) != anyio.run(Tournament(agents, seed=6).run)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"payouts": "50,30,15,5"}, "4 prizes, but there are 3 players"),
        ({"payouts": "20,30"}, "first place first"),
        ({"payouts": "1,000,500"}, "not thousands"),
        ({"payouts": "half"}, "no amount"),
        ({"payouts": []}, "at least one"),
        ({"payouts": [float("nan")]}, "amounts from 0"),
        ({"payouts": 100}, "a list of prizes"),
        ({"stack": 0}, "stack must be a whole number from 1"),
        ({"blinds": []}, "at least one level"),
        ({"blinds": {"small_blind": 1}}, "a list of levels"),
        ({"blinds": [Level(1, 2), Level(0, 2)]}, "level 2: small_blind must be"),
        ({"blinds": [Level(5, 2)]}, "big_blind must be a whole number from 5"),
        ({"blinds": [Level(1.5, 3)]}, "whole number"),
        ({"blinds": [Level("1", 2)]}, "without quotes"),
        ({"blinds": [{"small_blind": 1}]}, '"big_blind" is missing'),
        ({"blinds": [{"small_blind": 1, "bigblind": 2}]}, 'did you mean "big_blind"'),
    ],
)
def test_bad_input_is_refused_with_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        Tournament([CallingAgent()] * 3, **options)
