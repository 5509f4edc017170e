from collections.abc import Iterable
from typing import final

from arena.game.deal import Deal
from arena.game.state import GameState
from arena.simulation.agent import Agent
from arena.simulation.decision_timer import DecisionTimer
from arena.simulation.historian import Historian

@final
class HoldemSimulation:
    def __init__(
        self,
        state: GameState,
        agents: Iterable[Agent],
        *,
        historians: Iterable[Historian] = (),
        seed: int | None = None,
        deal: Deal | None = None,
        hide_cards: bool = True,
        strict: bool = False,
        hand_id: int | None = None,
    ) -> None: ...
    async def run(self) -> GameState:
        """Play the hand out and return its final state."""
    @property
    def state(self) -> GameState: ...
    @property
    def agents(self) -> tuple[Agent, ...]: ...
    @property
    def historians(self) -> tuple[Historian, ...]: ...
    @property
    def seed(self) -> int: ...
    @property
    def hand_id(self) -> int: ...
    @property
    def errors(self) -> list[tuple[int, BaseException]]: ...
    @property
    def notes(self) -> dict[int, str] | None: ...

def timed_hand(
    state: GameState,
    agents: tuple[Agent, ...],
    names: tuple[str, ...],
    historians: tuple[Historian, ...],
    seed: int,
    open_to: int,
    strict: bool,
    hand_id: int,
    timer: DecisionTimer,
    numbers: tuple[int, ...],
    deal: Deal | None = None,
) -> HoldemSimulation: ...
