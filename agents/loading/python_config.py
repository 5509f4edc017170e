"""A user's own Agent subclass, named in a config or handed to a run as a class or an instance."""

import inspect
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from copy import deepcopy
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, ModelWrapValidatorHandler, PrivateAttr, model_validator

from arena.agents.config import AgentConfig, base_directory, files_under
from arena.agents.loading import bot_files
from arena.agents.loading.arguments import as_written, split_arguments
from arena.agents.loading.import_isolation import bot_folder
from arena.agents.loading.import_scan import Import, neighbours
from arena.agents.pypokerengine import players
from arena.cards.rng import Rng
from arena.errors import InputError, did_you_mean
from arena.simulation.agent import Agent

MAX_SEARCHED_ITEMS = 64  # a larger container holds data, not agents


def agents_defined_in(module: ModuleType) -> dict[str, Any]:
    """The Agent subclasses that a module defines and that can act, unless named as private.

    Without any, what makes its PyPokerEngine players.
    """
    agents = {
        name: value
        for name, value in bot_files.agent_classes(module).items()
        if value.act is not Agent.act and not (name.startswith("_") or inspect.isabstract(value))
    }
    return agents or players.players_defined_in(module)


def _construct(factory: Callable[..., Agent], params: dict[str, Any], label: str) -> Agent:
    try:
        agent = _as_agent(factory(**deepcopy(params)), label)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot build {label}: {bot_files.describe_failure(error)}") from error
    if type(agent).act is Agent.act:
        raise InputError(f"{label} must define `async def act(self, hand_id, state)`")
    if not _is_async(agent.act):
        raise InputError(f"{label}.act must be defined with `async def`")
    for hook in ("open", "close"):  # "open" is also a poker word
        if not _is_async(getattr(agent, hook)):
            raise InputError(
                f"{label}.{hook} must be `async def {hook}(self)`, which a run calls once per "
                "worker; if you mean something else by it, give that another name"
            )
    for inner in agents_within(vars(agent)):
        if type(inner.rng) is Rng:  # only a seated agent's is seeded, so those it wraps share it
            object.__setattr__(inner, "rng", agent.rng)
    return agent


def _as_agent(made: object, label: str) -> Agent:
    if isinstance(made, Agent):
        return made
    if not players.base_class_of(made):
        raise InputError(f"{label} must return a {players.BASE_CLASS}, not {made!r:.60}")
    from arena.agents.pypokerengine.agent import PyPokerEngineAgent

    return PyPokerEngineAgent(made)


def _is_async(method: Any) -> bool:
    return callable(method) and inspect.iscoroutinefunction(inspect.unwrap(method))


def agents_within(value: object, depth: int = 4) -> Iterator[Agent]:
    if isinstance(value, Agent):
        yield value
        value = vars(value)
    if depth and isinstance(value, dict | list | tuple) and len(value) <= MAX_SEARCHED_ITEMS:
        for item in value.values() if isinstance(value, dict) else value:
            yield from agents_within(item, depth - 1)


