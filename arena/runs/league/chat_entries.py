"""Which of a league's chat entries get the organiser's key.

One at an address that the organiser names is played as in any run: it has no code, and its server
is trusted. Any other is a stranger's remote entry, with a process, a time bank and no key.
"""

from collections.abc import Iterable

from arena.agents.config import AgentConfig
from arena.errors import InputError, InputTypeError
from arena.isolation.connection import Limits


def key_addresses(given: object, allow_remote: bool) -> tuple[str, ...]:
    """The addresses of --share-key-with, spelt as a config's is."""
    texts = [given] if isinstance(given, str) else given
    if not isinstance(texts, Iterable):
        raise InputTypeError(f"--share-key-with takes addresses, not {given!r:.60}")
    addresses = tuple(map(_address, texts))
    if addresses and not allow_remote:
        raise InputError("--share-key-with needs --allow-remote")
    return addresses


def _address(text: object) -> str:
    from arena.agents.chat.config import base_address

    try:
        return base_address(str(text))
    except ValueError as error:
        raise InputError(f"--share-key-with: {error}") from None


def is_at_organisers_server(config: AgentConfig, limits: Limits) -> bool:
    if config.type != "chat":
        return False
    from arena.agents.chat.config import ChatConfig

    return isinstance(config, ChatConfig) and config.base_url in limits.key_addresses


def with_key_only_if_allowed(config: AgentConfig, limits: Limits) -> AgentConfig:
    if config.type != "chat":
        return config
    from arena.agents.chat.config import KEY_VARIABLE

    if config.variables() not in ([], [KEY_VARIABLE]):
        raise InputError("key_variable: an entry cannot choose among the organiser's variables")
    if is_at_organisers_server(config, limits):
        return config
    return config.model_copy(update={"key_variable": None})
