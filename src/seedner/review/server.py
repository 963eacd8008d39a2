"""The page's files and calls over HTTP, for one user on this machine."""

import inspect
import json
import logging
import re
import secrets
import sys
from collections.abc import Callable, Mapping
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from socketserver import ThreadingTCPServer
from typing import Any

from seedner.errors import InputError, SeednerError
from seedner.highlight import STYLE

Calls = Mapping[str, Callable[..., object]]

_LOOPBACK = "127.0.0.1"
_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d+)?")  # Any port, since SSH may forward another.
_LARGEST_REQUEST = 200_000_000
_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "json": "application/json"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Server(ThreadingTCPServer):
    """Every path starts with a secret, which keeps out the machine's other users and other sites' pages."""

    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # There it would let another program take the port.
    request_queue_size = 64

    def __init__(self, calls: Calls, port: int = 0) -> None:
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except OSError as error:
            raise InputError(f"cannot listen on port {port} ({error.strerror}); choose another") from None
        self.calls, self.token = calls, secrets.token_urlsafe(24)
        self.tickets: dict[str, bool] = {}
        self.files = {file.name: file.read_bytes() for file in (files(__package__) / "static").iterdir()}
        self.files["base.css"] = (files("seedner.report") / "templates" / "base.css").read_bytes()
        self.files["highlight.css"] = STYLE.encode()

    @property
    def url(self) -> str:
        return f"http://{_LOOPBACK}:{self.server_address[1]}/{self.token}/"

    def single_use_url(self) -> str:
        """For starting a browser, whose command line other users can read."""
        ticket = secrets.token_urlsafe(24)
        self.tickets[ticket] = True
        return self.url.replace(self.token, ticket)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # A tab was closed.
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 60
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        if (name := self._admitted()) is None:
            return
        if (name := name or "index.html") in self.server.files:
            self._send(HTTPStatus.OK, name.rpartition(".")[2], self.server.files[name])
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such page")

    def do_POST(self) -> None:
        if (name := self._admitted()) is None:
            return
        length = self.headers.get("Content-Length", "")
        if (call := self.server.calls.get(name.removeprefix("api/"))) is None:
            self._refuse(HTTPStatus.NOT_FOUND, "there is no such call")
        elif self.headers.get_content_type() != _TYPES["json"]:
            self._refuse(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "a call takes JSON")
        elif not re.fullmatch("[0-9]{1,12}", length) or int(length) > _LARGEST_REQUEST:
            self._refuse(
                HTTPStatus.BAD_REQUEST, f"a call needs a length of at most {_LARGEST_REQUEST:,} bytes"
            )
        else:
            self._run(call, self.rfile.read(int(length)))

    def _run(self, call: Callable[..., object], body: bytes) -> None:
        try:
            given = inspect.signature(call).bind(**json.loads(body))
        except (ValueError, TypeError, RecursionError) as error:
            self._refuse(HTTPStatus.BAD_REQUEST, f"the call is malformed ({error})")
            return
        try:
            result = json.dumps({"result": call(*given.args)}, separators=(",", ":"))
        except (SeednerError, OSError) as error:
            self._refuse(HTTPStatus.BAD_REQUEST, str(error))
        except Exception as error:
            logging.getLogger("seedner").exception("the page's call failed")
            self._refuse(HTTPStatus.INTERNAL_SERVER_ERROR, f"seedner failed ({error!r:.200})")
        else:
            self._send(HTTPStatus.OK, "json", result.encode())

    def _admitted(self) -> str | None:
        """The path after the secret, or `None` if the request has been answered."""
        host = self.headers.get("Host", "")
        token, slash, name = self.path.partition("?")[0].removeprefix("/").partition("/")
        known = secrets.compare_digest(token.encode(), self.server.token.encode())
        # A site can point a name of its own at this address, and only the Host header shows it.
        if not _OWN_HOST.fullmatch(host) or self.headers.get("Origin") not in (None, f"http://{host}"):
            self._refuse(HTTPStatus.FORBIDDEN, "only the review page itself may ask")
        elif known and slash:
            return name
        elif known or self.server.tickets.pop(token, False):
            self._send(HTTPStatus.SEE_OTHER, "html", b"", Location=f"/{self.server.token}/")
        else:
            self._refuse(HTTPStatus.FORBIDDEN, "open the whole address that `seedner review` printed")
        return None

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._send(status, "json", json.dumps({"error": reason}).encode())

    def _send(self, status: HTTPStatus, kind: str, body: bytes, **more: str) -> None:
        self.send_response(status)
        content = {"Content-Type": f"{_TYPES[kind]}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (_HEADERS | content | more).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Paths hold the secret, so none is logged."""
