"""Serve the book, and build it again whenever a source is saved.

The open page comes first, then the rest of the site, and then the downloads. A save
interrupts any of these.
"""

import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from publish.cli.server import LiveHandler, Status, start_server
from publish.cli.worker import Worker
from publish.model.book import Book
from publish.model.files import PUBLISH, SOURCES, WEB, WEB_SOURCES, listing

PAUSE = 0.1  # seconds between looks at the files


def snapshot(home: Path) -> dict[Path, tuple[int, ...]]:
    found: dict[Path, tuple[int, ...]] = {}
    for files in (listing(home, SOURCES), listing(PUBLISH), listing(WEB, WEB_SOURCES)):
        for file in files.values():
            with suppress(FileNotFoundError):
                state = file.stat()
                found[file] = state.st_mtime_ns, state.st_size, state.st_ino
    return found


def settled(home: Path) -> Callable[[], bool]:
    """Wait until a save is complete. The function says if there has been another."""
    before, seen = None, snapshot(home)
    while seen != before:
        time.sleep(PAUSE / 2)
        before, seen = seen, snapshot(home)
    return lambda: snapshot(home) != seen


def finish(home: Path, overtaken: Callable[[], bool]) -> str | None:
    """Write the other outputs, in a process that can be stopped at once."""
    command = [sys.executable, "-X", "utf8", "-m", "publish", "--root", home, "book"]
    with subprocess.Popen(
        list(map(str, command)),
        cwd=PUBLISH.parent,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        try:
            while not overtaken():
                with suppress(subprocess.TimeoutExpired):
                    _, text = process.communicate(timeout=PAUSE)
                    text = text.strip().removeprefix("error: ") or "the build stopped"
                    return text if process.returncode else ""
        finally:
            process.terminate()
    return None


def serve(book: Book, port: int) -> None:
    status = Status()
    handler = partial(LiveHandler, status=status, built=book.site)
    start_server(book.draft, port, handler)
    print("Watching the sources. Press Ctrl+C to stop.", flush=True)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # to stop the worker too
    worker = Worker(book.home)

    def shown() -> None:
        status.error = ""

    try:
        while True:
            status.finished.clear()
            overtaken = settled(book.home)
            if (error := worker.update(status.watched, overtaken, shown)) == "":
                print("The site is up to date.", flush=True)
                error = finish(book.home, overtaken)
            if error is not None:
                status.error = error
                status.finished.set()
                text = f"error: {error}" if error else "The downloads are up to date."
                print(text, file=sys.stderr if error else sys.stdout, flush=True)
                while not overtaken():
                    time.sleep(PAUSE)
    finally:
        worker.stop()
