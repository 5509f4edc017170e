"""What workers do with a batch of valid hands. Each imports what it needs, to start quickly."""

from typing import TYPE_CHECKING

from arena.histories.finished_hand import FinishedHand
from arena.histories.parsed_hand import UnsupportedHand

if TYPE_CHECKING:
    from arena.histories.decision_rows import Rows


def nothing(hands: list[FinishedHand]) -> tuple[None, list[str]]:
    return None, []


def the_hands(hands: list[FinishedHand]) -> tuple[list[FinishedHand], list[str]]:
    return hands, []


def rows_that_fit(hands: list[FinishedHand]) -> tuple["Rows", list[str]]:
    from arena.histories.decision_rows import check_size, rows_of

    fitting, skipped = [], []
    for hand in hands:
        try:
            check_size(hand.state)
            fitting.append(hand)
        except UnsupportedHand as reason:
            skipped.append(str(reason))
    return rows_of(fitting), skipped
