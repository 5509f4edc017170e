"""One request through the `openai` client, and what its failure means. No key gets past here."""

import re
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel, Field, ValidationError

from arena._util.text import without_surrogates
from arena.agents.chat.request_log import Outcome
from arena.agents.remote.http_endpoint import PROXY_ADVICE, is_local, retry_after, tls_context
from arena.errors import RunError
from arena.simulation.notes import MAX_NOTE

CONNECT_SECONDS = 10
MAX_ANSWER = 50_000  # characters
MAX_REASON = 500
SHORTEST_SECRET = 8  # a shorter key, such as "none", is a placeholder and may be ordinary text
_KEY_START = 12  # characters, by which a key that a server has shortened is recognised
_NO_CREDIT = ("insufficient_quota", "billing_hard_limit_reached", "billing_not_active")
_ABOUT_THE_ACCOUNT = re.compile(r"api.?key|balance|billing|credit|quota", re.IGNORECASE)
_PLAIN_HEADERS = {
    "host",
    "accept",
    "connection",
    "content-length",
    "content-type",
    "user-agent",
    "x-stainless-raw-response",  # the client reads this one back
}


class Trouble(Enum):
    RATE_LIMIT = auto()
    UNREACHABLE = auto()
    OVERLOADED = auto()
    DROPPED = auto()  # after the request was sent, so it may be billed
    UNREADABLE = auto()  # which may be billed too
    SERVER_ERROR = auto()
    BAD_REQUEST = auto()
    NO_SUCH_MODEL = auto()
    ACCOUNT = auto()  # a bad key, or an empty quota


class RequestError(Exception):
    def __init__(self, trouble: Trouble, reason: str, pause: float | None = None) -> None:
        """`pause` is the seconds that the server asks for."""
        super().__init__(reason)
        self.trouble, self.pause = trouble, pause


class _Part(BaseModel):
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    reasoning_content: Any = None  # servers differ in what they call a model's thinking
    reasoning: Any = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Tokens(BaseModel):
    prompt_tokens: int | None = Field(default=None, ge=0, le=10**9)
    completion_tokens: int | None = Field(default=None, ge=0, le=10**9)


class _Completion(BaseModel):
    """What is used of a reply. The client's own classes check nothing."""

    choices: list[_Choice] = Field(min_length=1)
    usage: _Tokens | None = None


class _Status(BaseModel):
    code: int
    message: str = ""


class _LateError(BaseModel):
    error: _Status


async def _drop_account_headers(request: Any) -> None:
    """The client adds a key, an organisation and other headers from the environment."""
    for name in set(request.headers) - _PLAIN_HEADERS:
        del request.headers[name]


class ChatClient:
    """It keeps no connection open, so it needs no closing and works in any event loop."""

    def __init__(self, base_url: str, key: str | None) -> None:
        self.base_url, self._key = base_url, key

    @cached_property
    def completions(self) -> Any:
        """The first use imports much of the package."""
        try:
            http_client = openai.DefaultAsyncHttpxClient(
                verify=tls_context(),
                trust_env=not is_local(urlsplit(self.base_url).hostname or ""),
                follow_redirects=False,
                event_hooks={"request": [] if self._key else [_drop_account_headers]},
            )
        except Exception:  # its message could quote the proxy's password
            raise RunError(PROXY_ADVICE) from None
        client = openai.AsyncOpenAI(
            base_url=self.base_url,
            api_key=self._key or "none",
            timeout=openai.Timeout(None, connect=CONNECT_SECONDS),
            max_retries=0,
            default_headers={"Connection": "close"},
            http_client=http_client,
        )
        return client.chat.completions.with_raw_response

    async def complete(self, model: str, messages: Any, settings: dict[str, Any]) -> Outcome:
        try:
            reply = await self.completions.create(
                model=model, messages=messages, extra_body=settings
            )
            return self._outcome_of(_Completion.model_validate_json(reply.content))
        except openai.APIStatusError as error:
            pause = retry_after(error.response.headers.get("Retry-After", ""))
            failure = self._refusal(error.status_code, error.body, pause)
        except openai.APIConnectionError as error:
            cause = error.__cause__ or error
            was_sent = type(cause).__name__ not in ("ConnectError", "ConnectTimeout", "ProxyError")
            reason = self._safe_reason(f"{type(cause).__name__}: {cause}")
            failure = RequestError(Trouble.DROPPED if was_sent else Trouble.UNREACHABLE, reason)
        except ValidationError:
            failure = self._failure_in(reply.text)
        raise failure  # out here, it carries no earlier error that quotes the key

    def _outcome_of(self, completion: _Completion) -> Outcome:
        choice, tokens = completion.choices[0], completion.usage or _Tokens()
        text = choice.message.content or ""
        if isinstance(text, list):
            text = "".join(part.text for part in text)
        thinking = choice.message.reasoning_content or choice.message.reasoning
        return Outcome(
            text=self._without_key(text)[:MAX_ANSWER],
            thinking=self._without_key(thinking)[:MAX_NOTE] if isinstance(thinking, str) else "",
            is_cut_off=choice.finish_reason == "length" or len(text) > MAX_ANSWER,
            input_tokens=tokens.prompt_tokens or 0,
            output_tokens=tokens.completion_tokens or 0,
        )

    def _refusal(self, status: int, body: object, pause: float | None = None) -> RequestError:
        fields = body if isinstance(body, dict) else {}
        message = str(fields.get("message") or body or "")
        reason = self._safe_reason(f"HTTP {status}: {message}".removesuffix(": "))
        codes = {str(fields.get("code")), str(fields.get("type"))}
        return RequestError(_trouble_of(status, codes, message), reason, pause)

    def _failure_in(self, reply: str) -> RequestError:
        """A gateway that has already answered 200 puts the model's own status in the body."""
        with suppress(ValidationError):
            error = _LateError.model_validate_json(reply).error
            return self._refusal(error.code, error.model_dump())
        reason = self._safe_reason(f"the reply is not a chat completion: {reply}")
        return RequestError(Trouble.UNREADABLE, reason)

    def _without_key(self, text: str) -> str:
        if self._key and len(self._key) >= SHORTEST_SECRET:
            return text.replace(self._key, "[key]")
        return text

    def _safe_reason(self, reason: str) -> str:
        """One short line. A server may quote the key whole, shortened or masked."""
        words = self._without_key(reason).split(maxsplit=MAX_REASON)[:MAX_REASON]
        line = " ".join("[key]" if self._is_part_of_key(word) else word for word in words)
        return without_surrogates(line[:MAX_REASON])

    def _is_part_of_key(self, word: str) -> bool:
        if self._key is None:
            return False
        if len(self._key) < SHORTEST_SECRET:
            return word.strip("\"'.,:") == self._key
        return "***" in word or self._key[:_KEY_START] in word


def _trouble_of(status: int, codes: set[str], message: str) -> Trouble:
    if status in (401, 402, 407) or not codes.isdisjoint(_NO_CREDIT):
        return Trouble.ACCOUNT
    if status == 429:
        return Trouble.RATE_LIMIT
    if status in (408, 502, 503, 504, 529):
        return Trouble.OVERLOADED
    if status >= 500:
        return Trouble.SERVER_ERROR
    if status in (404, 405) or status < 400 or "model_not_found" in codes:
        return Trouble.NO_SUCH_MODEL
    # Some servers answer a bad key or an empty quota with 400 or 403.
    return Trouble.ACCOUNT if _ABOUT_THE_ACCOUNT.search(message) else Trouble.BAD_REQUEST
