"""Open copies of the notebooks in JupyterLab, with the site beside them."""

import os

from jupyterlab.labapp import LabApp

from publish.cli.copies import FOLDER, copy_notebooks
from publish.cli.relink import Relinker
from publish.cli.server import start_server
from publish.model.book import Book


def lab(book: Book, port: int) -> None:
    server = start_server(book.site, port)
    site_url, folder = f"http://127.0.0.1:{server.server_port}/", book.root / FOLDER
    folder.mkdir(exist_ok=True)
    if newer := copy_notebooks(book, site_url):
        print("The book has changed. Your work is untouched, and beside it are:")
        for mine, name in newer.items():
            print(f"  {name}, the newer version of {mine}")
    print(f"Your notebooks are in {folder}. Delete one to get it afresh.", flush=True)
    os.environ["PYTHONPATH"] = str(book.root / "code")  # for the kernels
    # In this process, so that Ctrl+C is JupyterLab's to answer and the site stays up.
    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={folder}",
            "--ServerApp.ip=127.0.0.1",
            "--ServerApp.allow_root=True",  # in a container there may be no other user
            f"--ServerApp.contents_manager_class={Relinker.__module__}.Relinker",
            f"--Relinker.site_url={site_url}",
        ]
    )
