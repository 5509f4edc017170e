import json
import math
from pathlib import Path

import pytest
from support import play, table

from arena import AllIn, Bet, Call, Correction, Deal, Fold, GameState, Kind, Round
from arena.agents import ReplayAgent

CASES = [*map(json.loads, (Path(__file__).parent / "rules-cases.jsonl").read_text().splitlines())]
TABLE_KEYS = ("stacks", "small_blind", "big_blind", "ante", "dealer", "max_raises", "chip")


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_rule_case(case):
    agents = [
        ReplayAgent([action for seat, action in case["actions"] if seat == own])
        for own in range(len(case["stacks"]))
    ]
    start = GameState(**{key: case[key] for key in TABLE_KEYS})
    final = play(start, agents, deal=Deal(case["hands"], case["board"]), strict=True)
    assert [move.seat for move in final.actions] == [seat for seat, _ in case["actions"]]
    assert list(final.stacks) == case["finish"]
    assert final.round is Round.COMPLETE


def after(stacks, *actions, **options):
    state = table(stacks, **options).advance()
    while state.cards_due:
        state = state.deal(None)
    for action in actions:
        state = state.apply(action)
    return state


@pytest.mark.parametrize(
    ("stacks", "actions", "kind", "total", "correction"),
    [
        ([50, 50], [Call(), Fold()], Kind.CHECK, 2, Correction.FREE_FOLD),
        ([50, 50], [Bet(-0.001)], Kind.FOLD, 1, Correction.NOT_AN_AMOUNT),
        ([50, 50], [Bet(math.nan)], Kind.FOLD, 1, Correction.NOT_AN_AMOUNT),
        ([50, 50], [Bet("10")], Kind.FOLD, 1, Correction.NOT_AN_AMOUNT),
        ([50, 50], [Bet(math.inf)], Kind.RAISE, 50, Correction.ABOVE_STACK),
        ([50, 50], [Bet(10**400)], Kind.RAISE, 50, Correction.ABOVE_STACK),
        ([50, 50], [Bet(50.004)], Kind.RAISE, 50, None),
        ([20, 50], [AllIn(), Bet(45)], Kind.CALL, 20, None),
        ([50, 50], [Bet(4), Bet(6), Bet(8), AllIn()], Kind.CALL, 8, Correction.PAST_CAP),
        (
            [50, 7, 50],
            [Bet(6), AllIn(), Call(), Bet(20)],
            Kind.CALL,
            7,
            Correction.NOT_REOPENED,
        ),
        ([50, 50], [Bet(2)], Kind.CALL, 2, None),
        ([50, 50], [Bet(1.5)], Kind.FOLD, 1, Correction.BELOW_CALL),
        ([50, 50], [Call(), Bet(3)], Kind.FOLD, 2, Correction.BELOW_MIN_RAISE),
    ],
)
def test_what_becomes_of_an_action(stacks, actions, kind, total, correction):
    move = after(stacks, *actions).actions[-1]
    assert (move.kind, move.total, move.correction) == (kind, total, correction)
    assert type(move.tried) is type(actions[-1])


def test_no_cap_allows_any_number_of_raises():
    state = after([1000, 1000], *(Bet(2 * n) for n in range(2, 200)), max_raises=None)
    assert state.raises == 198
    assert state.can_raise
