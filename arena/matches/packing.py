"""Turns a job into bytes for our own workers, with any class that they could not import."""

import sys
from importlib.machinery import PathFinder
from typing import Any

import cloudpickle

from arena.agents.bot_folders import path_without_bots
from arena.agents.python import ObjectConfig
from arena.errors import InputError
from arena.matches.job import Job


def _off_the_path(module: str) -> bool:
    return PathFinder.find_spec(module.partition(".")[0], path_without_bots()) is None


def pack(job: Job[Any]) -> bytes:
    homes = {
        base.__module__
        for config in job.configs
        if isinstance(config, ObjectConfig)
        for base in config.agent_class.__mro__
    }
    by_value = [
        sys.modules[name]
        for name in (homes & sys.modules.keys()) - cloudpickle.list_registry_pickle_by_value()
        if name.partition(".")[0] not in {"arena", *sys.stdlib_module_names} and _off_the_path(name)
    ]
    for module in by_value:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(job))
    except Exception as error:
        raise InputError(
            f"an agent cannot be sent to the workers ({error}); acquire such things in its "
            "`open`, or pass workers=0 to play in this process"
        ) from error
    finally:
        for module in by_value:
            cloudpickle.unregister_pickle_by_value(module)
