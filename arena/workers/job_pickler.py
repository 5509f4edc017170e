"""Turns a job into bytes for our own workers, with any class that they could not import."""

import io
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import PathFinder
from operator import attrgetter
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from arena.agents.import_path import path_without_bots
from arena.agents.loading import bot_files
from arena.agents.loading.import_isolation import BotFolder, bot_folder, helpers
from arena.agents.loading.python_config import ObjectConfig
from arena.errors import InputError
from arena.simulation.agent import Agent
from arena.workers.job import Job


def _is_off_import_path(module: str) -> bool:
    return PathFinder.find_spec(module.partition(".")[0], path_without_bots()) is None


def _import_bot(path: Path, version: bot_files.Version) -> ModuleType:
    return bot_files.import_file(path.resolve(), version)


def _bot_class(path: Path, version: bot_files.Version, name: str) -> Any:
    return getattr(_import_bot(path, version), name)


def _import_helper(name: str, folder: Path, roots: list[Path]) -> ModuleType:
    home = bot_folder(folder.resolve())
    home.roots = list(dict.fromkeys([*(str(root.resolve()) for root in roots), *home.roots]))
    return bot_files.import_module(name, home.path)


def _member(module: ModuleType, name: str) -> Any:
    return attrgetter(name)(module)


class JobPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends what a loaded bot defines by its file, since no plain import would find it."""

    def __init__(self, move: Callable[[Path], Path] = Path) -> None:
        self._packed, self._move = io.BytesIO(), move
        super().__init__(self._packed)
        self.files: set[Path] = set()
        """The bots' files that the job has turned out to need."""
        self._bots = {module: (path, version) for path, version, module in bot_files.loaded_files()}
        self._helpers: dict[int, tuple[BotFolder, str]] = {}
        self._modules = defaultdict(list, {module.__name__: [module] for module in self._bots})
        for folder, name, module in helpers():
            self._helpers[id(module)] = folder, name
            self._modules[name].append(module)

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType) and value in self._bots:
            path, version = self._bots[value]
            self.files |= {path, *bot_folder(path.parent).files()}
            return _import_bot, (self._move(path), version)
        if id(value) in self._helpers:
            folder, name = self._helpers[id(value)]
            self.files |= set(folder.files())
            roots = [self._move(Path(root)) for root in folder.roots]
            return _import_helper, (name, self._move(folder.path), roots)
        if isinstance(value, type | FunctionType):
            for module in self._modules.get(value.__module__, ()):
                with suppress(AttributeError):
                    if _member(module, value.__qualname__) is value:
                        return _member, (module, value.__qualname__)
        if isinstance(value, type) and issubclass(value, Agent) and value in bot_files.sources:
            path, version = bot_files.sources[value]  # of a version that has been replaced
            self.files.add(path)
            return _bot_class, (self._move(path), version, value.__name__)
        return super().reducer_override(value)

    def pack(self, job: Job[Any]) -> bytes:
        modules = {
            base.__module__
            for config in job.configs
            if isinstance(config, ObjectConfig)
            for base in config.agent_class.__mro__
        }
        by_value = [
            sys.modules[name]
            for name in (modules & sys.modules.keys()) - cloudpickle.list_registry_pickle_by_value()
            if name.partition(".")[0] not in {"arena", *sys.stdlib_module_names}
            and _is_off_import_path(name)
        ]
        for module in by_value:
            cloudpickle.register_pickle_by_value(module)
        try:
            self.dump(job)
        except Exception as error:
            raise InputError(
                f"an agent cannot be sent to the workers ({error}); acquire such things in its "
                "`open`, or pass workers=0 to play in this process"
            ) from error
        finally:
            for module in by_value:
                cloudpickle.unregister_pickle_by_value(module)
        return self._packed.getvalue()


def pack(job: Job[Any]) -> bytes:
    return JobPickler().pack(job)
