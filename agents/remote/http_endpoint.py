"""Posts to one server: pooled connections, bounded retries, and a check that it is still up."""

import ipaddress
import logging
import ssl
import time
from collections.abc import Mapping
from contextlib import aclosing, suppress
from email.utils import mktime_tz, parsedate_tz
from functools import cache

import anyio
import httpx

from arena.errors import RunError
from arena.simulation.timeouts import within
from arena.simulation.untimed import untimed_sleep

FIRST_BACKOFF = 0.1  # seconds, doubled for each retry
MAX_BACKOFF = 5.0
MAX_PAUSE = 300.0  # seconds of Retry-After without an answer, after which the run stops
MAX_UNANSWERED = 30  # decisions, one after another, after which the server counts as gone
PROXY_ADVICE = (
    "HTTP_PROXY, HTTPS_PROXY, ALL_PROXY or NO_PROXY cannot be read; a proxy is written as "
    "http://host:port, https://host:port or socks5://host:port"
)
_BUSY = {408, 429, 500, 502, 503, 504}
_NOT_THE_BOT = {*range(300, 400), 401, 403, 404, 405, 407, 501, 502, 503, 504}
_HEADERS = {"Content-Type": "application/json", "User-Agent": "holdem-arena"}


class ReplyError(Exception):
    """A decision that the server did not make."""

    def __init__(self, cause: str, *, retry: bool = False, down: bool = False) -> None:
        super().__init__(cause)
        self.retry, self.down = retry, down


class _PauseRequested(Exception):
    """A busy status with Retry-After, which uses up no retry."""


