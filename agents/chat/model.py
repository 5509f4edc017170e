"""Gets an answer: from the run's log if it was paid for before, or else from the server.

All tables of a worker share one `ChatModel`, so they wait out a rate limit together.
"""

import hashlib
import json
import logging
import time
from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any, NamedTuple

import anyio

from arena.agents.chat.client import ChatClient, RequestError, Trouble
from arena.agents.chat.errors import NoAnswerError, UnusableModelError
from arena.agents.chat.request_log import Outcome, RunLimits
from arena.display.console import as_text
from arena.errors import RunError
from arena.simulation.timeouts import within
from arena.simulation.untimed import untimed, untimed_sleep

FIRST_PAUSE, LONGEST_PAUSE = 1.0, 30.0  # seconds, doubled each time, if the server names none
MAX_WAIT = 600.0  # seconds of rate limits or of an outage, after which the run stops
RETRIES = 2  # after a server's error or a dropped connection
MAX_FAILURES = 20  # one after another, after which the run stops
_POLL_SECONDS = 0.05
_WAITED_OUT = (Trouble.RATE_LIMIT, Trouble.OVERLOADED, Trouble.UNREACHABLE)
_MAY_BE_BILLED = (Trouble.DROPPED, Trouble.UNREADABLE)
_RETRIED = (Trouble.DROPPED, Trouble.SERVER_ERROR)


class Question(NamedTuple):
    agent: str
    hand_id: int
    seed: int
    messages: list[dict[str, str]]
    response_format: dict[str, Any]


