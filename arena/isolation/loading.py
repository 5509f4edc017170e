"""Reads a field without running its code here: a process of its own describes each bot."""

from pathlib import Path

from arena._util.text import without_surrogates
from arena.agents.config import MAX_NAME_LENGTH, AgentConfig
from arena.agents.loading.field import Field, FieldReader
from arena.agents.loading.needed_files import files_needed_by
from arena.agents.loading.python_config import PythonConfig
from arena.agents.opened_files import OpenedFiles
from arena.agents.registry import config_from
from arena.errors import InputError
from arena.isolation.connection import Limits, start_bot
from arena.isolation.launch import BotFiles
from arena.isolation.logs import Log
from arena.isolation.process import ProcessError
from arena.isolation.protocol import MAX_ERROR_CHARACTERS, Profile
from arena.isolation.proxy import IsolatedBot

_RUN_CODE = ("python", "object", "acpc", "pokerbots")


class _Discarded(Log):
    def write(self, data: bytes) -> None:
        """The bot loads again to play, and its log gets the same output then."""


class IsolatingReader(FieldReader):
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.is_stopped = False
        """Set it to end the reading in other threads."""
        self._described: dict[tuple[Path, str], Profile] = {}
        self._opened_by: dict[Path, OpenedFiles] = {}  # as each of those files was described
        self._shown_to: dict[Path, set[Path]] = {}  # in a sandbox, by each bot's own file

    def read(self, field: Field) -> list[AgentConfig]:
        configs = super().read(field)
        if self.limits.sandbox and not self.limits.in_league:  # a league has its own rule
            for config in configs:
                if config.origin and (names := config.variables()):
                    raise InputError(
                        f"{config.origin}: it would send ${{{names[0]:.80}}} past the --sandbox; "
                        "if it is your own, give it as inline JSON"
                    )
        # A loaded agent comes back as its config, without being checked again.
        return [self.checked(each, None) if self._is_exposed(each) else each for each in configs]

    def _is_exposed(self, config: AgentConfig) -> bool:
        return config.isolation is None and (self.limits.in_league or config.type in _RUN_CODE)

    def classes_in(self, file: Path) -> list[str]:
        whole = config_from({"type": "python", "class": f"{file.name}:"}, file.parent)
        profiles = self._describe(self._isolated(whole, Profile()))
        self._opened_by[file] = whole.opened
        self._described |= {(file, name): profile for name, profile in profiles.items()}
        return self.seated_among(profiles)

    def seated_among(self, profiles: dict[str, Profile]) -> list[str]:
        return list(profiles)

    def checked(self, config: AgentConfig, stem: str | None) -> AgentConfig:
        config = config.with_isolation(None).with_nothing_opened()
        if not self._is_exposed(config):
            return super().checked(config, stem)
        profile = None
        if isinstance(config, PythonConfig) and not (config.params or config.changes):
            script = config.script()
            profile = script and self._described.get((script, config.target.rpartition(":")[2]))
            if script in self._opened_by:
                config.opened.update(self._opened_by[script])
        profile = profile or self._describe(self._isolated(config, Profile())).get("")
        if profile is None or profile.error:
            cause = profile.error if profile else 'class: expected "file.py:Class"'
            raise InputError(str(cause)[-MAX_ERROR_CHARACTERS:])
        name = config.name or (stem or profile.name or config.type)[:MAX_NAME_LENGTH]
        named = config.model_copy(update={"name": without_surrogates(name)})
        isolated = self._isolated(named, profile)
        if self.limits.sandbox and not self.limits.in_league:  # a league knows what each owns
            self._refuse_sight_of_rivals(isolated)
        return isolated

    def _refuse_sight_of_rivals(self, config: AgentConfig) -> None:
        """A sandbox shows a bot the files that it names, which must not be a rival's source."""
        if not isinstance(config, PythonConfig) or (script := config.script()) is None:
            return
        self._shown_to.setdefault(script, set()).update(files_needed_by(config))
        for reader, shown in self._shown_to.items():
            if rivals := sorted(shown & self._shown_to.keys() - {reader}):
                raise InputError(
                    f"{reader.name} imports or names its rival {rivals[0].name}, which the "
                    "--sandbox would then show it; for bots of your own, use --isolate alone"
                )

    def files_of(self, config: AgentConfig) -> BotFiles:
        """What a sandbox must let the bot read. It is asked before any of those files is used."""
        return BotFiles.of(files_needed_by(config) if self.limits.sandbox else [])

    def _isolated(self, config: AgentConfig, profile: Profile) -> AgentConfig:
        bot = IsolatedBot(self.limits, profile, BotFiles())
        isolated = config.with_isolation(bot)
        if isinstance(isolated, PythonConfig):
            isolated.script()  # from now on, editing the file changes nothing
        bot.files = self.files_of(isolated)
        return isolated

    def _describe(self, config: AgentConfig) -> dict[str, Profile]:
        assert isinstance(config.isolation, IsolatedBot)
        starting = start_bot(
            config, self.limits, config.isolation.files, _Discarded(), describe=True
        )
        try:
            while not self.is_stopped:  # it awaits only to let other tasks run, and has none here
                starting.send(None)
            starting.throw(KeyboardInterrupt)
        except StopIteration as done:
            process, _, reply = done.value
        except ProcessError as error:
            raise InputError(f"as it loaded, it {error}") from None
        process.stop()
        if reply is None or reply.error:
            raise InputError(str(reply and reply.error)[-MAX_ERROR_CHARACTERS:])
        profiles: dict[str, Profile] = reply.agents
        return profiles
