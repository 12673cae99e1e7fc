"""An HTTP server on this machine, for the length of a `with` block."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit


class Request(NamedTuple):
    method: str
    path: str
    query: dict
    headers: Any
    body: Any


@contextmanager
def serve(respond):
    """`respond` takes a request, and returns a status, a body and, if it likes, headers."""

    class Handler(BaseHTTPRequestHandler):
        def handle_request(self):
            raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            url = urlsplit(self.path)
            query, body = dict(parse_qsl(url.query)), json.loads(raw) if raw else None
            status, reply, *headers = respond(
                Request(self.command, unquote(url.path), query, self.headers, body)
            )
            data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in {"Content-Type": "application/json", **dict(*headers)}.items():
                    self.send_header(name, value)
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)

        do_GET = do_POST = do_PATCH = handle_request

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
