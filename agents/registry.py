"""The config class of each `type`. Only the kinds that a field uses are ever imported."""

from pkgutil import resolve_name

from arena.agents.config import AgentConfig
from arena.errors import InputError, did_you_mean

CONFIGS = {
    "acpc": "arena.agents.remote.acpc:AcpcConfig",
    "all_in": "arena.agents.all_in:AllInConfig",
    "blueprint": "arena.agents.blueprint:BlueprintConfig",
    "calling": "arena.agents.calling:CallingConfig",
    "cfr_basic": "arena.agents.cfr.agent:CfrBasicConfig",
    "cfr_configurable": "arena.agents.cfr.agent:CfrConfigurableConfig",
    "cfr_preflop_chart": "arena.agents.cfr.preflop_chart:CfrPreflopChartConfig",
    "cfr_simple": "arena.agents.cfr.agent:CfrSimpleConfig",
    "folding": "arena.agents.folding:FoldingConfig",
    "http": "arena.agents.remote.http:HttpConfig",
    "preflop_chart": "arena.agents.preflop_chart:PreflopChartConfig",
    "push_fold": "arena.agents.push_fold:PushFoldConfig",
    "python": "arena.agents.loading.python_config:PythonConfig",
    "random": "arena.agents.random_play:RandomConfig",
    "random_pot_control": "arena.agents.pot_control:PotControlConfig",
    "replay": "arena.agents.replay:ReplayConfig",
}


def config_class(kind: str) -> type[AgentConfig]:
    if kind not in CONFIGS:
        raise InputError(f'type: unknown type "{kind:.80}": {did_you_mean(kind, CONFIGS)}')
    found: type[AgentConfig] = resolve_name(CONFIGS[kind])
    return found