class PythonConfig(AgentConfig):
    type: Literal["python"] = "python"
    target: str = Field(alias="class")
    params: dict[str, Any] = Field(default_factory=dict)
    needs: tuple[str, ...] = Field(default=(), alias="files")
    import_from: str | None = None  # the folder that paths and modules count from
    sees_all_cards: bool = False
    is_users_python: ClassVar[bool] = True
    _base: Path = PrivateAttr()
    _script: Path | None = PrivateAttr(None)
    _version: bot_files.Version | None = PrivateAttr(None)
    _arguments: str = PrivateAttr("")  # those written after the class, which its name shows

    @model_validator(mode="wrap")
    @classmethod
    def _take_arguments(cls, data: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        """Move the arguments in "file.py:Class(value=0.6)" to `params`."""
        target = data.get("class") if isinstance(data, dict) else None
        written = split_arguments(target) if isinstance(target, str) else None
        if written is None:
            return validate(data)
        config = validate(data | {"class": written.target})
        if repeated := sorted(written.values.keys() & config.params.keys()):
            raise InputError(f"{repeated[0]} is given both after the class and in params")
        config.params.update(written.values)
        if written.values and "name" not in written.values:
            config._arguments = as_written(written.values)
        return config

    def model_post_init(self, context: Any) -> None:
        self._base = base_directory(context)
        if self.import_from is not None:
            self._base = (self._base / self.import_from).resolve()
            if not os.path.isdir(self._base):  # noqa: PTH112 (Path's raises on a name too long)
                raise InputError(f"import_from: there is no folder {self._base}")
        files_under(self._base, self.needs)
        bot_files.refresh(self._base)

    @property
    def base(self) -> Path:
        """The folder that `class` and `files` count from."""
        return self._base

    def script(self) -> Path | None:
        """The file of a "file.py:Class". The first call fixes the version that will be run."""
        source = self.target.rpartition(":")[0]
        if not source:
            raise InputError(f'class: expected "file.py:Class" or "module:Class": "{self.target}"')
        if self._script is None:
            self._base = self._base.absolute()  # on a cluster it arrives relative
            if source.lower().endswith(".py"):
                path = (self._base / Path(source).expanduser()).resolve()
                self._version, self._script = self._version or bot_files.current_version(path), path
        return self._script

    def _module(self) -> ModuleType:
        script = self.script()
        if script and self._version:
            return bot_files.import_file(script, self._version)
        return bot_files.import_module(self.target.rpartition(":")[0], self._base)

    def agents_in_module(self) -> dict[str, Any]:
        return agents_defined_in(self._module())

    @property
    def agent_class(self) -> Any:
        """A subclass of Agent, or the class or the `setup_ai` of a PyPokerEngine player."""
        module, name = self._module(), self.target.rpartition(":")[2]
        found = getattr(module, name, None)
        if found is None:
            hint = did_you_mean(name, agents_defined_in(module))
            raise InputError(f'class: there is no "{self.target}": {hint}')
        is_bot = inspect.isclass(found) and (
            issubclass(found, Agent) or players.base_class_of(found)
        )
        if not (is_bot or name == players.FACTORY):
            raise InputError(f'class: "{self.target}" is not a subclass of arena.Agent')
        return found

    def make(self) -> Agent:
        found = self.agent_class
        with self.own_imports():
            agent = _construct(found, self.params, self.target.rpartition(":")[2])
        if self.sees_all_cards:
            object.__setattr__(agent, "sees_all_cards", True)  # also for a frozen dataclass
        return agent

    def own_imports(self) -> AbstractContextManager[None]:
        return nullcontext() if self.isolation else bot_folder(self.folder()).entered()

    def working_directory(self) -> str | None:
        return None if self.isolation else bot_folder(self.folder()).working_directory

    def folder(self) -> Path:
        return script.parent if (script := self.script()) else self._base

    def default_name(self, stem: str | None, agent: Agent) -> str:
        return stem or f"{agent.name or self.target.rpartition(':')[2]}{self._arguments}"

    def files(self) -> list[Path]:
        """The bot's file, the neighbours that it imports, and those in `params` and `files`."""
        script = self.script()
        own = [script] if script else []
        if not (script or self.isolation) and (file := getattr(self._module(), "__file__", None)):
            own.append(Path(file))
        folder = self.folder()
        places = dict.fromkeys([Path.cwd(), self._base, folder])  # a bot may read from any of them
        named = [at / text for text in texts_in(self.params) for at in places]
        listed = files_under(self._base.resolve(), self.needs)
        if self._version:
            own += [Path(os.path.normpath(folder / file)) for file in self._version.neighbours]
        else:
            own += sorted(neighbours([Import(0, self.target.rpartition(":")[0])], folder))
        found = [*own, *bot_folder(folder).files(), *filter(os.path.isfile, named), *listed]
        return list(dict.fromkeys(found))

    def moved(self, move: Callable[[Path], Path]) -> Self:
        sent = {file.resolve() for file in self.files()}

        def relocated(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: relocated(item) for key, item in value.items()}
            if type(value) in (list, tuple):
                return type(value)(map(relocated, value))
            if (
                isinstance(value, str | Path)
                and str(value).startswith("/")
                and "\0" not in str(value)
            ):
                path = Path(value).resolve()
                if path in sent or (path != path.parent and any(path in f.parents for f in sent)):
                    return type(value)(move(path))
            return value

        source, _, name = self.target.rpartition(":")
        if script := self.script():
            source = os.path.relpath(script, self._base.resolve())
        config = self.model_copy(
            update={"target": f"{source}:{name}", "params": relocated(self.params)}
        )
        config._base, config._script = move(self._base), None
        return config


def texts_in(value: object) -> Iterator[str]:
    """Every text or path in a nest of dicts and lists."""
    if isinstance(value, str | Path):
        yield str(value)
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts_in(item)


class ObjectConfig(AgentConfig):
    """A class to call, or an instance to copy. It reaches the workers by cloudpickle."""

    type: Literal["object"] = "object"
    source: Any = Field(exclude=True)
    params: dict[str, Any] = Field(default_factory=dict, exclude=True)  # for a class
    is_users_python: ClassVar[bool] = True

    @property
    def agent_class(self) -> Any:
        return self.source if inspect.isclass(self.source) else self.source.__class__

    @property
    def origin(self) -> Path | None:
        file = getattr(sys.modules.get(self.agent_class.__module__), "__file__", None)
        return Path(file) if file else None

    def make(self) -> Agent:
        factory: Any = (
            self.source if inspect.isclass(self.source) else lambda: deepcopy(self.source)
        )
        return _construct(factory, self.params, self.agent_class.__name__)

    def default_name(self, stem: str | None, agent: Agent) -> str:
        return str(agent.name or self.agent_class.__name__)
