"""The config of the type `chat`."""

import os
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, JsonValue, PrivateAttr, field_validator, model_validator

from arena.agents.chat.prompt import DEFAULT_PROMPT
from arena.agents.chat.request_log import RunLimits
from arena.agents.config import AgentConfig
from arena.agents.remote.http import DEFAULT_IN_FLIGHT, SECRET_NAME, checked_url
from arena.errors import InputError, import_extra
from arena.simulation.agent import Agent

KEY_VARIABLE = "OPENAI_API_KEY"
_SET_BY_THE_ARENA = ("model", "messages", "n", "stream")
_COMMON_SETTINGS = {
    "max_completion_tokens",
    "max_tokens",
    "reasoning_effort",
    "temperature",
    "top_p",
}


class ChatConfig(AgentConfig):
    type: Literal["chat"] = "chat"
    model: str = Field(min_length=1, max_length=200)
    base_url: str
    prompt: str = Field(default=DEFAULT_PROMPT, min_length=1)
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    key_variable: str | None = KEY_VARIABLE
    max_in_flight: int | None = Field(default=None, ge=1)

    is_remote: ClassVar[bool] = True
    uses_network: ClassVar[bool] = True

    _limits: RunLimits = PrivateAttr(default_factory=RunLimits)

    @model_validator(mode="before")
    @classmethod
    def _explain_misplaced_keys(cls, data: Any) -> Any:
        if isinstance(data, dict):
            if "api_key" in data:
                raise ValueError(f"a config is saved with the results; put a key in {KEY_VARIABLE}")
            if misplaced := sorted(data.keys() & _COMMON_SETTINGS):
                raise ValueError(f'"{misplaced[0]}" is part of the request: put it in "settings"')
        return data

    @field_validator("model")
    @classmethod
    def _strip_model(cls, model: str) -> str:
        if not model.strip():
            raise ValueError("expected the model's name")
        return model.strip()

    @field_validator("base_url")
    @classmethod
    def _check_base_url(cls, text: str) -> str:
        return base_address(text)

    @field_validator("key_variable")
    @classmethod
    def _check_key_variable(cls, name: str | None) -> str | None:
        if name is not None and not (name.isidentifier() and name.isupper()):
            raise ValueError('expected the name of a variable, such as "MY_KEY", and not the key')
        return name

    @field_validator("settings")
    @classmethod
    def _check_settings(cls, settings: dict[str, JsonValue]) -> dict[str, JsonValue]:
        for name, value in settings.items():
            if name in _SET_BY_THE_ARENA:
                raise ValueError(f'"{name}" is set by the arena')
            if SECRET_NAME.search(name) and isinstance(value, str):
                raise ValueError(f"they are saved with the results; put a key in {KEY_VARIABLE}")
        return settings

    @property
    def limits(self) -> RunLimits:
        """A run fills them in before it plays. Copies of a config share them."""
        return self._limits

    def in_place_of(self, other: AgentConfig) -> Self:
        assert isinstance(other, ChatConfig)
        config = self.model_copy()
        config._limits = other.limits
        return config

    def variables(self) -> list[str]:
        return [] if self.key_variable is None else [self.key_variable]

    def default_name(self, stem: str | None, agent: Agent) -> str:
        return stem or self.model

    def max_tables(self, concurrency: int | None) -> int:
        return self.max_in_flight or concurrency or DEFAULT_IN_FLIGHT

    def make(self) -> Agent:
        import_extra("openai", "llm")
        from arena.agents.chat.agent import ChatAgent
        from arena.agents.chat.client import ChatClient
        from arena.agents.chat.model import ChatModel

        client = ChatClient(self.base_url, self._key())
        return ChatAgent(self.prompt, ChatModel(client, self.model, self.settings, self._limits))

    def _key(self) -> str | None:
        """None without one, which a local server does not mind."""
        if self.key_variable is None:
            return None
        key = os.environ.get(self.key_variable, "").strip()
        if not key and self.key_variable != KEY_VARIABLE:
            raise InputError("key_variable: that environment variable is not set")
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{self.key_variable} must be one line of ASCII")
        return key or None


def base_address(text: str) -> str:
    """An API's address in one spelling, whether or not it was copied with the route."""
    url = checked_url(text, "http://127.0.0.1:8080/v1", f"put the key in {KEY_VARIABLE}")
    if url.query or url.fragment:
        raise ValueError("it cannot have a part after ? or #")
    return str(url).rstrip("/").removesuffix("/chat/completions")
