"""What every agent's config is built on."""

import os
from collections.abc import Callable, Collection, Iterable
from contextlib import AbstractContextManager, nullcontext, suppress
from copy import deepcopy
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, ClassVar, Protocol, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    PrivateAttr,
    StringConstraints,
    ValidationInfo,
    model_validator,
)

from arena.agents.opened_files import OpenedFiles
from arena.errors import InputError, did_you_mean
from arena.game.own_table import OwnTable
from arena.game.stakes import MAX_SEATS, Stakes
from arena.simulation.agent import Agent

MAX_NAME_LENGTH = 200


def base_directory(context: Any) -> Path:
    """The directory that a config's paths count from: its file's, or else the current one."""
    return Path((context or {}).get("base", ".")).absolute()


def _existing_file(path: Path, info: ValidationInfo) -> Path:
    path = base_directory(info.context) / path.expanduser()
    try:
        if path.is_file():
            return path.resolve()
    except OSError as error:
        raise ValueError(error.strerror) from None
    raise ValueError(f"there is no file {path}")


ConfigPath = Annotated[Path, AfterValidator(_existing_file)]
"""A file that must exist, named relative to the config."""


def files_under(base: Path, names: Iterable[str]) -> list[Path]:
    """The files that a config's `files` lists: each entry is a file or a whole folder."""
    found = []
    for name in names:
        if not os.path.exists(path := base / name):  # noqa: PTH110 (Path's raises on a long name)
            raise InputError(f"files: there is no {path}")
        inside = sorted(path.rglob("*")) if path.is_dir() else [path]
        found += [file for file in inside if file.is_file() and file.suffix != ".pyc"]
    return found


def table_sizes_of(agent: Agent) -> list[int] | None:
    """The numbers of seats that an agent declares that it plays, or None if it plays any."""
    sizes = agent.table_sizes
    if sizes is None:
        return None
    is_list = isinstance(sizes, Collection) and len(sizes) > 0
    if is_list and all(size in range(2, MAX_SEATS + 1) for size in sizes):
        return sorted({int(size) for size in sizes})
    raise InputError(
        f"table_sizes must list numbers of seats from 2 to {MAX_SEATS}, such as [2] or "
        f"range(2, 7), not {sizes!r:.60}"
    )


Probability = Annotated[float, Field(ge=0, le=1)]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME_LENGTH)
]


class ConfigModel(BaseModel):
    """Any object in a config. An unknown key is refused, with the nearest valid one."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, dict):
            valid = {field.alias or name for name, field in cls.model_fields.items()}
            for key in data:
                if key not in valid:
                    raise ValueError(f'unknown key "{key!s:.80}": {did_you_mean(str(key), valid)}')
        return data


class Own(Enum):
    """Among an agent's changed attributes, stands for the instance that they will be set on."""

    AGENT = "agent"
    RNG = "rng"


class Isolation(Protocol):
    """Runs an agent in another process. arena.isolation has the implementation."""

    tables: int  # how many hands it should play at once

    @property
    def own_files(self) -> list[Path] | None:
        """All that a cluster's worker may be sent for it, where a league has decided that."""

    def proxy(self, config: "AgentConfig") -> Agent: ...


class AgentConfig(ConfigModel):
    """A recipe for an agent. A run builds as many instances from it as it needs."""

    type: str
    name: Name | None = None

    _changes: dict[str, Any] = PrivateAttr(default_factory=dict)
    _origin: Path | None = PrivateAttr(None)
    _isolation: Isolation | None = PrivateAttr(None)
    _opened: OpenedFiles = PrivateAttr(default_factory=OpenedFiles)

    is_users_python: ClassVar[bool] = False
    """Whether it runs a user's Python code, which may open any file."""

    fixed_table: ClassVar[bool] = False
    """Whether its runs should default to whole chips, one stack depth and one table size."""

    process_per_instance: ClassVar[bool] = False
    """Whether each instance runs a program, so that a worker should default to one table."""

    is_remote: ClassVar[bool] = False
    """Whether another program makes its decisions, so that each is slow beside the arena's work."""

    uses_network: ClassVar[bool] = False
    """Whether it is only the arena's own client for a server."""

    def make(self) -> Agent:
        """A new instance. Subclasses write this; callers use `build`."""
        raise NotImplementedError

    def build(self) -> Agent:
        isolation = self.isolation
        agent = isolation.proxy(self) if isolation else self.make()
        if not isolation and self._changes:
            own = {id(Own.AGENT): agent, id(Own.RNG): agent.rng}
            vars(agent).update(deepcopy(self._changes, own))
        if self.name is not None:
            with suppress(AttributeError):  # a read-only name; runs go by the config's
                object.__setattr__(agent, "name", self.name)  # also for a frozen dataclass
        return agent

    def own_imports(self) -> AbstractContextManager[None]:
        """A block within which any import, also that of an unpickling, is the agent's own."""
        return nullcontext()

    def working_directory(self) -> str | None:
        """Where the agent's code has moved with `os.chdir`, and so expects to be as it plays."""
        return None

    @property
    def isolation(self) -> Isolation | None:
        """If it is set, nothing in this process may import the agent's code."""
        return self._isolation

    def with_isolation(self, isolation: Isolation | None) -> Self:
        config = self.model_copy()
        config._isolation = isolation
        return config

    @property
    def origin(self) -> Path | None:
        """The file through which the agent came into the field."""
        return self._origin

    def with_origin(self, file: Path) -> Self:
        config = self.model_copy()
        config._origin = file.absolute()
        return config

    @property
    def changes(self) -> dict[str, Any]:
        """Attributes that are set on each instance once it is made."""
        return self._changes

    def with_changes(self, attributes: dict[str, Any]) -> Self:
        config = self.model_copy()
        config._changes = self._changes | attributes
        return config

    def in_place_of(self, other: "AgentConfig") -> Self:
        """This config, with whatever the run has attached to the one that it replaces."""
        return self

    def default_name(self, stem: str | None, agent: Agent) -> str:
        """The name to go by without one, given the stem of the config's file and an instance."""
        return stem or self.type

    def files(self) -> list[Path]:
        """The files that the config declares. `needed_files.files_of` has the whole list."""
        return [value for _, value in self if isinstance(value, Path)]

    @property
    def opened(self) -> OpenedFiles:
        """What the agent has opened so far, in any process. Copies of a config share it."""
        return self._opened

    def with_nothing_opened(self) -> Self:
        config = self.model_copy()
        config._opened = OpenedFiles()
        return config

    def folder(self) -> Path:
        """The folder that the agent's own files are in."""
        return Path.cwd()

    def moved(self, move: Callable[[Path], Path]) -> Self:
        """The config for a machine that keeps each file or folder at `move(path)`."""
        paths = {key: move(value) for key, value in self if isinstance(value, Path)}
        return self.model_copy(update=paths)

    def variables(self) -> list[str]:
        """The environment variables that it would send to its server."""
        return []

    def max_tables(self, concurrency: int | None) -> int | None:
        """The most hands that the agent plays at once in a worker, given `--concurrency`."""
        return None

    def own_table(self) -> OwnTable | None:
        """The table that the agent was written for, if it plays no other. Runs default to it."""
        return None

    def raise_limit(self, players: int) -> int | None:
        """The highest cap on raises per street that the agent can play under, if it has one."""
        return None

    def check_stakes(self, stakes: Stakes) -> None:
        """Raise InputError if the agent cannot play at these tables."""
