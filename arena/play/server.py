"""The HTTP server of the table. It answers only its own page, opened from the printed address."""

import asyncio
import json
import secrets
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from arena.errors import InputError, RunError
from arena.play.page_data import POT_PERCENTS, hint_data, replay_data, table_data
from arena.play.session import Session, StaleRequest
from arena.report.templates import template

HOST = "127.0.0.1"
POLL_SECONDS = 20
MAX_BODY_BYTES = 4096
MAX_DIGITS = 9  # of a number in a query
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # the page itself states the rest
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

Handler = Callable[[Request], Awaitable[Response]]


def listen(port: int) -> socket.socket:
    """Port 0 is any free one."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise InputError(f"cannot listen on port {port}: {cause}; choose another --port") from None
    # Connections inherit this. Without it, each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class TableServer(uvicorn.Server):
    def __init__(self, session: Session, listener: socket.socket) -> None:
        self._session = session
        self._listener = listener
        self._token = secrets.token_urlsafe(16)
        self.address = f"http://{HOST}:{listener.getsockname()[1]}/?token={self._token}"
        self._page = template("play.html.j2", "arena.play").render(pot_percents=POT_PERCENTS)
        reads = {"/": self._index, "/table": self._table, "/hands/{number:int}": self._hand}
        writes = {
            "/act": self._act,
            "/deal": self._deal,
            "/hint": self._hint,
            "/reload": self._reload,
            "/show-cards": self._show_cards,
        }
        routes = [Route(path, self._guarded(read)) for path, read in reads.items()]
        for path, write in writes.items():
            routes.append(Route(path, self._guarded(write), methods=["POST"]))
        app = Starlette(routes=routes)
        super().__init__(uvicorn.Config(app, log_level="error", lifespan="off", ws="none"))

    def serve_until_interrupted(self) -> None:
        self.run([self._listener])

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        self._session.start()
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Release the requests that wait for a change or a bot, or uvicorn would wait too."""
        self._session.publish()
        self._session.close()
        await super().shutdown(sockets)

    def _guarded(self, handler: Handler) -> Handler:
        async def endpoint(request: Request) -> Response:
            if refusal := self._refusal(request):
                return _json({"error": refusal}, 403)
            try:
                return await handler(request)
            except StaleRequest as error:
                return _json({"error": str(error)}, 409)
            except (InputError, RunError) as error:
                return _json({"error": str(error)}, 400)

        return endpoint

    def _refusal(self, request: Request) -> str | None:
        """Any port is let through, so that the address can be forwarded."""
        host = request.headers.get("host", "")
        name, _, port = host.partition(":")
        if name not in (HOST, "localhost") or (port and not port.isdecimal()):
            return f"This table answers only at {HOST}."
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return "This table answers only its own page."
        token = request.query_params.get("token", "")
        if not secrets.compare_digest(token.encode(errors="replace"), self._token.encode()):
            return "Open the address that `arena play` printed, with its token."
        return None

    def _table_for(self, request: Request) -> Response:
        listed = request.query_params.get("listed", "")
        return _json(
            table_data(self._session, int(listed[:MAX_DIGITS]) if listed.isdecimal() else 0)
        )

    async def _index(self, request: Request) -> Response:
        return HTMLResponse(self._page, headers=_HEADERS)

    async def _table(self, request: Request) -> Response:
        """With `after`, wait until there is a later version than that."""
        if request.query_params.get("after") == str(self._session.version) and not self.should_exit:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._session.next_change(), POLL_SECONDS)
        return self._table_for(request)

    async def _hand(self, request: Request) -> Response:
        number, session = request.path_params["number"], self._session
        if not 1 <= number <= len(session.hands):
            return _json({"error": "There is no such hand."}, 404)
        return _json(replay_data(session.hands[number - 1], session.show_cards))

    async def _act(self, request: Request) -> Response:
        body = await _body(request)
        self._session.act(body.get("turn"), body.get("kind"), body.get("total"))
        return self._table_for(request)

    async def _deal(self, request: Request) -> Response:
        self._session.deal((await _body(request)).get("turn"))
        return self._table_for(request)

    async def _hint(self, request: Request) -> Response:
        body = await _body(request)
        state = self._session.hand.state
        hint = await self._session.hint(body.get("turn"), str(body.get("agent")))
        return _json(hint_data(hint, state))

    async def _reload(self, request: Request) -> Response:
        await self._session.reload()
        return self._table_for(request)

    async def _show_cards(self, request: Request) -> Response:
        self._session.set_show_cards((await _body(request)).get("show") is True)
        return self._table_for(request)


async def _body(request: Request) -> dict[str, Any]:
    data = b""
    async for piece in request.stream():
        data += piece
        if len(data) > MAX_BODY_BYTES:
            raise InputError("The request is too long.")
    with suppress(ValueError, RecursionError):
        body = json.loads(data)
        if isinstance(body, dict):
            return body
    raise InputError("The request must be a JSON object.")


def _json(data: Any, status: int = 200) -> Response:
    return Response(json.dumps(data), status, _HEADERS, "application/json")
