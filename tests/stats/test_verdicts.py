"""A quick version of benchmarks/verdicts.py: intervals cover, and equal bots get no verdict."""

import runpy
from types import SimpleNamespace

import pytest
from support import FIVE_SIMPLE, ROOT

from arena import Agent, AllIn, Call, Fold, compare, duel, evaluate

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(ROOT / "benchmarks")
    bots = SimpleNamespace(**runpy.run_path(ROOT / "benchmarks" / "verdict_bots.py"))
SEEDS = range(20)


def twins(kind):
    return lambda seed: (kind(2 * seed), kind(2 * seed + 1))


def rare_loser(seed):
    return bots.RarelyLosesAll(seed), bots.TakesBigBets


def covers(interval, truth=0):
    return interval[0] <= truth <= interval[1]


@pytest.mark.parametrize("pair", [twins(bots.StyleForLife), twins(bots.Drifter), rare_loser])
def test_equal_bots_cover_zero_and_get_no_verdict(pair):
    options = {"min_stack_bb": 300, "workers": 0}
    if pair is not rare_loser:
        options["stretch"] = 10
    runs = [compare(pair(seed), num_games=150, seed=seed, **options) for seed in SEEDS]
    assert sum(covers(run.agents[0].ci95) and covers(run.agents[0].interval) for run in runs) >= 18
    duels = [duel(*pair(seed), max_hands=700, seed=seed, **options) for seed in SEEDS]
    assert all(each.hands >= each.min_hands for each in duels)
    assert sum(each.verdict != "undecided" for each in duels) <= 1


def test_line_ups_drawn_for_a_whole_stretch_count_once():
    field = *FIVE_SIMPLE, bots.StatefulCaller
    options = {"players": 2, "seatings": 6, "num_games": 120, "stretch": 20, "workers": 0}
    truth = compare(FIVE_SIMPLE, "@calling", players=2, num_games=300, seed=1, workers=0)
    runs = [compare(field, seed=seed, **options) for seed in SEEDS]
    assert sum(covers(run["AllIn"].interval, truth["AllIn"].rate) for run in runs) >= 18


def test_a_real_difference_between_learners_is_still_found():
    raiser, folder = (bots.StyleForLife(1, weights) for weights in ((0, 0, 1), (1, 0, 0)))
    assert duel(raiser, folder, stretch=50, seed=1, workers=0).verdict == "a"


def test_a_run_too_short_to_know_says_what_to_change():
    pair = twins(bots.StyleForLife)(1)
    short = compare(pair, num_games=100, seed=1, workers=0)
    assert short.agents[0].ci95 is None and short.agents[0].not_separated_from
    assert "have 2. Raise -n or lower --stretch." in " ".join(str(short).split())
    undecided = duel(*pair, max_hands=1000, seed=1, workers=0)
    assert (undecided.verdict, undecided.ci95) == ("undecided", None)
    assert "Raise --max-hands or lower --stretch." in " ".join(str(undecided).split())


def test_a_bot_that_remembers_the_deal_is_noticed_until_deals_are_fresh():
    class Remembers(Agent):
        """Holds the other seat's cards in a game's second hand, and knows how the first ended."""

        first = None

        async def act(self, hand_id, state):
            if hand_id % 2 == 0:
                Remembers.first = state.hole_cards, state.board
                return Call()
            theirs, board = Remembers.first
            if set(state.hole_cards) & {*theirs, *board}:
                return Call()
            ahead = evaluate([*state.hole_cards, *board]) > evaluate([*theirs, *board])
            return AllIn() if ahead else Fold() if state.to_call else Call()

    options = {"num_games": 300, "hide_cards": True, "seed": 1, "workers": 0}
    shared = compare(Remembers, "@calling", **options)
    assert shared["Remembers"].too_lucky and not shared["Calling"].too_lucky
    assert "Use --deals fresh." in " ".join(str(shared).split())
    fresh = compare(Remembers, "@calling", deals="fresh", **options)
    assert not any(line.too_lucky for line in fresh.agents)