class ChatModel:
    def __init__(
        self, client: ChatClient, model: str, settings: Mapping[str, Any], limits: RunLimits
    ) -> None:
        self._client, self._model, self._settings, self._limits = client, model, settings, limits
        self._takes_schema: bool | None = None  # None until the server has answered
        self._has_answered = False
        self._failures = 0
        self._paused_until = 0.0
        self._pause = FIRST_PAUSE
        self._waiting_since: float | None = None  # the first pause since the last answer
        self._has_said_it_waits = False

    def prepare(self) -> None:
        """Do the slow imports now, where they count against no decision."""
        _ = self._client.completions

    async def ask(self, question: Question) -> Outcome:
        """NoAnswerError loses the decision, and RunError stops the run."""
        log, timeout = self._limits.log, self._limits.timeout
        identity = [self._client.base_url, self._model, self._settings, question]
        key = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()
        outcome = log.outcome(key) if log else None
        if outcome is None or outcome.could_succeed_within(timeout):
            with nullcontext() if timeout is None else untimed():  # `_send` keeps the time itself
                outcome = await self._ask_server(question, key)
            self._failures = self._failures + 1 if outcome.failure else 0
        if outcome.failure and self._failures >= MAX_FAILURES:
            cause = f"failed {MAX_FAILURES} requests in a row; the last: {outcome.failure}"
            raise UnusableModelError(question.agent, cause)
        if outcome.failure:
            raise NoAnswerError(outcome.failure)
        self._has_answered = True
        return outcome

    async def _ask_server(self, question: Question, key: str) -> Outcome:
        with_schema, retries = self._takes_schema is not False, RETRIES
        while True:
            await self._wait_out_pause()
            row = await self._start_request(question.agent)
            try:
                outcome = await self._send(question, with_schema)
            except RequestError as error:
                self._end_request(row, may_be_billed=error.trouble in _MAY_BE_BILLED)
                if error.trouble in _WAITED_OUT:
                    self._start_pause(question.agent, error)
                elif with_schema and self._may_refuse_schema(error):
                    with_schema = False
                elif error.trouble in _RETRIED and retries:
                    retries -= 1
                    await self._sleep(FIRST_PAUSE)
                else:
                    self._stop_if_fatal(question.agent, error)
                    return self._keep(question.agent, key, Outcome(failure=str(error)))
                continue
            except BaseException:  # the run is stopping
                self._end_request(row, may_be_billed=True)
                raise
            self._keep(question.agent, key, outcome, row)
            if not outcome.failure:
                self._takes_schema = with_schema
                self._pause, self._waiting_since = FIRST_PAUSE, None
            return outcome

    async def _send(self, question: Question, with_schema: bool) -> Outcome:
        settings: dict[str, Any] = {"seed": question.seed // 2}  # some servers take only 31 bits
        if with_schema:
            settings["response_format"] = question.response_format
        settings |= self._settings
        sent = {name: value for name, value in settings.items() if value is not None}

        async def complete() -> Outcome:
            return await self._client.complete(self._model, question.messages, sent)

        timeout = self._limits.timeout
        if timeout is None:
            return await complete()
        try:
            return await within(timeout, complete)
        except TimeoutError:
            failure = f"no answer within {timeout:g} s (--act-timeout)"
            return Outcome(failure=failure, timed_out_after=timeout)

    def _may_refuse_schema(self, error: RequestError) -> bool:
        """Servers without structured answers say so in many ways, so one request goes without."""
        is_unknown = self._takes_schema is not True and "response_format" not in self._settings
        return is_unknown and error.trouble in (Trouble.BAD_REQUEST, Trouble.SERVER_ERROR)

    def _stop_if_fatal(self, agent: str, error: RequestError) -> None:
        server = f"the server at {self._client.base_url}"
        if error.trouble is Trouble.ACCOUNT:
            raise RunError(f"{agent}: {server} refuses the key or its quota ({error})") from None
        if error.trouble is Trouble.NO_SUCH_MODEL or not self._has_ever_answered(agent):
            cause = f"gets no answer from {self._model} on {server} ({error})"
            raise UnusableModelError(agent, cause) from None

    def _has_ever_answered(self, agent: str) -> bool:
        log = self._limits.log
        return self._has_answered or bool(log and log.has_answer_of(agent))

    def _start_pause(self, agent: str, error: RequestError) -> None:
        server, now = f"the server at {self._client.base_url}", time.monotonic()
        if error.trouble is Trouble.UNREACHABLE and not self._has_answered:
            raise RunError(f"{agent}: cannot reach {server} ({error})") from None
        if error.pause is not None:
            self._paused_until = max(self._paused_until, now + error.pause)
        elif now >= self._paused_until:  # requests that fail side by side count once
            self._paused_until = now + self._pause
            self._pause = min(2 * self._pause, LONGEST_PAUSE)
        self._waiting_since = self._waiting_since or now
        if self._paused_until - self._waiting_since > MAX_WAIT:
            raise RunError(
                f"{agent}: {server} gives no answer for over {MAX_WAIT / 60:g} minutes ({error})"
            ) from None
        if not self._has_said_it_waits:
            self._has_said_it_waits = True
            logging.getLogger("arena").warning(as_text(f"{agent}: waiting for {server} ({error})"))

    async def _wait_out_pause(self) -> None:
        while (seconds := self._paused_until - time.monotonic()) > 0:
            await self._sleep(seconds)

    async def _sleep(self, seconds: float) -> None:
        if self._limits.is_strangers:
            await anyio.sleep(seconds)
        else:
            await untimed_sleep(seconds)

    async def _start_request(self, agent: str) -> int | None:
        """Its row in the log. At the cap, the answers that are on their way are saved first."""
        limits = self._limits
        if limits.log is None:
            return None
        while True:
            was_busy = limits.max_requests is not None and limits.log.has_requests_in_flight()
            if row := limits.log.start(agent, limits):
                return row
            if not (was_busy or limits.log.has_requests_in_flight()):
                raise RunError(
                    f"the run has made its {limits.max_requests:,} requests; "
                    "a higher --max-requests allows more"
                )
            await self._sleep(_POLL_SECONDS)

    def _end_request(self, row: int | None, may_be_billed: bool) -> None:
        if self._limits.log and row:
            self._limits.log.end_without_answer(row, may_be_billed)

    def _keep(self, agent: str, key: str, outcome: Outcome, row: int | None = None) -> Outcome:
        """A failure is kept too: a resumed hand must go the same way to need the same answers."""
        if self._limits.log:
            self._limits.log.keep(key, agent, outcome, row)
        return outcome
