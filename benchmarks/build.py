"""Build a copy of the book from cold, then unchanged, and print what each page cost."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from publish.model.book import PUBLISH, Book
from publish.run.execute import code_cells, read_page, stored_run

SECONDS, TENSORFLOW_SECONDS, MEGABYTES = 20, 45, 1500  # what a page may cost on Binder
LABS_SECONDS = 120


def timed_build(root: Path) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "publish", "--root", str(root), "book"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def print_pages(book: Book) -> None:
    print(f"{'page':44}{'CPU s':>8}{'peak MB':>9}")
    labs = 0.0
    for page in book.pages:
        source = read_page(book, page)
        if cells := code_cells(source):
            usage = stored_run(book, source).metadata.usage
            seconds, megabytes = usage["seconds"], usage["bytes"] / 1e6
            heavy = any("tensorflow" in cell.source for cell in cells)
            limit = TENSORFLOW_SECONDS if heavy else SECONDS
            note = "  over budget" if seconds > limit or megabytes > MEGABYTES else ""
            print(f"{page.source:44}{seconds:8.1f}{megabytes:9.0f}{note}")
            labs += seconds if page.source.endswith("/lab.md") else 0
    note = "  over budget" if labs > LABS_SECONDS else ""
    print(f"{'the labs together':44}{labs:8.1f}{note}")


def main() -> None:
    python = platform.python_version()
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {python}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for name in ("book", "code", "tests/theorems"):
            shutil.copytree(PUBLISH.parent / name, root / name)
        for name in ("_config.yml", "_toc.yml", "requirements.txt"):
            shutil.copy(PUBLISH.parent / name, root)
        times = {"cold build": timed_build(root), "unchanged build": timed_build(root)}
        with (root / "book/index.md").open("a", encoding="utf-8") as page:
            page.write("\nOne more sentence.\n")
        times["build after an edit to the prose"] = timed_build(root)
        print_pages(Book(root))
    for name, seconds in times.items():
        print(f"{name:44}{seconds:8.1f} s of wall time")


if __name__ == "__main__":
    main()
