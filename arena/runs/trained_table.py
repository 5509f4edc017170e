"""The table that an agent was made for, which `chart` and `exploit` use by default."""

from arena.agents.config import AgentConfig


def trained_table(config: AgentConfig) -> tuple[int, float] | None:
    """The players and the stack that a blueprint was trained for."""
    if config.type != "blueprint":
        return None
    from arena.agents.blueprint import BlueprintAgent

    agent = config.build()
    assert isinstance(agent, BlueprintAgent)
    return agent.blueprint.settings.players, agent.blueprint.settings.stack
