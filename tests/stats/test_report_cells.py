"""What is collected for a report, against the states themselves and against the ledger."""

import pickle
import random
from collections import Counter

import numpy as np
import pytest
from support.report_samples import collected, recorded, scripted, wild_hands

from arena import AllIn, Bet, Call, Fold, equity
from arena.cards.ranges import CLASSES
from arena.game.records import CORRECTIONS
from arena.stats.cell_collector import EXTREME, FAULT, RIVAL, SPOT, START
from arena.stats.example_hands import unpack_example
from arena.stats.report_cells import ReportCells
from arena.stats.spots import SpotDescription, split_number

AGENTS = 7
DRY = "2c7d9hJs3s"


@pytest.fixture(scope="module")
def hands():
    return wild_hands(3000, AGENTS)


@pytest.fixture(scope="module")
def whole(hands):
    return collected(enumerate(hands), AGENTS)


def same(one, other):
    ours, theirs = one.to_arrays(), other.to_arrays()
    return all(np.array_equal(ours[name], theirs[name]) for name in ours)


def spots(state, seat, adjust=True):
    """The spots of one seat in one hand, and what each made."""
    cells = collected([(0, (state, tuple(range(state.seats))))], state.seats, adjust)
    found = {}
    for number, cell in cells.cells_of(seat, SPOT).items():
        habit, place = split_number(number, by_strength=True)
        found[SpotDescription.named(habit, [place], everywhere=False)] = cell.total
    return found


def test_neither_chunks_nor_order_nor_pickling_change_anything(hands, whole):
    shuffled = random.Random(1).sample(list(enumerate(hands)), len(hands))
    merged = ReportCells(AGENTS)
    for start, end in [(900, 3000), (0, 1), (1, 1), (1, 900)]:
        merged.merge(pickle.loads(pickle.dumps(collected(shuffled[start:end], AGENTS))))
    assert same(merged, whole)
    assert not same(collected(shuffled[1:], AGENTS), whole)


def test_a_checkpoint_needs_no_pickle(hands, whole, tmp_path):
    numbered = list(enumerate(hands))
    np.savez(tmp_path / "saved.npz", **collected(numbered[:1000], AGENTS).to_arrays())
    resumed = ReportCells(AGENTS)
    with np.load(tmp_path / "saved.npz", allow_pickle=False) as saved:
        resumed.restore(saved)
    resumed.merge(collected(numbered[1000:], AGENTS))
    assert same(resumed, whole)


def test_memory_stops_growing():
    """Ever larger pots displace an example with every hand."""
    cells, most = ReportCells(2), 0
    state = scripted(["AsAd", "KsKd"], DRY, [AllIn()])
    for number in range(15_000):
        cells.add(state, (0, 1), number, None, [199 - number / 100, 0])
        most = max(most, len(cells.hands))
    assert 10_000 < most < 10_100
    assert len(cells.to_arrays()["marks"]) < 10


def test_totals_agree_with_the_ledger(hands):
    plain = collected(enumerate(hands), AGENTS, adjust=False)
    ledger = recorded(hands, "abcdefg").statistics.ledger()
    for agent, name in enumerate("abcdefg"):
        line, starts = ledger[name], plain.cells_of(agent, START).values()
        profit = pytest.approx(line.bb_per_hand * line.hands, abs=0.1)
        chances = sum(cell.chances for cell in starts)
        assert sum(cell.hands for cell in starts) == line.hands
        assert sum(cell.total for cell in starts) == profit
        assert 100 * sum(c.called + c.raised for c in starts) / chances == pytest.approx(line.vpip)
        assert 100 * sum(cell.raised for cell in starts) / chances == pytest.approx(line.pfr)
        won = sum(cell.total for cell in plain.cells_of(agent, RIVAL).values())
        assert won - sum(plain.cells_of(n, RIVAL)[agent].total for n in range(agent)) == profit
        faults = sum(cell.hands for cell in plain.cells_of(agent, FAULT).values())
        assert faults == line.corrections + line.errors > 0


def test_examples_are_the_hands_that_were_played(hands, whole):
    whole.drop_spare_hands(True)
    assert len(whole.hands) > 500
    for hand in map(unpack_example, whole.hands.values()):
        state, seating = hands[hand.hand_id]
        assert (hand.state, tuple(hand.agents)) == (state, seating)


def test_examples_show_what_they_stand_for(hands, whole):
    profits = [state.profits[agents.index(0)] for state, agents in hands if 0 in agents]
    for won, extreme in enumerate((min(profits), max(profits))):
        example = whole.cells_of(0, EXTREME)[won].examples[0]
        state, agents = hands[unpack_example(whole.hands[example.hand]).hand_id]
        assert state.profits[agents.index(0)] == extreme
    shown = Counter()
    for number, cell in whole.cells_of(0, FAULT).items():
        for example in cell.examples:
            hand = unpack_example(whole.hands[example.hand])
            move = hand.state.moves[example.move]
            assert (hand.agents[move.seat], move.correction) == (0, CORRECTIONS[number])
            shown[number] += 1
    assert len(shown) >= 3


