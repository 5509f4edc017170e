"""A bot behind HTTP, in the standard library alone.

python examples/remote/server.py 8000 &
arena compare examples/configs '{"type": "http", "url": "http://127.0.0.1:8000"}' -n 20
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any


def decide(view: dict[str, Any]) -> dict[str, Any]:
    """Bet the pot with a pair made from our own cards; without one, pay little."""
    ranks = [card[0] for card in view["hole_cards"] + view["board"]]
    paired = any(ranks.count(rank) > 1 for rank in ranks[:2])
    for legal in view["legal_actions"]:
        if paired and legal["action"] in ("bet", "raise") and view["to_call"] <= view["big_blind"]:
            total = max(legal["total"], view["current_bet"] + view["pot"])
            return {"action": legal["action"], "total": min(total, legal["max_total"])}
    return {"action": "call" if paired or view["to_call"] <= view["big_blind"] else "fold"}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # keeps connections open
    disable_nagle_algorithm = True  # or each reply's body waits some 40 ms behind its headers

    def do_POST(self) -> None:
        view = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = json.dumps(decide(view)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 1024  # many tables connect at once


if __name__ == "__main__":
    server = Server(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 8000), Handler)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
