"""The example hands in a checkpoint of the first release."""

import pytest
from support import SAVED

from arena.game.records import CORRECTIONS, Correction
from arena.runs.checkpoint import found_under, load_checkpoint
from arena.runs.compare.run import CHECKPOINT_FORMAT
from arena.runs.scoring.scorer import REPORT_CELLS
from arena.stats.cell_collector import CELL_UNITS_PER_BB, EXTREME, FAULT, KEY, MAX_MOVES, RANKS
from arena.stats.example_hands import unpack_example
from arena.stats.report_cells import ReportCells


def test_each_is_still_the_hand_that_its_cell_chose():
    """Three bots that do anything, with antes and uneven stacks."""
    cells = ReportCells(3)
    saved = load_checkpoint(SAVED / "checkpoint-v1-corrections.npz", CHECKPOINT_FORMAT)
    cells.restore(found_under(REPORT_CELLS, saved.arrays))
    hands = {key: unpack_example(packed) for key, packed in cells.hands.items()}
    assert len(hands) == 203 and all(hand.state.is_complete for hand in hands.values())
    found = set()
    for agent in range(3):
        for number, cell in cells.cells_of(agent, FAULT).items():
            for key, index in cell.examples:
                move = hands[key].state.moves[index]
                assert (hands[key].agents[move.seat], move.correction) == (
                    agent,
                    CORRECTIONS[number],
                )
                found.add(move.correction)
        # The file ranks the largest win by its size, as the release paid it.
        (row,) = cells.cells[cells.cells[:, KEY] == agent << 32 | 1 << 3 | EXTREME]
        hand = hands[cells.cells_of(agent, EXTREME)[1].examples[0].hand]
        won = hand.state.profits[hand.agents.index(agent)] / hand.state.big_blind
        assert won == pytest.approx(row[RANKS] // MAX_MOVES / CELL_UNITS_PER_BB)
    assert found == set(Correction) - {Correction.NOT_REOPENED}