@pytest.mark.parametrize(
    ("cards", "board", "street", "strength"),
    [
        ("AsKd", "2c7d9hJs3s", "Flop", "no pair"),
        ("AsKd", "7c7d9hJs3s", "Flop", "no pair"),
        ("AhKh", "2h7d9hJs3s", "Flop", "a draw"),
        ("AhKh", "2h7d9hJs3s", "River", "no pair"),
        ("AsKd", "2h7h9hJh3s", "Turn", "no pair"),
        ("8sTd", "2c7d9hKs3s", "Flop", "a draw"),
        ("8s5d", "2c7d9hKs3s", "Flop", "no pair"),  # a gutshot
        ("As2d", "5c6d7h8sKs", "Turn", "no pair"),  # the board's draw
        ("As7s", "2c7d9hJs3s", "Flop", "a weak pair"),
        ("8s8d", "2c7d9hJs3s", "Flop", "a weak pair"),
        ("As9s", "2c7d9hJs3s", "Flop", "top pair or an overpair"),
        ("As9s", "2c7d9hJs3d", "Turn", "a weak pair"),
        ("TsTd", "2c7d9hJs3s", "Flop", "top pair or an overpair"),
        ("7s9s", "2c7d9hJs3s", "Flop", "two pair or trips"),
        ("2s2d", "2c7d9hJs3s", "Flop", "two pair or trips"),
        ("As7s", "7c7d9hJs3s", "Flop", "two pair or trips"),
        ("8sTd", "2c7d9hJs3s", "Turn", "a straight or better"),
        ("As2d", "5c6d7h8s9s", "River", "no pair"),  # the board plays
        ("AsAd", DRY, "Preflop", "a premium hand"),
        ("7s2d", DRY, "Preflop", "a weak hand"),
    ],
)
def test_hand_strength_counts_only_what_the_hole_cards_add(cards, board, street, strength):
    state = scripted([cards, "4c4d"], board, [Call(), Call(), *[Bet(2), Call()] * 3])
    assert {spot.street: spot.strength for spot in spots(state, 0)}[street] == strength


def test_a_spot_is_worth_what_followed_it_and_blinds_are_not_charged():
    actions = [Bet(6), Fold(), Call(), Bet(13), Bet(40), Call(), Call(), Call(), Bet(20), Call()]
    state = scripted(["AsJd", "4c4d", "Ts9s"], DRY, actions)
    weak, top = "a weak pair", "top pair or an overpair"
    assert spots(state, 2, adjust=False) == {
        ("Preflop", "in the big blind", "facing a raise", "a playable hand", "Calls"): -32,
        ("Flop", "out of position", "with no bet to face", top, "Bets"): -30,
        ("Flop", "out of position", "facing a raise", top, "Calls"): -23.5,
        ("River", "out of position", "with no bet to face", weak, "Bets"): -10,
    }
    button = spots(state, 0, adjust=False)
    assert button["Flop", "in position", "facing a big bet", "no pair", "Raises"] == 36.5
    assert button["River", "in position", "facing a bet", top, "Calls"] == 56.5
    assert list(spots(state, 1).values()) == [0]


def test_a_bad_beat_is_not_held_against_the_decision():
    state = scripted(["AsAd", "7s2d"], "2c7d9hJs3s", [AllIn()])
    assert list(spots(state, 0, adjust=False).values()) == [-99.5]
    fair = 200 * equity(["AsAd", "7s2d"])[0] - 99.5
    assert list(spots(state, 0).values()) == [pytest.approx(fair, abs=20)]


@pytest.mark.parametrize(("cards", "worth"), [("AsAd", -7), ("4s4d", 5)])
def test_a_fold_is_set_against_calling(cards, worth):
    state = scripted([cards, "KsKd"], DRY, [*[Call()] * 6, Bet(10), Fold()])
    assert {spot.action: made for spot, made in spots(state, 0).items()}["Folds"] == worth


def test_a_short_stack_could_only_have_won_its_side_of_the_pot():
    actions = [*[Call()] * 9, Bet(100), Call(), Fold()]
    state = scripted(["AsAd", "KsKd", "QsQd"], DRY, actions, stacks=[12, 200, 200])
    made = spots(state, 0)
    assert (
        made["River", "in position", "facing an all-in", "top pair or an overpair", "Folds"] == -13
    )


def test_rake_comes_out_of_winnings_and_only_followed_agents_get_cells():
    cells = ReportCells(1)
    cells.add(scripted(["AsAd", "KsKd"], DRY, [AllIn()]), (0, 5), 0, None, [4, 0])
    assert cells.cells_of(0, START)[CLASSES.index("AA")].total == 98
    assert not cells.cells_of(5, START) and not cells.cells_of(0, RIVAL)


def test_a_hand_that_does_not_fit_is_refused():
    state = scripted(["AsAd", "KsKd"], DRY, [])
    with pytest.raises(ValueError, match="an agent for each seat"):
        ReportCells(2).add(state, (0,), 0, None)
    with pytest.raises(OverflowError):
        ReportCells(2).add(state, (0, -1), 0, None)
