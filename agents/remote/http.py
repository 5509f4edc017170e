"""A bot behind a URL: each decision is one POST of the seat's view."""

import os
import re
from typing import ClassVar, Literal

import httpx
from pydantic import Field, field_validator

from arena._util.json_bytes import compact_json
from arena.agents.config import AgentConfig
from arena.agents.remote.http_endpoint import Endpoint, ReplyError
from arena.agents.remote.http_messages import read_action, seat_view
from arena.cards.keyed_hash import HTTP_SEED, keyed_hash
from arena.cards.rng import Rng
from arena.errors import InputError
from arena.game.actions import Action
from arena.game.state import GameState
from arena.simulation.agent import Agent

DEFAULT_IN_FLIGHT = 4  # the standard library's server lets only five connections queue
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
SECRET_NAME = re.compile(r"authorization|cookie|api.?key|token|secret|password", re.IGNORECASE)


def request_seed(rng: Rng) -> int:
    """32 bits for a server. They are hashed, as the stream's own lead back to the deck's seed."""
    return keyed_hash(rng.getrandbits(64), HTTP_SEED, 0) >> 32


def checked_url(text: str, example: str, about_secrets: str) -> httpx.URL:
    try:
        url = httpx.URL(text.strip())
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or not 0 < (url.port or 1) < 2**16:
        raise ValueError(f'expected an address such as "{example}"')
    if url.userinfo or _VARIABLE.search(text):
        raise ValueError(f"it is saved with the results, so {about_secrets}")
    return url


class HttpAgent(Agent):
    def __init__(self, endpoint: Endpoint) -> None:
        self.shared = endpoint  # in a run, the opened instance's takes its place

    async def open(self) -> Endpoint:
        endpoint: Endpoint = self.shared
        endpoint.keep_connections()
        return endpoint

    async def close(self) -> None:
        await self.shared.close()

    async def act(self, hand_id: int, state: GameState) -> Action:
        view = seat_view(hand_id, state, request_seed(self.rng))
        reply = await self.shared.post(compact_json(view), self.name)
        try:
            return read_action(reply, state)
        except ValueError as error:
            raise ReplyError(f"{error}{self.shared.quote(reply)}") from None


class HttpConfig(AgentConfig):
    type: Literal["http"] = "http"
    url: str
    headers: dict[str, str] = Field(default_factory=dict)
    timeout: float = Field(default=20, gt=0)
    retries: int = Field(default=3, ge=0, le=20)
    max_in_flight: int | None = Field(default=None, ge=1)
    max_reply_bytes: int = Field(default=65_536, ge=1)

    is_remote: ClassVar[bool] = True
    uses_network: ClassVar[bool] = True

    @field_validator("url")
    @classmethod
    def _check_url(cls, text: str) -> str:
        checked_url(text, "http://127.0.0.1:8000/act", 'put secrets in "headers"')
        return text.strip()

    @field_validator("headers", mode="before")
    @classmethod
    def _check_headers(cls, headers: object) -> object:
        # Before pydantic's own checks, whose messages would quote a value.
        if not isinstance(headers, dict) or not all(isinstance(v, str) for v in headers.values()):
            raise ValueError('expected an object of texts, such as {"X-Team": "blue"}')
        for name, value in headers.items():
            if not _HEADER_NAME.fullmatch(str(name)):
                raise ValueError("a header's name has a space, a colon or the like in it")
            if SECRET_NAME.search(str(name)) and not _VARIABLE.search(value):
                raise ValueError(
                    f"{name} would be saved with the results; take it from an environment "
                    'variable, as in "Bearer ${BOT_TOKEN}"'
                )
        return headers

    def variables(self) -> list[str]:
        return [name for value in self.headers.values() for name in _VARIABLE.findall(value)]

    def make(self) -> Agent:
        endpoint = Endpoint(
            self.url,
            {name: _filled_in(name, value) for name, value in self.headers.items()},
            has_secrets=bool(self.variables()),
            timeout=self.timeout,
            retries=self.retries,
            max_reply_bytes=self.max_reply_bytes,
        )
        return HttpAgent(endpoint)

    def max_tables(self, concurrency: int | None) -> int:
        return self.max_in_flight or concurrency or DEFAULT_IN_FLIGHT


def _filled_in(header: str, template: str) -> str:
    def look_up(variable: re.Match[str]) -> str:
        if value := os.environ.get(variable[1], "").strip():
            return value
        raise InputError(f"headers.{header}: the environment variable {variable[1]} is not set")

    value = _VARIABLE.sub(look_up, template).strip()
    if not (value.isascii() and value.isprintable()):
        raise InputError(f"headers.{header}: its value must be one line of ASCII")
    return value
