"""The config class of each `type`. Only the kinds that a field uses are ever imported."""

from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pydantic import ValidationError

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
    "chat": "arena.agents.chat.config:ChatConfig",
    "folding": "arena.agents.folding:FoldingConfig",
    "http": "arena.agents.remote.http:HttpConfig",
    "pokerbots": "arena.agents.pokerbots.config:PokerbotsConfig",
    "preflop_chart": "arena.agents.preflop_chart:PreflopChartConfig",
    "pro": "arena.agents.pro.agent:ProConfig",
    "pro_deep": "arena.agents.pro.deep:ProDeepConfig",
    "pro_v1": "arena.agents.pro.agent:FirstProConfig",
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


def config_from(data: Any, base: Path) -> AgentConfig:
    """The config that parsed JSON describes. Its paths count from `base`."""
    if not isinstance(data, dict):
        raise InputError('expected a JSON object such as {"type": "calling"}')
    if not isinstance(data.get("type"), str):
        misspelt = (key for key in data if '"type"' in did_you_mean(str(key), ["type"]))
        if "type" not in data and (key := next(misspelt, None)):
            raise InputError(f'unknown key "{key}": did you mean "type"?')
        raise InputError(f"type: required, as one of: {', '.join(sorted(CONFIGS))}")
    kind = data["type"].strip().lower()
    try:
        return config_class(kind).model_validate(data | {"type": kind}, context={"base": base})
    except ValidationError as error:
        raise InputError(_explain(error)) from None
    except UnicodeEncodeError as error:  # pydantic cannot carry half of a surrogate pair
        raise InputError(error.object.encode(errors="backslashreplace").decode()) from None


def _explain(error: ValidationError) -> str:
    problems: list[str] = []
    for problem in error.errors()[:3]:
        place = "".join(f"[{at}]" if isinstance(at, int) else f".{at}" for at in problem["loc"])
        cause = problem["msg"].removeprefix("Value error, ").replace("valid tuple", "list")
        if isinstance(problem["input"], str | int | float) and problem["type"] != "value_error":
            cause += f", not {problem['input']!r:.60}"
        if problem["type"] != "too_short" or not problems:
            problems.append(f"{place[1:]:.200}: {cause}" if place else cause)
    return "; ".join(problems)
