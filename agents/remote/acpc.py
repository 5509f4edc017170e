"""A bot in any language, run as a process and dealt to over the ACPC protocol."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, PrivateAttr, field_validator

from arena.agents.config import ConfigModel, base_directory, files_under
from arena.agents.remote.acpc_dealer import AcpcAgent, BotPool
from arena.agents.remote.acpc_protocol import Game, raise_limit
from arena.agents.remote.program import ProgramConfig
from arena.cards.rng import Rng
from arena.errors import InputError
from arena.game.own_table import OwnTable
from arena.game.stakes import Stakes
from arena.game.state import GameState
from arena.simulation.agent import Agent


class BuiltInGame(ConfigModel):
    """The game that a bot was written for. The defaults are the competition's heads-up game."""

    players: int = Field(default=2, ge=2)
    stack: int = Field(default=20_000, gt=0)
    small_blind: int = Field(default=50, ge=0)
    big_blind: int = Field(default=100, gt=0)
    max_raises: int | None = Field(default=None, ge=0)


class AcpcConfig(ProgramConfig):
    type: Literal["acpc"] = "acpc"
    command: tuple[str, ...] = Field(min_length=1)
    game: BuiltInGame | None = None
    processes: int = Field(default=1, ge=1, le=64)
    max_restarts: int = Field(default=5, ge=0)
    start_timeout: float = Field(default=30, gt=0)
    needs: tuple[str, ...] = Field(default=(), alias="files")
    _base: Path = PrivateAttr()

    fixed_table: ClassVar[bool] = True

    @field_validator("command", mode="before")
    @classmethod
    def _check_command(cls, command: object) -> object:
        if not isinstance(command, list | tuple) or "{port}" not in str(command):
            raise ValueError('expected a list with the port in it: ["./bot", "{host}", "{port}"]')
        if any("\0" in str(word) for word in command):
            raise ValueError("a word has a NUL character in it")
        return command

    def model_post_init(self, context: Any) -> None:
        self._base = base_directory(context)

    def make(self) -> Agent:
        program = self.command[0]
        if not shutil.which(self._base.absolute() / program if os.sep in program else program):
            where = f"from {self._base}" if os.sep in program else "on the PATH"
            raise InputError(f'command: found no executable "{program}" {where}')
        files_under(self._base, self.needs)
        pool = BotPool(
            self.command, self._base, self._policy, self.start_timeout, self.max_restarts
        )
        return AcpcAgent(pool, self._game_at)

    def _game_at(self, state: GameState) -> Game:
        """The game at a table, or a ValueError if this bot cannot play it."""
        game = Game.of(state)
        if self.game and game.capped() != Game(**dict(self.game)).capped():
            built_in = ", ".join(f"{key} {value}" for key, value in self.game)
            raise ValueError(f"it plays only its own game ({built_in})")
        return game

    def check_stakes(self, stakes: Stakes) -> None:
        try:
            if stakes.min_players != stakes.max_players:
                raise ValueError("set --min-players and --max-players to the same number")
            if stakes.min_stack_bb != stakes.max_stack_bb:
                raise ValueError("set --min-stack-bb and --max-stack-bb to the same number")
            if stakes.rules.small_blind % 1 or stakes.rules.big_blind % 1:
                raise ValueError("--small-blind and --big-blind must be whole numbers")
            self._game_at(stakes.draw(Rng(0)))
        except ValueError as error:
            advice = f"; use {_flags(self.game)}" if self.game else ""
            message = f"an ACPC bot cannot be told these settings: {error}{advice}"
            raise InputError(message) from None

    def own_table(self) -> OwnTable | None:
        return OwnTable(**dict(self.game)) if self.game else None

    def raise_limit(self, players: int) -> int:
        return raise_limit(players)

    def max_tables(self, concurrency: int | None) -> int:
        return self.processes

    def _is_own_file(self, index: int) -> bool:
        """Whether a word of the command is a file of the bot's, and not an installed program."""
        word = self.command[index]
        if index == 0 and (os.sep not in word or Path(word).is_absolute()):
            return False
        return os.path.isfile(self._base / word)  # noqa: PTH113 (Path's raises on a long word)

    def files(self) -> list[Path]:
        base = self._base.resolve()
        named = [base / word for at, word in enumerate(self.command) if self._is_own_file(at)]
        return [*named, *files_under(base, self.needs)]

    def moved(self, move: Callable[[Path], Path]) -> Self:
        base = self._base.resolve()

        def from_base(word: str) -> str:
            return os.path.relpath(Path(word).resolve(), base) if Path(word).is_absolute() else word

        command = tuple(
            from_base(word) if self._is_own_file(at) else word
            for at, word in enumerate(self.command)
        )
        config = self.model_copy(update={"command": command, "needs": ()})
        config._base = move(base)
        return config


def _flags(game: BuiltInGame) -> str:
    depth = f"{game.stack / game.big_blind:.12g}"
    return (
        f"{game.players} players and --small-blind {game.small_blind} --big-blind {game.big_blind} "
        f"--min-stack-bb {depth} --max-stack-bb {depth} --max-raises {game.max_raises}".lower()
    )
