"""Names the actions of a tree, and follows a line such as "check 50% call 7h" through it."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.cards.card import Card, parse_cards
from arena.errors import InputError
from arena.game.line_grammar import Amount, Unit, Word, split_line
from arena.solvers.postflop.game import Place
from arena.solvers.postflop.tree import PLAYERS, BettingTree, Edge, NodeKind, SpotTreeNode

_NAMES = {
    Edge.FOLD: "fold",
    Edge.CHECK: "check",
    Edge.CALL: "call",
    Edge.BET: "bet",
    Edge.RAISE: "raise",
    Edge.ALL_IN: "all-in",
}
_TOLERANCE = 0.01  # a typed size may differ by this share, as sizes are rounded to chips


class Line(NamedTuple):
    steps: list[tuple[Place, int]]
    """Each decision on the way, and the index of the action taken."""
    end: Place
    words: list[str]


def format_amount(amount: float) -> str:
    return f"{amount:.9f}".rstrip("0").rstrip(".") if amount < 1e5 else f"{amount:.15g}"


def action_names(tree: BettingTree, index: int) -> list[str]:
    children = [tree.nodes[child] for child in tree.children(index)]
    return [
        _NAMES[Edge(child.edge)]
        + (f" {format_amount(child.bet)}" if child.edge in (Edge.BET, Edge.RAISE) else "")
        for child in children
    ]


def follow(tree: BettingTree, board: Sequence[Card], text: str) -> Line:
    """The decision that these actions and cards lead to."""
    place, steps = Place(), []
    words: list[str] = []
    for word in split_line(text):
        where = f"after {' '.join(words)!r}" if words else "at the start"
        kind = tree.nodes[place.node].kind
        if kind <= NodeKind.IP_ACTS:
            action = _read_action(tree, place.node, word, where)
            steps.append((place, action))
            words.append(action_names(tree, place.node)[action])
            place = place._replace(node=tree.first_child[place.node] + action)
            continue
        _check_betting_goes_on(tree, place.node, where)
        cards = parse_cards(word.text) if word.is_cards else ()
        if len(cards) != 1:
            raise InputError(f"one card is due {where}, such as 7h, not {word.text!r:.60}")
        if cards[0] in (*board, *place.dealt):
            raise InputError(f"the card {cards[0]} is already on the board")
        words.append(str(cards[0]))
        place = Place(tree.first_child[place.node], (*place.dealt, *cards))
    if tree.nodes[place.node].kind > NodeKind.IP_ACTS:
        where = f"after {' '.join(words)!r}"
        _check_betting_goes_on(tree, place.node, where)
        street = "turn" if len(board) + len(place.dealt) == 3 else "river"
        raise InputError(f"the {street} card is due {where}: add it to the line, such as 7h")
    return Line(steps, place, words)


def _check_betting_goes_on(tree: BettingTree, index: int, where: str) -> None:
    is_deal = tree.nodes[index].kind == NodeKind.DEAL
    if not is_deal or tree.nodes[tree.first_child[index]].kind > NodeKind.IP_ACTS:
        raise InputError(f"the betting is over {where}")


def _read_action(tree: BettingTree, index: int, word: Word, where: str) -> int:
    node, names = tree.nodes[index], action_names(tree, index)
    children = [tree.nodes[child] for child in tree.children(index)]
    found = [action for action, name in enumerate(names) if name.split()[0] == word.verb]
    if word.verb == "call" and not found:  # as in the engine, where a call of nothing is a check
        found = [0]
    if word.amount and word.amount.unit is Unit.BIG_BLINDS:
        raise InputError(f"{word.text!r:.60}: a solved spot counts in its pot's unit; leave out bb")
    if word.amount and children[-1].edge == Edge.ALL_IN:
        total = _total(node, word.amount)
        misses = {
            action: abs(child.bet - total)
            for action, child in enumerate(children)
            if child.edge >= Edge.BET
        }
        nearest = min(misses, key=misses.__getitem__)
        if total >= children[-1].bet or misses[nearest] <= _TOLERANCE * total:
            found = [nearest]
    if len(found) != 1:
        raise InputError(
            f"{word.text!r:.60} does not name one of {PLAYERS[node.kind]}'s actions "
            f"{where}: {', '.join(names)}"
        )
    return found[0]


def _total(node: SpotTreeNode, amount: Amount) -> float:
    if amount.unit is Unit.POT_PERCENT:
        return node.bet + amount.number / 100 * (node.pot + node.to_call)
    if amount.unit is Unit.TIMES_THE_BET:
        return amount.number * node.bet
    return amount.number
