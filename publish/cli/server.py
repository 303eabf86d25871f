"""Serve a folder on this computer: as it is, or with pages that follow the build."""

import json
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

from publish.model.errors import BuildError
from publish.model.files import WEB, key

SCRIPT = WEB / "live.js"
WAITING = b"""<!doctype html><html lang="en"><title>Not built yet</title>
<link rel="icon" href="data:,"><body><p>This page is not built yet.</p></body></html>"""


class QuietHandler(SimpleHTTPRequestHandler):
    # A browser runs these only under their true types, which Windows may not know.
    extensions_map = {  # noqa: RUF012
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".wasm": "application/wasm",
    }

    def log_message(self, format: str, *args: Any) -> None:
        pass


@dataclass
class Status:
    """What the build and the open pages tell each other."""

    error: str = ""
    finished: threading.Event = field(default_factory=threading.Event)
    watched: str = ""  # the page that asked for news last


class LiveHandler(QuietHandler):
    """Pages come from the draft, and downloads from the finished build."""

    def __init__(self, *args: Any, status: Status, built: Path, **more: Any) -> None:
        self.status, self.built = status, built
        super().__init__(*args, **more)

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        if url.path == "/_live.js":
            self._send(SCRIPT.read_bytes(), "text/javascript")
        elif url.path == "/_live.json":
            path = parse_qs(url.query).get("page", ["/"])[0]
            self.status.watched = path.removeprefix("/").removesuffix(".html")
            news = {"version": key(self._page(path)), "error": self.status.error}
            self._send(json.dumps(news).encode(), "application/json")
        elif url.path.endswith(("/", ".html")):
            page = self._page(url.path)
            tag = f'<script src="/_live.js" data-version="{key(page)}"></script>'
            self._send(page.replace(b"</body>", tag.encode() + b"</body>"), "text/html")
        elif url.path.startswith(("/downloads/", "/notebooks/")):
            self._download()
        else:
            super().do_GET()

    def _page(self, path: str) -> bytes:
        file = Path(self.translate_path(path + "index.html" * path.endswith("/")))
        try:
            return file.read_bytes()
        except (OSError, ValueError):
            return WAITING

    def _download(self) -> None:
        self.status.finished.wait()
        if self.status.error:
            self.send_error(HTTPStatus.SERVICE_UNAVAILABLE, None, self.status.error)
        else:
            self.directory = str(self.built)
            del self.headers["If-Modified-Since"]  # which counts in whole seconds
            super().do_GET()

    def _send(self, body: bytes, kind: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()


class Server(ThreadingHTTPServer):
    def handle_error(self, request: Any, client_address: Any) -> None:
        """A page that reloads drops its requests, which is no fault."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


def start_server(
    folder: Path, port: int, handler: Callable[..., QuietHandler] = QuietHandler
) -> Server:
    try:
        server = Server(("127.0.0.1", port), partial(handler, directory=str(folder)))
    except (OSError, OverflowError) as error:
        raise BuildError(f"cannot use port {port} ({error}): set PORT") from None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"Serving the book at http://127.0.0.1:{server.server_port}/", flush=True)
    return server
