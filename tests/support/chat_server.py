"""A stand-in for an OpenAI-compatible server, on 127.0.0.1."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CALL = json.dumps({"reasoning": "The price is right.", "action": "call", "amount": None})


def completion(content, finish_reason="stop", **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 7}}, {}


def refusal(status, message, code=None, **headers):
    return status, {"error": {"message": message, "type": code, "code": code}}, headers


class _Server(ThreadingHTTPServer):
    request_queue_size = 100


@contextmanager
def chat_server(answer=lambda request: CALL):
    """`answer(request)` gives the model's text, (status, body, headers), or None to hang up."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.json = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            with lock:
                self.number = len(server.seen)
                server.seen.append(self)
            if (reply := server.answer(self)) is None:
                return
            status, body, headers = completion(reply) if isinstance(reply, str) else reply
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(body)}).items():
                self.send_header(name.replace("_", "-"), value)
            with suppress(ConnectionError):
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    lock = threading.Lock()
    with _Server(("127.0.0.1", 0), Handler) as server:
        server.seen, server.answer = [], answer
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.config = {"type": "chat", "name": "Bot", "model": "tiny", "base_url": server.url}
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
