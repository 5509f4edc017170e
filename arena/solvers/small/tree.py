"""A game written out as a tree, and checked for what the solvers rely on."""

import math
from dataclasses import dataclass, field
from typing import TypeAlias

from arena.errors import InputError
from arena.solvers.small.game import Chance, Decision, Game, History, Payoff

MAX_NODES = 2_000_000
MAX_DEPTH = 200

Choice: TypeAlias = tuple[str, int] | None
"""A player's latest choice, as a key and an action's index; None before the first."""


@dataclass(slots=True)
class GameNode:
    """A decision if it has a `key`, else chance if it has children, else the end."""

    children: list["GameNode"] = field(default_factory=list)
    key: str | None = None
    player: int = -1
    chances: list[float] = field(default_factory=list)
    payoff: float = 0.0


class Tree:
    def __init__(self, game: Game) -> None:
        self.decisions: dict[str, Decision] = {}
        self.reached_by: dict[str, Choice] = {}
        self._game = game
        self._size = 0
        self.root = self._grow((), (None, None))

    def _grow(self, history: History, latest: tuple[Choice, Choice]) -> GameNode:
        self._size += 1
        if self._size > MAX_NODES or len(history) > MAX_DEPTH:
            raise InputError(f"the game has over {MAX_NODES:,} histories or {MAX_DEPTH} moves")
        match self._game(history):
            case Payoff(amount) if math.isfinite(amount):
                return GameNode(payoff=amount)
            case Chance(outcomes):
                chances = list(outcomes.values())
                if not math.isclose(sum(chances), 1) or min(chances) < 0:
                    raise InputError(f"after {history}, {chances} are not chances that sum to 1")
                possible = {outcome: chance for outcome, chance in outcomes.items() if chance}
                children = [self._grow((*history, outcome), latest) for outcome in possible]
                return GameNode(children, chances=list(possible.values()))
            case Decision(player, key, actions) as decision:
                self._register(decision, history, latest)
                children = []
                for index, action in enumerate(actions):
                    after = (latest[0], (key, index)) if player else ((key, index), latest[1])
                    children.append(self._grow((*history, action), after))
                return GameNode(children, key, player)
            case other:
                raise InputError(
                    f"after {history}, expected a Chance, a Decision or a finite Payoff: {other!r}"
                )

    def _register(
        self, decision: Decision, history: History, latest: tuple[Choice, Choice]
    ) -> None:
        player, key, actions = decision.player, decision.key, list(decision.actions)
        if player not in (0, 1) or not actions or len(set(actions)) < len(actions):
            raise InputError(
                f"after {history}, a decision needs player 0 or 1 and distinct actions"
            )
        first = self.decisions.setdefault(key, decision)
        if (first.player, list(first.actions)) != (player, actions):
            raise InputError(
                f"after {history}, the key {key!r} has another player or other actions"
            )
        if self.reached_by.setdefault(key, latest[player]) != latest[player]:
            raise InputError(
                f"after {history}, the key {key!r} forgets what the player saw or did before; "
                "CFR needs perfect recall"
            )
