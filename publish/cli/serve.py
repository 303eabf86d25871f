"""Serve the built site on this computer, and open the notebooks in JupyterLab."""

import os
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from publish.model.book import Book, write
from publish.model.errors import BuildError


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


def start_server(folder: Path, port: int) -> ThreadingHTTPServer:
    handler = partial(QuietHandler, directory=str(folder))
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), handler)
    except (OSError, OverflowError) as error:
        raise BuildError(f"cannot use port {port} ({error}): set PORT") from None
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"Serving the book at http://127.0.0.1:{server.server_port}/", flush=True)
    return server


def serve(book: Book, port: int) -> None:
    start_server(book.site, port)
    print("Press Ctrl+C to stop.", flush=True)
    threading.Event().wait()


def copy_notebooks(book: Book, site_url: str) -> Path:
    """Give the reader copies that no build will overwrite, with links to `site_url`."""
    folder = book.root / "my-notebooks"
    for notebook in (book.site / "notebooks").glob("*.ipynb"):
        if not (folder / notebook.name).exists():
            text = book.read(notebook).replace("](../", f"]({site_url}")
            write(folder / notebook.name, text)
    return folder


def lab(book: Book, port: int) -> None:
    server = start_server(book.site, port)
    folder = copy_notebooks(book, f"http://127.0.0.1:{server.server_port}/")
    print(f"Your notebooks are in {folder}. Delete one to get it afresh.", flush=True)
    environment = os.environ | {"PYTHONPATH": str(book.root / "code")}
    if subprocess.run(
        [sys.executable, "-m", "jupyterlab"], cwd=folder, env=environment
    ).returncode:
        raise BuildError("JupyterLab stopped, for the reason above")
