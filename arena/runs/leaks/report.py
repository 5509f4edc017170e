"""The page of a leak search, and the list of leaks that a rating's page shows too."""

from collections.abc import Mapping
from typing import Any

from arena.cards.ranges import CLASSES
from arena.report.amounts import Amounts
from arena.report.failures import Failure
from arena.report.hand_data import hand_data
from arena.report.replays import MAX_NAME, script_json
from arena.report.table_view import card_names
from arena.report.templates import short, template
from arena.runs.leaks.finder import LeakFinder
from arena.runs.leaks.gains import HandPair, NotedHand
from arena.runs.leaks.result import (
    Leak,
    LeakExample,
    Leaks,
    conclusion,
    field_of,
    in_100_hands,
)


class LeakList:
    """What assets/leak_list.html.j2 draws."""

    def __init__(self, result: Leaks, finder: LeakFinder) -> None:
        self._hands: list[dict[str, Any]] = []
        self.classes = CLASSES
        self.items = [
            self._item(leak, finder.gains[index].examples, result.leaks[0])
            for leak, index in zip(result.leaks, finder.leaks(), strict=True)
        ]
        self.data = script_json({"hands": self._hands})

    def _item(self, leak: Leak, pairs: list[HandPair], largest: Leak) -> dict[str, Any]:
        amount, margin = in_100_hands(leak)
        return {
            "leak": leak,
            "amount": amount,
            "margin": margin,
            "share": leak.gain_bb_per_hand / largest.gain_bb_per_hand,
            "examples": [*map(self._example, leak.examples, pairs)],
        }

    def _example(self, example: LeakExample, pair: HandPair) -> dict[str, Any]:
        usual = pair.usual.final
        board = usual.board[: usual.actions[pair.turn].round.board_size]
        return {
            "cards": card_names(sorted(usual.hands[pair.seat], reverse=True)),
            "board": card_names(board),
            "seat": pair.seat,
            "lines": [
                self._line(pair, pair.usual, "As played", example.played),
                self._line(pair, pair.changed, "With the change", example.better),
            ],
        }

    def _line(self, pair: HandPair, hand: NotedHand, title: str, action: str) -> dict[str, Any]:
        final, notes = hand
        amounts = Amounts.in_big_blinds(final.big_blind)
        state = final.with_players(short(name, MAX_NAME) for name in final.names)
        data = hand_data(state, [*map(short, final.names)], amounts, str(pair.hand_id), notes=notes)
        self._hands.append(data)
        decision_steps = [index for index, step in enumerate(data["steps"]) if "spot" in step]
        return {
            "title": title,
            "action": action,
            "hand": len(self._hands) - 1,
            "step": decision_steps[pair.turn],
            "profit": amounts.signed(final.profits[pair.seat]),
        }


def render_leaks(
    result: Leaks,
    finder: LeakFinder,
    settings: Mapping[str, object],
    failures: Mapping[str, Failure],
) -> str:
    return template("leaks.html.j2", "arena.runs.leaks").render(
        title=f"What {short(result.name)} should change",
        field=field_of(result),
        conclusion=conclusion(result),
        result=result,
        listed=LeakList(result, finder),
        failure=failures.get(result.name),
        settings={**settings, "hands": result.hands}.items(),
    )
