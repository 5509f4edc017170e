"""A whole hand as the data that assets/replayer.js steps through.

    label, unit    the hand's number, and what its amounts are in
    start          the table before the first step, as a view of table_view.py
    steps          each has `text` and `changes`; a decision also has its `seat`, a `note` if it
                   was corrected, `botNote` if its bot wrote one, and `spot`, the line of Python
                   that rebuilds it
    shownFrom      the first step after the betting, when a real table would turn cards over

One decision's line differs little from the last one's, so `spot` is an edit of that: how many
characters to keep at the start, the text to put after them, and how many to keep at the end.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from arena.game.actions import Bet
from arena.game.records import Correction, Move
from arena.game.replay import decisions
from arena.game.spots import spot_lines
from arena.game.state import GameState
from arena.report.amounts import Amounts
from arena.report.table_view import TableView, changes
from arena.simulation.notes import Notes

_TOO_SMALL = (Correction.BELOW_CALL, Correction.BELOW_MIN_RAISE)
_LARGEST_SHOWN = 1e15  # a bot may ask for any amount, even infinity


def hand_data(
    state: GameState,
    labels: Sequence[str],
    amounts: Amounts,
    number: str,
    *,
    withheld: Sequence[float] | None = None,
    rake: Sequence[float] | None = None,
    is_averaged: bool = False,
    corrections: bool = True,
    errors: Mapping[int, str] | None = None,
    notes: Notes | None = None,
) -> dict[str, Any]:
    """Only the cards in `state` are in it.

    `labels` are what the seats are shown as. `errors` are causes, by the index in `state.actions`.
    """
    table = TableView(state, labels, amounts)
    start = view = table.view
    steps: list[dict[str, Any]] = []
    moves, decided = state.moves, enumerate(spot_lines(state))
    earlier, shown_from = "", 0
    for step in table.steps(withheld, rake, is_averaged):
        data: dict[str, Any] = {"text": step.text, "changes": changes(view, step.view)}
        steps.append(data)
        view = step.view
        if step.move is None:
            continue
        data["move"] = step.move
        shown_from = len(steps)
        move = moves[step.move]
        if move.kind.is_decision:
            index, line = next(decided)
            data |= {"seat": move.seat, "spot": _edit(earlier, line)}
            earlier = line
            if notes and index in notes:
                data["botNote"] = notes[index]
            if move.correction and corrections:
                before, _ = list(decisions(state))[index]
                data["note"] = _note(move, before, amounts, (errors or {}).get(index))
    return {
        "label": number,
        "unit": "big blinds" if amounts.unit == "bb" else amounts.unit,
        "start": start,
        "steps": steps,
        "shownFrom": shown_from,
    }


def _note(move: Move, before: GameState, amounts: Amounts, error: str | None) -> str:
    details = []
    if isinstance(move.tried, Bet) and 0 < move.tried.total < _LARGEST_SHOWN:
        details.append(f"it asked for {amounts.with_unit(move.tried.total)}")
    if move.correction in _TOO_SMALL and before.can_raise:
        details.append(f"the minimum was {amounts.with_unit(before.min_bet)}")
    note = str(move.correction).capitalize()
    if details:
        note += f" ({'; '.join(details)})"
    return f"{note}: {error}" if error else note


def _shared_length(one: str, other: str) -> int:
    """How many characters both start with."""
    for index, (first, second) in enumerate(zip(one, other, strict=False)):
        if first != second:
            return index
    return min(len(one), len(other))


def _edit(old: str, new: str) -> tuple[int, str, int]:
    start = _shared_length(old, new)
    end = _shared_length(old[start:][::-1], new[start:][::-1])
    return start, new[start : len(new) - end], end
