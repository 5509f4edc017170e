"""One decision of a solved spot: who holds what there, how they play it, and what that is worth."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.cards.card import Card, Cards, format_cards, parse_cards
from arena.cards.ranges import CLASSES, COMBO_CLASSES, COMBOS, combo_index
from arena.display.result import Result
from arena.errors import InputError
from arena.solvers.postflop.game import Game, equities, per_matchup
from arena.solvers.postflop.lines import action_names, follow
from arena.solvers.postflop.runouts import Runouts, Weights, free_of, weight_faced
from arena.solvers.postflop.tree import PLAYERS

_NEGLIGIBLE = 1e-25  # a reach whose products would vanish in 32 bits


@dataclass(frozen=True)
class HandPlay:
    """How one hand plays at a decision.

    Attributes:
        hand: Its cards, such as "AsKd".
        weight: Its weight in the range, times the chance that it is played this way so far.
        equity: Its share of the pot if there were no more betting.
        value: What it is worth when both players follow the solution.
        strategy: The chance of each action, by name.
        action_values: The value of each action, by name.
    """

    hand: str
    weight: float
    equity: float
    value: float
    strategy: dict[str, float]
    action_values: dict[str, float]


def weights_after(runouts: Runouts, dealt: Sequence[int]) -> list[Weights]:
    """Both ranges without the hands that hold one of these cards."""
    ranges = [weights * free_of(dealt) for weights in runouts.weights]
    for player, weights in zip(PLAYERS, ranges, strict=True):
        if not weights.any():
            board = format_cards(map(Card, (*runouts.board, *dealt)))
            raise InputError(f"the {player} range has no hand left on the board {board}")
    return ranges


class SpotNode(Result):
    """One decision of a solved spot. Get one from `SpotSolution.node`.

    A value is what a player expects to take from the pot, less what they still put in, so a fold
    is worth 0. A figure is NaN where the opponent never plays the line. `to_frame` has a row for
    each hand and action.

    Attributes:
        after: The line that leads here.
        board: The board's cards.
        player: Who is to act: "oop" or "ip".
        pot: The pot, this street's bets included.
        to_call: What a call costs.
        actions: The actions' names, such as "check" and "bet 12".
        reach: The chance of the line's actions, given its cards.
        weights: For oop and ip, the weight with which each of `COMBOS` gets here.
        held: Which of `COMBOS` are in the range of the player to act, and clear of the board.
        matchups: How often the player to act holds each of `COMBOS` here, up to a common factor.
        probabilities: A row for each of `COMBOS` and a column for each action; 0 outside the range.
    """

    def __init__(self, game: Game, after: str) -> None:
        self._game, first_board = game, tuple(map(Card, game.runouts.board))
        line = follow(game.tree, first_board, after)
        self._place, self._node = line.end, game.tree.nodes[line.end.node]
        self._player = self._node.kind
        self.after = " ".join(line.words)
        self.board = first_board + tuple(map(Card, line.end.dealt))
        self.player = PLAYERS[self._player]
        self.pot, self.to_call = round(self._node.pot, 9), round(self._node.to_call, 9)
        self.actions = action_names(game.tree, line.end.node)
        self.weights = weights_after(game.runouts, line.end.dealt)
        self.held = self.weights[self._player] > 0
        dealt = self.weights[0] @ weight_faced(self.weights[1])
        for place, action in line.steps:
            self.weights[game.tree.nodes[place.node].kind] *= game.strategy(place)[:, action]
        for weights in self.weights:
            weights[weights < _NEGLIGIBLE] = 0
        self._faced = [weight_faced(weights) for weights in reversed(self.weights)]
        self.matchups = self.weights[self._player] * self._faced[self._player]
        self.reach = float(self.matchups.sum() / dealt) if dealt else 0.0
        self.probabilities = game.strategy(line.end) * self.held[:, None]

    def to_dict(self) -> dict[str, Any]:
        """The decision, with the keys of `arena solve spot --json`."""
        return {
            "board": format_cards(self.board),
            "after": self.after,
            "reach": self.reach,
            "player": self.player,
            "pot": self.pot,
            "to_call": self.to_call,
            **{f"{player}_value": value for player, value in self.values.items()},
            **{f"{player}_equity": share for player, share in self.equities.items()},
            "actions": list(self.actions),
            "frequencies": self.frequencies,
            "strategy": self.strategy,
            "action_values": self.action_values,
        }

    def _frame_rows(self) -> list[dict[str, Any]]:
        rows = []
        for combo in np.flatnonzero(self.held)[::-1]:
            play = self.hand(COMBOS[combo])
            for action in self.actions:
                rows.append(
                    {
                        "hand": play.hand,
                        "class": CLASSES[COMBO_CLASSES[combo]],
                        "weight": play.weight,
                        "equity": play.equity,
                        "action": action,
                        "frequency": play.strategy[action],
                        "value": play.action_values[action],
                    }
                )
        return rows

    def _headline(self) -> str:
        return f"{self.player} on {format_cards(self.board)} after {self.after!r}"

    def __str__(self) -> str:
        from arena.solvers.postflop import report  # agents that solve need not load rich

        return report.node_text(self)

    def _repr_html_(self) -> str:
        from arena.solvers.postflop import report

        return report.node_html(self)

    @cached_property
    def _action_values(self) -> NDArray[np.float64]:
        gains = self._game.child_values(self._player, self._place)
        faced = self._faced[self._player] * self.held
        values = per_matchup(gains, faced[:, None]) * self._game.tree.nodes[0].pot
        values += self._node.stake(self._player)
        if self.to_call:
            values[:, 0] = 0  # exactly, where the sums leave a rounding error
        return values

    @cached_property
    def _equities(self) -> Weights:
        theirs = self.weights[1 - self._player]
        if not theirs.any():
            return np.full(len(COMBOS), np.nan)
        ranges = [self.held.astype(np.float64), theirs / theirs.max()]
        return equities(self.board, ranges, 0)

    def _mean(self, values: NDArray[np.float64]) -> float:
        met = self.matchups > 0
        return float(np.average(values[met], weights=self.matchups[met])) if met.any() else np.nan

    def _by_hand(self, table: NDArray[np.float64]) -> dict[str, list[float]]:
        combos = np.flatnonzero(self.held)[::-1]
        return {format_cards(COMBOS[combo]): table[combo].tolist() for combo in combos}

    @property
    def frequencies(self) -> list[float]:
        """How often each action is taken."""
        return [self._mean(column) for column in self.probabilities.T]

    @property
    def strategy(self) -> dict[str, list[float]]:
        """For each hand of the player to act, such as "AsKd", the chance of each action."""
        return self._by_hand(self.probabilities)

    @property
    def action_values(self) -> dict[str, list[float]]:
        """For each hand, the value of each action if both players then follow the solution."""
        return self._by_hand(self._action_values)

    @property
    def values(self) -> dict[str, float]:
        """For "oop" and "ip". They add up to the pot."""
        own = self._mean((self._action_values * self.probabilities).sum(axis=1))
        return self._for_both(own, self.pot)

    @property
    def equities(self) -> dict[str, float]:
        """For "oop" and "ip", the share of the pot if there were no more betting."""
        return self._for_both(self._mean(self._equities), 1)

    def _for_both(self, own: float, total: float) -> dict[str, float]:
        return {name: own if name == self.player else total - own for name in PLAYERS}

    def hand(self, cards: Cards) -> HandPlay:
        """One hand of the player to act."""
        held = parse_cards(cards)
        if len(held) != 2:
            raise InputError(f"a hand has two cards, like AsKd, not {len(held)}")
        combo = combo_index(*held)
        name = format_cards(COMBOS[combo])
        if set(held) & set(self.board):
            raise InputError(f"{name} shares a card with the board {format_cards(self.board)}")
        if not self.held[combo]:
            raise InputError(f"{name} is not in the range of {self.player}, who is to act")
        chances, values = self.probabilities[combo], self._action_values[combo]
        return HandPlay(
            name,
            float(self.weights[self._player][combo]),
            float(self._equities[combo]),
            float(chances @ values),
            dict(zip(self.actions, chances.tolist(), strict=True)),
            dict(zip(self.actions, values.tolist(), strict=True)),
        )
