"""The config class of each `type`. Only the kinds that a field uses are ever imported."""

from pkgutil import resolve_name

from arena.agents.config import AgentConfig
from arena.errors import InputError, did_you_mean

CONFIGS = {
    "all_in": "arena.agents.all_in:AllInConfig",
    "blueprint": "arena.agents.blueprint:BlueprintConfig",
    "calling": "arena.agents.calling:CallingConfig",
    "cfr_basic": "arena.agents.cfr:CfrBasicConfig",
    "cfr_configurable": "arena.agents.cfr:CfrConfigurableConfig",
    "cfr_simple": "arena.agents.cfr:CfrSimpleConfig",
    "folding": "arena.agents.folding:FoldingConfig",
    "python": "arena.agents.python:PythonConfig",
    "random": "arena.agents.random_play:RandomConfig",
    "replay": "arena.agents.replay:ReplayConfig",
}


def config_class(kind: str) -> type[AgentConfig]:
    if kind not in CONFIGS:
        raise InputError(f'type: unknown type "{kind:.80}": {did_you_mean(kind, CONFIGS)}')
    found: type[AgentConfig] = resolve_name(CONFIGS[kind])
    return found
