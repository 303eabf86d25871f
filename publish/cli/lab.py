"""Open copies of the notebooks in JupyterLab, with the site beside them."""

import os
import subprocess
import sys
from pathlib import Path

from publish.cli.server import start_server
from publish.model.book import Book
from publish.model.errors import BuildError
from publish.model.files import write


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