@cache
def tls_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def is_local(host: str) -> bool:
    """Whether a host is this machine, which a proxy would take to mean its own."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def retry_after(header: str) -> float | None:
    """The seconds that a Retry-After header asks for, as a number or a date."""
    with suppress(ValueError):
        return max(FIRST_BACKOFF, float(header))
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(header):
            return max(FIRST_BACKOFF, mktime_tz(date) - time.time())
    return None


class Endpoint:
    """One URL that requests are posted to, with a time limit, retries and a cap on the reply."""

    def __init__(
        self,
        url: str,
        headers: Mapping[str, str],
        *,
        has_secrets: bool,
        timeout: float,
        retries: int,
        max_reply_bytes: int,
    ) -> None:
        self._url = httpx.URL(url)
        self._headers = httpx.Headers(_HEADERS)
        self._headers.update(headers)
        self._headers["Accept-Encoding"] = "identity"  # so that the cap is on the real size
        self._has_secrets, self._timeout = has_secrets, timeout
        self._retries, self._max_reply_bytes = retries, max_reply_bytes
        # One client per connection: httpx scans all of a client's connections on every request.
        self._idle: list[httpx.AsyncClient] = []
        self._pooling = self._has_answered = self._has_paused = False
        self._unanswered = 0
        self._paused_until = 0.0  # for every table of this worker
        self._paused_since: float | None = None  # the first pause since the last answer

    def keep_connections(self) -> None:
        """Reuse connections until `close`. They belong to the event loop that made them."""
        self._pooling = True

    async def close(self) -> None:
        """Close the connections that were kept, and keep no more."""
        self._pooling = False
        while self._idle:
            await self._idle.pop().aclose()

    def quote(self, received: bytes | str) -> str:
        """What the server sent, for a message. It could echo a secret, in any encoding."""
        return "" if self._has_secrets or not received else f": {received[:200]!r}"

    async def post(self, body: bytes, name: str) -> bytes:
        """The body of a 2xx reply. ReplyError loses the decision; RunError ends the run."""
        if (unanswered := self._unanswered) >= MAX_UNANSWERED:
            raise self._stop(name, f"has not answered {MAX_UNANSWERED} decisions in a row")
        try:
            reply = await self._post_with_retries(body, name)
        except BaseException as error:  # the run's own time-out arrives as a cancellation
            if isinstance(error, ReplyError) and error.down and not self._has_answered:
                raise self._stop(name, f"is not serving ({error})") from None
            # Decisions that fail side by side count once, so a short outage is not fatal.
            self._unanswered = max(self._unanswered, min(unanswered, self._unanswered) + 1)
            raise
        self._has_answered, self._unanswered = True, 0
        return reply

    def _stop(self, name: str, cause: str) -> RunError:
        return RunError(f"{name}: the server at {self._url.copy_with(query=None)} {cause}")

    async def _post_with_retries(self, body: bytes, name: str) -> bytes:
        retries, backoff = self._retries, FIRST_BACKOFF
        while True:
            await self._wait_out_pause(name)
            try:
                return await self._attempt(body, name)
            except _PauseRequested:
                continue
            except ReplyError as error:
                if not (error.retry and retries):
                    raise
            await anyio.sleep(backoff)
            retries, backoff = retries - 1, min(2 * backoff, MAX_BACKOFF)

    async def _wait_out_pause(self, name: str) -> None:
        while (pause := self._paused_until - (now := time.monotonic())) > 0:
            self._paused_since = self._paused_since or now
            if (total := self._paused_until - self._paused_since) > MAX_PAUSE:
                raise self._stop(name, f"asks for a pause of {total:.0f} s (Retry-After)")
            if not self._has_paused:
                self._has_paused = True
                logging.getLogger("arena").warning("%s: waiting as its server asks", name)
            await untimed_sleep(pause)

    def _new_client(self, name: str) -> httpx.AsyncClient:
        try:
            return httpx.AsyncClient(verify=tls_context(), trust_env=not is_local(self._url.host))
        except (ValueError, httpx.InvalidURL):  # its message could quote the proxy's password
            raise RunError(f"{name}: {PROXY_ADVICE}") from None

    async def _attempt(self, body: bytes, name: str) -> bytes:
        client = self._idle.pop() if self._idle else self._new_client(name)
        try:
            return await within(self._timeout, lambda: self._exchange(client, body))
        except TimeoutError:
            failure = ReplyError(f"no reply within {self._timeout:g} s")
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            failure = ReplyError(
                f"cannot connect: {str(error) or 'timed out'}", retry=True, down=True
            )
        except (httpx.TransportError, ssl.SSLError) as error:
            cause = f"{type(error).__name__}{self.quote(str(error))}"
            failure = ReplyError(cause, retry=True, down=True)
        finally:
            if self._pooling:
                self._idle.append(client)
            else:
                with anyio.CancelScope(shield=True):
                    await client.aclose()
        raise failure  # out here, it carries no earlier error that quotes the server

    async def _exchange(self, client: httpx.AsyncClient, body: bytes) -> bytes:
        limits = {"timeout": {"connect": 0.9 * self._timeout}}  # to tell down from slow
        request = httpx.Request(
            "POST", self._url, headers=self._headers, content=body, extensions=limits
        )
        reply = b""
        async with aclosing(await client.send(request, stream=True)) as response:
            async for part in response.aiter_raw():
                reply += part
                if len(reply) > self._max_reply_bytes:
                    break
        status = response.status_code
        if status in _BUSY and (pause := retry_after(response.headers.get("Retry-After", ""))):
            self._paused_until = max(self._paused_until, time.monotonic() + pause)
            raise _PauseRequested
        if status not in (*_NOT_THE_BOT, 408, 429):  # however bad the answer, the bot is there
            self._unanswered, self._paused_since = 0, None
        if not response.is_success:
            cause = f"HTTP {status} {httpx.codes.get_reason_phrase(status)}{self.quote(reply)}"
            raise ReplyError(cause, retry=status in _BUSY, down=status in _NOT_THE_BOT)
        if len(reply) > self._max_reply_bytes:
            raise ReplyError(f"the reply is over {self._max_reply_bytes:,} bytes")
        return reply
