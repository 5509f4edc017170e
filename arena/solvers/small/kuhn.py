"""Kuhn poker: three cards, one each, an ante of 1 and one bet of 1. Its value is -1/18."""

from itertools import permutations

from arena.errors import InputError
from arena.solvers.small.game import Chance, Decision, History, Payoff, Strategy

CARDS = "JQK"
CARD_NAMES = {"J": "jack", "Q": "queen", "K": "king"}
_SITUATIONS = {
    "": "first to act",
    "c": "after a check",
    "b": "facing a bet",
    "cb": "checked, now facing a bet",
}


def kuhn(history: History) -> Chance | Decision | Payoff:
    """Keys are like "Q:cb": own card, then moves. `c` is pass (check, fold), `b` bet (or call)."""
    if not history:
        return Chance({"".join(deal): 1 / 6 for deal in permutations(CARDS, 2)})
    cards, moves = history[0], "".join(history[1:])
    player = len(moves) % 2
    if moves in _SITUATIONS:
        situation = f"{CARD_NAMES[cards[player]]}, {_SITUATIONS[moves]}"
        return Decision(player, f"{cards[player]}:{moves}", "cb", situation)
    if moves.endswith("bc"):
        return Payoff(-1 if player else 1)
    stake = 2 if "b" in moves else 1
    return Payoff(stake if CARDS.index(cards[0]) > CARDS.index(cards[1]) else -stake)


def kuhn_equilibrium(alpha: float) -> dict[str, list[float]]:
    """The equilibrium in which the first player bluffs a jack with probability `alpha`."""
    if not 0 <= alpha <= 1 / 3:
        raise InputError(f"alpha must be from 0 to 1/3, not {alpha}")
    bets = {
        "": (alpha, 0, 3 * alpha),
        "c": (1 / 3, 0, 1),
        "b": (0, 1 / 3, 1),
        "cb": (0, alpha + 1 / 3, 1),
    }
    return {
        f"{card}:{moves}": [1.0 - bet, float(bet)]
        for moves, by_card in bets.items()
        for card, bet in zip(CARDS, by_card, strict=True)
    }


def distance_from_family(strategy: Strategy) -> tuple[float, dict[str, float]]:
    """Alpha as the jack's bluff shows it, and how far each bet is from that equilibrium's."""
    alpha = min(strategy["J:"][1], 1 / 3)
    return alpha, {key: strategy[key][1] - bet for key, (_, bet) in kuhn_equilibrium(alpha).items()}
