"""Leduc hold'em: two each of three ranks, an ante of 1, one private card and one on the board.

Bets are 2 before the board card and 4 after it, two a round at most. A pair wins, else the higher
card. Suits never matter, so only ranks are dealt: 288 information sets, and a value of -0.0856.
"""

from arena.solvers.small.game import Chance, Decision, History, Payoff
from arena.solvers.small.kuhn import CARD_NAMES, CARDS

BET_SIZES = (2, 4)


def leduc(history: History) -> Chance | Decision | Payoff:
    """Keys are like "QK:bc/b": own card, board, moves. `f` folds, `c` checks or calls, `b` bets."""
    cards = "".join(move for move in history if move in CARDS)
    rounds = "".join("/" if move in CARDS else move for move in history[2:]).split("/")
    moves = rounds[-1]
    closed = len(moves) > 1 and moves[-1] == "c"
    if len(cards) < 2 or (closed and len(cards) == 2):
        return Chance({card: (2 - cards.count(card)) / (6 - len(cards)) for card in CARDS})
    player = len(moves) % 2
    stake = 1 + sum(size * bets.count("b") for size, bets in zip(BET_SIZES, rounds, strict=False))
    if moves.endswith("f"):
        matched = stake - BET_SIZES[len(rounds) - 1]
        return Payoff(-matched if player else matched)
    if closed:
        hole_cards, board = cards[:2], cards[-1]
        first, second = (_strength(card, board) for card in hole_cards)
        if first == second:
            return Payoff(0)
        return Payoff(stake if first > second else -stake)
    key = f"{cards[player]}{cards[2:]}:{'/'.join(rounds)}"
    actions = ("cb", "fcb", "fc")[moves.count("b")]
    return Decision(player, key, actions, _situation(cards[player], cards[2:], rounds))


def _strength(card: str, board: str) -> int:
    """A pair beats every high card."""
    return len(CARDS) if card == board else CARDS.index(card)


def _situation(card: str, board: str, rounds: list[str]) -> str:
    now = {
        "": "first to act",
        "c": "after a check",
        "b": "faces a bet",
        "cb": "checked, faces a bet",
        "bb": "bet, was raised",
        "cbb": "was check-raised",
    }[rounds[-1]]
    if not board:
        return f"{CARD_NAMES[card]}, {now}"
    before = {
        "cc": "checks",
        "bc": "bet",
        "cbc": "check-call",
        "bbc": "raise",
        "cbbc": "check-raise",
    }[rounds[0]]
    return f"{CARD_NAMES[card]} on {CARD_NAMES[board]} ({before}), {now}"
