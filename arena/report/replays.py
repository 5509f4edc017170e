"""The example hands of a report, and the links that open them in its replayer."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from arena._util.json_bytes import compact_json
from arena.report.amounts import Amounts
from arena.report.hand_data import hand_data
from arena.report.table_view import card_names
from arena.report.templates import short
from arena.stats.example_hands import ExampleHand, unpack_example
from arena.stats.report_cells import Example, ReportCells

MAX_BYTES = 2_500_000
MAX_NAME = 200  # in a line of Python


def script_json(data: Any) -> str:
    """JSON that cannot end or upset the script element that holds it."""
    return compact_json(data).decode().replace("<", "\\u003c")


class _Replay(NamedTuple):
    number: int  # in `Replays.hands`
    hand: ExampleHand
    amounts: Amounts
    step_of_move: list[int]


class Replays:
    """The hands that the page links to. Once they fill their share of it, no more are taken."""

    def __init__(self, cells: ReportCells, names: Sequence[str], labels: Mapping[str, str]) -> None:
        self.hands: list[dict[str, Any]] = []
        self._packed, self._names, self._labels = cells.hands, names, labels
        self._taken: dict[int, _Replay] = {}
        self._size = 0

    def links(
        self, agent: int, examples: list[Example], whole_hand: bool = False
    ) -> list[dict[str, Any]]:
        """Each link opens at its example's move, or at the start of a `whole_hand`."""
        for key, _ in examples:
            if key not in self._taken and self._size <= MAX_BYTES:
                self._taken[key] = self._take(unpack_example(self._packed[key]))
        return [
            _link(self._taken[key], agent, None if whole_hand else move)
            for key, move in examples
            if key in self._taken
        ]

    def _take(self, hand: ExampleHand) -> _Replay:
        source, names = hand.source, [self._names[agent] for agent in hand.agents]
        state = hand.state.with_players(short(name, MAX_NAME) for name in names)
        amounts = (
            Amounts.in_currency(source.currency)
            if source
            else Amounts.in_big_blinds(state.big_blind)
        )
        labels = [short(self._labels.get(name, name)) for name in names]
        number = source.label if source else str(hand.hand_id)
        # A history holds only what was played, so nothing in it was corrected.
        data = hand_data(
            state,
            labels,
            amounts,
            number,
            withheld=hand.withheld,
            rake=source.rake if source else None,
            is_averaged=source is not None and source.is_averaged,
            corrections=source is None,
            notes=hand.notes,
        )
        step_of_move = [index for index, step in enumerate(data["steps"]) if "move" in step]
        self.hands.append(data)
        self._size += len(script_json(self.hands[-1]).encode())
        return _Replay(len(self.hands) - 1, hand, amounts, step_of_move)


def _link(replay: _Replay, agent: int, move: int | None) -> dict[str, Any]:
    hand, state = replay.hand, replay.hand.state
    seat = next(seat for seat in state.dealt_in if hand.agents[seat] == agent)
    board = state.board if move is None else state.board[: state.moves[move].round.board_size]
    profit = state.profits[seat] - (hand.withheld[seat] if hand.withheld else 0)
    return {
        "hand": replay.number,
        "seat": seat,
        "step": 0 if move is None else replay.step_of_move[move],
        "cards": card_names(sorted(state.hands[seat], reverse=True)),
        "board": card_names(board),
        "profit": replay.amounts.signed(profit),
    }
