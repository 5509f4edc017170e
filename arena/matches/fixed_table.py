"""The one table at which a single agent is examined."""

from typing import Any

from arena.agents.config import AgentConfig
from arena.cards.rng import Rng
from arena.game.stakes import Stakes
from arena.game.state import GameState


def table_for(config: AgentConfig, players: int, stack: float, **limits: Any) -> GameState:
    """Equal stacks of `stack` big blinds, once the agent has accepted the table."""
    stakes = Stakes(
        min_players=players,
        max_players=players,
        min_stack_bb=stack,
        max_stack_bb=stack,
        chip=1 if config.fixed_table else Stakes.chip,
        **limits,
    )
    config.check_stakes(stakes)
    return stakes.draw(Rng())


def trained_table(config: AgentConfig) -> tuple[int, float] | None:
    """The players and the stack that a blueprint was trained for."""
    if config.type != "blueprint":
        return None
    from arena.agents.blueprint import BlueprintAgent

    agent = config.build()
    assert isinstance(agent, BlueprintAgent)
    return agent.blueprint.settings.players, agent.blueprint.settings.stack
