"""The table that an agent was made for, which `chart` and `exploit` use by default."""

from typing import NamedTuple

from arena.agents.config import AgentConfig
from arena.game.stakes import USUAL_DEPTH


class TrainedTable(NamedTuple):
    players: int
    stack: float  # in big blinds


def trained_table(config: AgentConfig, players: int) -> TrainedTable:
    """The agent's own table, if it has one. Otherwise one of `players` at the usual depth."""
    if own := config.own_table():
        return TrainedTable(own.players, own.depth)
    if config.type != "blueprint":
        return TrainedTable(players, USUAL_DEPTH)
    from arena.agents.blueprint import BlueprintAgent

    agent = config.build()
    assert isinstance(agent, BlueprintAgent)
    return TrainedTable(agent.blueprint.settings.players, agent.blueprint.settings.stack)
