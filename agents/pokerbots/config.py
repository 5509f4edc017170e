"""The config of an MIT Pokerbots bot, and the one table that it plays."""

import logging
from functools import cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, PrivateAttr, ValidationInfo, field_validator

from arena.agents.config import base_directory
from arena.agents.loading.commands_file import COMMANDS
from arena.agents.pokerbots.build import BUILD_SECONDS, Build
from arena.agents.pokerbots.dealer import PokerbotsAgent, Program
from arena.agents.pokerbots.folder import Commands, files_in, read_commands
from arena.agents.pokerbots.skeleton import Skeleton
from arena.agents.remote.program import ProgramConfig
from arena.cards.rng import Rng
from arena.errors import InputError, RunError
from arena.game.own_table import OwnTable
from arena.game.stakes import Stakes
from arena.game.state import GameState
from arena.simulation.agent import Agent

USUAL_TABLE = OwnTable(players=2, stack=400, small_blind=1, big_blind=2, max_raises=None)
USUAL_ROUNDS = 1000
_CONSTANTS = {"stack": "STARTING_STACK", "small_blind": "SMALL_BLIND", "big_blind": "BIG_BLIND"}

_Chips = Annotated[int | None, Field(gt=0, lt=10**9)]


class PokerbotsConfig(ProgramConfig):
    type: Literal["pokerbots"] = "pokerbots"
    source: Path = Field(alias="folder")
    stack: _Chips = None
    small_blind: _Chips = None
    big_blind: _Chips = None
    rounds: int | None = Field(default=None, gt=0)
    clock: float = Field(default=30, gt=0)
    _commands: Commands = PrivateAttr()
    _table: OwnTable = PrivateAttr()
    _rounds: int = PrivateAttr()
    _build: Build | None = PrivateAttr(None)

    fixed_table: ClassVar[bool] = True
    process_per_instance: ClassVar[bool] = True
    # The skeletons connect to "localhost", by name.
    system_files: ClassVar[tuple[str, ...]] = ("/etc/hosts", "/etc/nsswitch.conf")

    @field_validator("source")
    @classmethod
    def _find_folder(cls, folder: Path, info: ValidationInfo) -> Path:
        folder = base_directory(info.context) / folder.expanduser()
        try:
            if (folder / COMMANDS).is_file():
                return folder.resolve()
        except OSError as error:
            raise ValueError(error.strerror) from None
        raise ValueError(f"there is no {COMMANDS} in {folder}")

    def model_post_init(self, context: Any) -> None:
        self._commands = read_commands(self.source)
        skeleton = Skeleton(self.source, self.files())
        if variant := skeleton.refused_variant():
            raise InputError(
                f"it was written for {variant.name}, which has {variant.difference}; the arena "
                "deals only no-limit hold'em"
            )
        if variant := skeleton.variant_played_plain():
            _warn_once(
                f"{self.source.name} was written for {variant.name}. Here {variant.difference}."
            )
        self._table = self._read_table(skeleton)
        self._rounds = self.rounds or skeleton.constant("NUM_ROUNDS", "rounds") or USUAL_ROUNDS
        if self._commands.build:
            self._build = Build(self._commands.build)

    def _read_table(self, skeleton: Skeleton) -> OwnTable:
        amounts = {
            key: getattr(self, key) or skeleton.constant(name, key)
            for key, name in _CONSTANTS.items()
        }
        table = USUAL_TABLE._replace(**{key: value for key, value in amounts.items() if value})
        if unknown := [key for key, value in amounts.items() if value is None]:
            assumed = ", ".join(f'"{key}": {getattr(table, key)}' for key in unknown)
            _warn_once(
                f"{self.source.name} does not state all its stakes, so it plays as with "
                f'{{"type": "pokerbots", "folder": ..., {assumed}}}'
            )
        if not table.small_blind < table.big_blind < table.stack:
            raise InputError(
                f"its small blind ({table.small_blind}), big blind ({table.big_blind}) and stack "
                f"({table.stack}) must each be above the one before"
            )
        return table

    @property
    def build_seconds(self) -> float:
        return BUILD_SECONDS if self._build else 0

    def make(self) -> Agent:
        folder, policy = self.source.absolute(), self._policy
        if self._build:
            folder = self._build.built_copy(folder, policy)
        if policy:
            policy = policy._replace(readable=[*policy.readable, str(folder)])
        program = Program(self._commands.run, folder, policy, self._build, self.clock, self._rounds)
        return PokerbotsAgent(program, self._check_table)

    def default_name(self, stem: str | None, agent: Agent) -> str:
        return stem or self.source.name

    def folder(self) -> Path:
        return self.source

    def files(self) -> list[Path]:
        return files_in(self.source.resolve())

    def own_table(self) -> OwnTable:
        return self._table

    def check_stakes(self, stakes: Stakes) -> None:
        is_fixed = stakes.max_players == 2 and stakes.min_stack_bb == stakes.max_stack_bb
        if not (is_fixed and self._can_play(stakes.draw(Rng(0)))):
            raise InputError(
                f"it plays only the table in its skeleton ({self._table}), which is "
                f"{self._table.flags()}, without antes or rake"
            )

    def _check_table(self, state: GameState) -> None:
        if not self._can_play(state):
            raise RunError(
                f"{self.name or self.source.name} plays only the table in its skeleton "
                f"({self._table}), with a chip of 1 and without antes or rake"
            )

    def _can_play(self, state: GameState) -> bool:
        """A cap on raises does no harm: the bot is told that its raise was a call."""
        table = self._table
        own = GameState(
            [table.stack] * table.players,
            small_blind=table.small_blind,
            big_blind=table.big_blind,
            max_raises=state.max_raises,
            chip=1,
        )
        return (state.starting_stacks, state.rules) == (own.starting_stacks, own.rules)


@cache
def _warn_once(message: str) -> None:
    logging.getLogger("arena").warning("%s", message)
