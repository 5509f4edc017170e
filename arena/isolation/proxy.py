"""The agent that sits at the table in place of a bot that runs in another process."""

from pathlib import Path

from arena.agents.config import AgentConfig
from arena.game.actions import Action
from arena.game.state import GameState
from arena.isolation.connection import Connection, Limits
from arena.isolation.launch import BotFiles
from arena.isolation.logs import Log
from arena.isolation.protocol import Profile
from arena.simulation import events
from arena.simulation.agent import Agent
from arena.simulation.historian import Historian


class IsolatedBot:
    """Attached to a config, it makes that config build proxies. Each worker gets a copy."""

    def __init__(self, limits: Limits, profile: Profile, files: BotFiles) -> None:
        self.limits, self.profile, self.files = limits, profile, files
        self.tables = profile.tables
        self.log = Log()
        self._connection: Connection | None = None

    @property
    def own_files(self) -> list[Path] | None:
        return self.files.sent

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_connection": None}

    def connection(self, config: AgentConfig) -> Connection:
        if self._connection is None:
            self._connection = Connection(config, self.limits, self.files, self.log)
        return self._connection

    def proxy(self, config: AgentConfig) -> Agent:
        agent = (_ListeningProxy if self.profile.has_historian else _Proxy)(self, config)
        agent.stateful = self.profile.stateful
        agent.sees_all_cards = self.profile.sees_all_cards
        agent.table_sizes = self.profile.table_sizes
        return agent


def isolation_of(config: AgentConfig) -> IsolatedBot | None:
    return config.isolation if isinstance(config.isolation, IsolatedBot) else None


class _Proxy(Agent):
    def __init__(self, bot: IsolatedBot, config: AgentConfig) -> None:
        self._bot, self._config = bot, config
        self._connection: Connection | None = None  # a run also builds some that never play
        self._number = 0
        self._events: list[tuple[bytearray, events.Event]] | None = None

    def _connect(self) -> Connection:
        self._connection = self._bot.connection(self._config)
        self._number = next(self._connection.numbers)
        self._connection.proxies[self._number] = self
        return self._connection

    async def act(self, hand_id: int, state: GameState, seat: int | None = None) -> Action:
        connection = self._connection or self._connect()
        if connection.refusal:
            if connection.bank:
                connection.bank.refused += 1
            raise connection.refusal.with_traceback(None)
        unsent, self._events = self._events, None
        seat = state.to_act if seat is None else seat
        assert seat is not None
        return await connection.outbox.ask(self._number, seat, hand_id, self.rng, state, unsent)

    async def close(self) -> None:
        await self._bot.connection(self._config).close()

    def __del__(self) -> None:
        if self._connection:
            self._connection.released.append(self._number)


class _ListeningProxy(_Proxy, Historian):
    """Events travel with the next question. A last one, at the hand's end, takes the rest."""

    sees_showdown = True  # the bot's process applies its historian's own choice

    def historian(self) -> Historian | None:
        self._events = None
        return None if (self._connection or self._connect()).refusal else self

    def take_seat(self, seat: int) -> None:
        self._seat = seat

    async def record_action(self, hand_id: int, state: GameState, event: events.Event) -> None:
        assert self._connection
        self._events = self._events or []
        self._events.append((self._connection.outbox.pack_state(state), event))
        if state.is_complete and not self._connection.refusal:
            await self.act(hand_id, state, self._seat)
