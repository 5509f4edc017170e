"""The AGENT of `arena chart` and `arena exploit`."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from arena.agents.config import AgentConfig

OneAgent = Annotated[
    str,
    typer.Argument(metavar="AGENT", help="A JSON file, inline JSON, a .py bot or a trained file."),
]


def trained_table(config: "AgentConfig") -> tuple[int, float] | None:
    """The players and the stack that a blueprint was trained for."""
    if config.type != "blueprint":
        return None
    from arena.agents.blueprint import BlueprintAgent

    agent = config.build()
    assert isinstance(agent, BlueprintAgent)
    return agent.blueprint.settings.players, agent.blueprint.settings.stack
