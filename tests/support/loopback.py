"""A small HTTP server on loopback, on which the stand-ins for outside services are built."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: object


@dataclass
class Response:
    body: object = b""  # bytes, or anything to send as JSON
    status: int = 200
    content_type: str = "application/json"
    headers: dict = field(default_factory=dict)
    delay: float = 0
    cut_at: int | None = None  # hang up after this many bytes of the body; at 0, before the headers


def events(*payloads, **options):
    """A stream of server-sent events, each named after its `type` if it has one."""
    lines = [
        (f"event: {payload['type']}\n" if "type" in payload else "") + f"data: {json.dumps(payload)}\n\n"
        for payload in payloads
    ]
    return Response("".join(lines).encode(), content_type="text/event-stream", **options)


class Loopback:
    """A context manager that records requests, and answers each with `respond(request)`."""

    def __init__(self, respond):
        self.requests = []
        self._respond = respond
        self._stopping = threading.Event()

    def __enter__(self):
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        owner = self.server.owner
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = sent if "protobuf" in headers.get("content-type", "") else json.loads(sent or "null")
        request = Request(self.command, self.path, headers, body)
        owner.requests.append(request)
        response = owner._respond(request)
        owner._stopping.wait(response.delay)
        if response.cut_at == 0:
            return
        body = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        with suppress(ConnectionError):  # the client gave up
            self.send_response(response.status)
            headers = {"Content-Type": response.content_type, "Content-Length": len(body), **response.headers}
            for name, value in headers.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body[: response.cut_at])

    do_GET = do_POST

    def log_message(self, *_):
        pass
