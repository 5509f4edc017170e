"""The luck adjustment: unbiased for any agent, and worth its cost."""

import pickle
import random

import anyio
import numpy as np
import pytest
from support import CONFIGS, FIVE_SIMPLE, table

from arena import Agent, AllIn, Bet, Call, Deal, Fold, HoldemSimulation, compare, equity, evaluate
from arena.agents import AllInAgent, CallingAgent, RandomAgent
from arena.cards.card import DECK
from arena.stats.tally import PER_BIG_BLIND, Tally


class Peeker(Agent):
    """Reads every hand, so its bets follow the true equities as closely as any bets can."""

    sees_all_cards = True

    async def act(self, hand_id, state):
        def worth(seat):
            cards = state.hands[seat] + state.board
            return evaluate(cards) if state.board else sum(card.rank for card in cards)

        if max(state.in_hand, key=worth) != state.to_act:
            return Fold() if state.to_call > state.pot / 4 else Call()
        return Bet(state.current_bet + state.pot) if len(state.board) < 4 else AllIn()


def results(state, agents, hands, deal=None):
    """`[hand, seat, (real, adjusted)]` in big blinds."""
    tally = Tally(len(agents), hands, True)

    async def main():
        for seed in range(hands):
            final = await HoldemSimulation(state, agents, seed=seed, deal=deal, strict=True).run()
            tally.add(final, tuple(range(len(agents))), seed, seed)

    anyio.run(main)
    return tally.results[..., 1:] / PER_BIG_BLIND


def test_luck_has_mean_zero_and_sums_to_zero_even_for_a_bot_that_reads_all_cards():
    agents = [Peeker(), CallingAgent(), RandomAgent(), Peeker()]
    played = results(table([60, 25, 90, 40], ante=1), agents, 20_000)
    luck = played[..., 0] - played[..., 1]
    errors = luck.std(axis=0) / len(luck) ** 0.5
    assert np.all(abs(luck.mean(axis=0)) < 3.5 * errors)
    assert errors.max() < 0.05 * played[:, 0, 0].mean()  # small enough to show a bias
    assert abs(luck.sum(axis=1)).max() < 1e-5


def test_luck_has_mean_zero_with_rake_and_the_other_options():
    agents = [Peeker(), CallingAgent(), RandomAgent(), Peeker()]
    start = table([60, 5, 90, 40], big_blind_ante=4, straddle=4, rake_percent=20, rake_cap=15)
    played = results(start, agents, 12_000)
    luck = played[..., 0] - played[..., 1]
    errors = luck.std(axis=0) / len(luck) ** 0.5
    assert np.all(abs(luck.mean(axis=0)) < 3.5 * errors)
    rake = -played[..., 0].sum(axis=1)
    assert errors.max() < 0.05 * rake.mean()  # small enough to show rake that was taken for luck
    assert -played[..., 1].sum(axis=1) == pytest.approx(rake, abs=1e-5)


def test_two_boards_leave_the_same_adjusted_result_as_one():
    all_in = table([40, 40]).deal("KsKd").deal("AsAd").apply(AllIn()).apply(Call())
    tally = Tally(2, 2, True)
    for game, boards in enumerate([["3c8d9hJc4s"], ["3c8d9hJc4s", "Kh8c9dJd4h"]]):
        tally.add(all_in.run_out(boards), (0, 1), game, 1)
    real, adjusted = (tally.results[:, 0, column] / PER_BIG_BLIND for column in (1, 2))
    assert real.tolist() == [20, 0]
    assert adjusted[0] == pytest.approx(adjusted[1])


def equity_of_the_last_two(hands):
    dead, one, other = Deal(hands).hands
    deck, rng = sorted(set(DECK) - {*dead, *one, *other}), random.Random(1)
    boards = [tuple(rng.sample(deck, 5)) for _ in range(20_000)]
    lead = np.mean([np.sign(evaluate(one + board) - evaluate(other + board)) for board in boards])
    return (1 + lead) / 2, (1 - lead) / 2


def test_all_in_pots_are_settled_by_equity_side_pots_too():
    hands = ["AsAh", "KdKc", "8h7h"]
    played = results(table([20, 60, 60]), [AllInAgent()] * 3, 2000, Deal(hands))
    main, side = np.array(equity(hands)), np.array([0, *equity_of_the_last_two(hands)])
    for_the_deal = 1.5 * (main - 1 / 3)
    expected = 30 * main + 40 * side - [10, 30, 30] - for_the_deal
    assert played[..., 1].mean(axis=0) == pytest.approx(expected, abs=0.4)
    assert np.all(played[..., 1].std(axis=0) < played[..., 0].std(axis=0) / 5)


def test_cards_that_nobody_looked_at_leave_no_luck():
    result = compare(
        AllInAgent, CallingAgent, num_games=50, max_stack_bb=300, seed=1, workers=0, check=True
    )
    assert result.agents[0].adjusted_ci95 == (0, 0)


@pytest.mark.parametrize(
    "has_an_ace",
    [
        lambda state: max(state.hole_cards).rank == 14,
        lambda state: max(state.hands[state.to_act]).rank == 14,
        lambda state: "A" in repr(state).split("hands=[")[1].split(",")[state.to_act][:5],
        lambda state: max(pickle.loads(pickle.dumps(state)).hole_cards).rank == 14,
        lambda state: max(state.apply(Fold()).hands[state.to_act]).rank == 14,
        lambda state: max(state.seen_by(state.to_act).hole_cards).rank == 14,
    ],
)
def test_skill_is_kept_however_a_bot_gets_at_its_cards(has_an_ace):
    class Picky(Agent):
        async def act(self, hand_id, state):
            return AllIn() if has_an_ace(state) else Fold()

    picky = compare(Picky, AllInAgent, num_games=500, seed=1, workers=0, strict=True)["Picky"]
    assert picky.adjusted_ci95[0] > 1  # taken for blind, it would seem to lose its blinds


@pytest.mark.slow
def test_it_needs_a_quarter_of_the_hands_and_pot_control_wins():
    field = *FIVE_SIMPLE, CONFIGS / "pot_control.json"
    lines = compare(field, num_games=400, seed=1, workers=0).agents
    real = sum(np.ptp(line.ci95) ** 2 for line in lines)
    adjusted = sum(np.ptp(line.adjusted_ci95) ** 2 for line in lines)
    assert real > 4 * adjusted
    assert (lines[0].name, lines[0].not_separated_from) == ("PotControl", [])


def test_it_can_be_turned_off_and_never_changes_real_results():
    options = {"num_games": 10, "seed": 1, "workers": 0}
    plain, adjusted = (compare(FIVE_SIMPLE, adjust=on, **options) for on in (False, True))
    for line in plain.agents:
        assert line.adjusted_bb_per_hand is None
        assert line.ci95 == adjusted[line.name].ci95


@pytest.mark.slow
def test_intervals_cover_the_true_value():
    class Twin(RandomAgent):
        """Twins differ only in which draws they use, so each truly wins nothing."""

        async def act(self, hand_id, state):
            for _ in range(len(self.name)):
                self.rng.random()
            return await super().act(hand_id, state) if max(state.hole_cards).rank > 8 else Call()

    twins = [Twin(name=name) for name in ("A", "BBBB", "CCCCCCCC")]
    covered = [
        low <= 0 <= high
        for seed in range(100)
        for line in compare(twins, players=2, num_games=100, seed=seed, workers=0).agents
        for low, high in (line.ci95, line.adjusted_ci95)
    ]
    assert 0.92 <= np.mean(covered) <= 0.98
