"""One running ACPC bot: its game file, its greeting, and its answers."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from arena.agents.remote.acpc_protocol import ACTION, Game, read_reply
from arena.agents.remote.bot_process import HOST, BotError, BotProcess
from arena.confinement.policy import Policy


class AcpcProcess(BotProcess):
    FIRST_STEPS = "connect and greet"

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.game = game
        self.hands_dealt = 0
        self._last_sent = ""
        self.last_ignored = ""  # a line since the last state that was no answer to it

    async def start_match(
        self, command: Sequence[str], folder: Path, policy: Policy | None, seconds: float
    ) -> None:
        self._game_file = tempfile.NamedTemporaryFile("w", suffix=".game")  # noqa: SIM115
        self._game_file.write(self.game.definition())
        self._game_file.flush()
        if policy:
            policy = policy._replace(readable=[*policy.readable, self._game_file.name])

        def command_for(port: int) -> list[str]:
            return [
                word.replace("{host}", HOST)
                .replace("{port}", str(port))
                .replace("{game}", self._game_file.name)
                for word in command
            ]

        await self.start(command_for, folder, policy, seconds)

    async def _read_greeting(self) -> None:
        greeting = await self._receive()
        if not re.match(r"VERSION:\d+\.\d+\.\d", greeting):
            raise BotError(f"it opened with {greeting[:80]!r}, not VERSION:2.0.0")

    async def send(self, line: str) -> None:
        self._last_sent, self.last_ignored = line, ""
        await self.write(f"{line}\r\n")

    async def answer(self) -> str:
        """What the bot appends to the last state. Other lines are ignored, as the dealer does."""
        while True:
            line = await self._receive()
            if (action := read_reply(line, self._last_sent)) is not None:
                return action
            if ACTION.fullmatch(line):  # no proper answer will follow, so don't wait for one
                raise BotError(f"it answered {self._last_sent!r} with {line!r}, without the state")
            self.last_ignored = line

    async def _receive(self) -> str:
        """The next line that is not blank or a comment."""
        while True:
            line = await self.read_line()
            if line and not line.startswith(("#", ";")):
                return line
