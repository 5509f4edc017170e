from typing import final

import numpy as np
from numpy.typing import NDArray

from arena.cards.rng import Rng
from arena.env.encoder import Encoder
from arena.env.policy_agent import PolicyAgent
from arena.game.actions import Action
from arena.game.state import GameState
from arena.simulation.decision_timer import DecisionTimer

@final
class PolicyCaller:
    def __init__(
        self,
        agent: PolicyAgent,
        encoder: Encoder,
        timer: DecisionTimer | None = None,
        number: int = 0,
    ) -> None: ...
    def action(self, state: GameState) -> Action:
        """One decision, drawn with the agent's own `rng`. Bad output raises."""
    def actions(self, asked: list[tuple[GameState, Rng]]) -> list[Action | BaseException]:
        """For each state, what `action` would return or raise with that stream. Needs a timer."""
    def probabilities(
        self, state: GameState, holdings: NDArray[np.uint8]
    ) -> tuple[NDArray[np.float64], Exception | None]:
        """Each action's chance with each holding, NaN where the output is bad, and a cause."""
