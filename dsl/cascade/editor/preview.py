"""Serves one report to this computer alone, in a page that follows it."""

import json
import secrets
import threading
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from socketserver import ThreadingTCPServer
from typing import Any, NamedTuple, Self

from cascade.diagnostics.messages import CallError

LOOPBACK = "127.0.0.1"
_HTML = "text/html; charset=utf-8"
_CONTENT_TYPES = {".pdf": "application/pdf", ".tex": "text/plain; charset=utf-8"}


class _State(NamedTuple):
    edition: int = 0  # how many reports there have been
    report: bytes = b""
    problem: str = ""


class Preview(ThreadingTCPServer):
    """Serves inside a `with` block. The report is held in memory: no request ever names a file."""

    daemon_threads = True

    def __init__(self, suffix: str) -> None:
        try:
            super().__init__((LOOPBACK, 0), _Request)
        except OSError as error:
            raise CallError(f"cannot serve the report: {error.strerror}") from None
        self.content_type = _CONTENT_TYPES.get(suffix, _HTML)
        self.host = f"{LOOPBACK}:{self.server_address[1]}"
        # Other users of the computer can reach the port, but cannot guess this.
        self.root = f"/{secrets.token_urlsafe(12)}/"
        self.address = f"http://{self.host}{self.root}"
        self.state = _State()
        self._changed = threading.Condition()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()

    def show_report(self, report: bytes) -> None:
        self._become(_State(self.state.edition + 1, report))

    def show_problem(self, message: str) -> None:
        self._become(self.state._replace(problem=message))

    def state_after(self, seen: _State | None) -> _State:
        with self._changed:
            self._changed.wait_for(lambda: self.state is not seen)
            return self.state

    def _become(self, state: _State) -> None:
        with self._changed:
            self.state = state
            self._changed.notify_all()


class _Request(BaseHTTPRequestHandler):
    server: Preview

    def handle(self) -> None:
        with suppress(ConnectionError):  # the page was closed
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal is for messages about the case."""

    def do_GET(self) -> None:
        preview = self.server
        # A web site can point its own name at this address, but its requests still carry that name.
        if self.headers["Host"] not in (preview.host, preview.host.replace(LOOPBACK, "localhost")):
            self.send_error(HTTPStatus.FORBIDDEN)
        elif self.path == preview.root:
            self._answer(_HTML, files("cascade.editor").joinpath("preview.html").read_bytes())
        elif self.path == f"{preview.root}report" and preview.state.edition:
            self._answer(preview.content_type, preview.state.report)
        elif self.path == f"{preview.root}news":
            self._send_news()
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _answer(self, content_type: str, content: bytes) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", content_type)
        self.send_header("Cache-Control", "no-store")
        self.send_header("Referrer-Policy", "no-referrer")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        self.wfile.write(content)

    def _send_news(self) -> None:
        self._answer("text/event-stream", b"")
        state, is_pdf = None, self.server.content_type == _CONTENT_TYPES[".pdf"]
        while True:
            state = self.server.state_after(state)
            news = {"edition": state.edition, "problem": state.problem, "is_pdf": is_pdf}
            self.wfile.write(f"data: {json.dumps(news)}\n\n".encode())
