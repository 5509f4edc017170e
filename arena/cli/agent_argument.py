"""The AGENT of `arena chart` and `arena exploit`, which may also be a blueprint's own file."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from arena.agents.config import AgentConfig

OneAgent = Annotated[
    str,
    typer.Argument(metavar="AGENT", help="A JSON file, inline JSON, a .py bot or a blueprint."),
]


def read_agent(source: str) -> "AgentConfig":
    import zipfile
    from pathlib import Path

    from arena.agents.loading import load_config

    if source.lower().endswith(".npz") or zipfile.is_zipfile(source):
        return load_config({"type": "blueprint", "name": Path(source).stem, "file": source})
    return load_config(source)


def trained_table(config: "AgentConfig") -> tuple[int, float] | None:
    """The players and the stack that a blueprint was trained for."""
    if config.type != "blueprint":
        return None
    from arena.agents.blueprint import BlueprintAgent

    agent = config.build()
    assert isinstance(agent, BlueprintAgent)
    return agent.blueprint.settings.players, agent.blueprint.settings.stack
