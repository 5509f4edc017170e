"""A real `arena play`, and a client that plays at it as the page does."""

import signal
import subprocess
from contextlib import contextmanager

import httpx

from support import ARENA


class Client:
    def __init__(self, address):
        self.address, url = address, httpx.URL(address)
        self.http = httpx.Client(
            base_url=url.copy_with(query=None), params=url.params, timeout=120, trust_env=False
        )
        self.received = []  # the text of every answer

    def get(self, path, **query):
        self.received.append((response := self.http.get(path, params=query)).text)
        return response.raise_for_status().json()

    def post(self, path, status=200, **body):
        self.received.append((response := self.http.post(path, json=body)).text)
        assert response.status_code == status, response.text
        return response.json()

    def at_turn(self):
        """The table, once it waits for the user."""
        table = self.get("/table")
        while table["turn"] is None:
            table = self.get("/table", after=table["version"])
        return table

    def act(self, kind, total=None):
        self.post("/act", turn=self.at_turn()["turn"], kind=kind, total=total)
        return self.at_turn()

    def call_down(self):
        table = self.at_turn()
        while table["choices"]:
            table = self.act("call" if table["choices"]["owes"] else "check")
        return table

    def next_hand(self):
        self.post("/deal", turn=self.call_down()["turn"])
        return self.at_turn()


@contextmanager
def open_table(*arguments, cwd):
    """Also checks that Ctrl-C ends it cleanly. Its messages go to `cwd / "stderr"`."""
    command = [*ARENA, "play", *map(str, arguments), "--no-browser"]
    with (
        (cwd / "stderr").open("w") as stderr,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=stderr, text=True, cwd=cwd
        ) as server,
    ):
        try:
            address = server.stdout.readline().strip()
            if not address:
                server.wait(60)  # for its message
            assert address.startswith("http://127.0.0.1:"), (cwd / "stderr").read_text()
            client = Client(address)
            client.pid = server.pid
            with client.http:
                yield client
            server.send_signal(signal.SIGINT)
            assert server.wait(60) == 130
        finally:
            server.kill()
    assert "Exception in ASGI" not in (cwd / "stderr").read_text()
