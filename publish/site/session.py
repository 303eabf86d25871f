"""Start Sphinx as Jupyter Book does, and hear its warnings as faults."""

import gc
import io
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jupyter_book.config import get_final_config
from sphinx.application import Sphinx
from sphinx.environment import CONFIG_OK
from sphinx.errors import SphinxError
from sphinx.util.console import strip_colors
from sphinx.util.docutils import docutils_namespace, patch_docutils
from sphinx.util.logging import (
    WarningLogRecordTranslator,
    WarningStreamHandler,
    WarningSuppressor,
)

from publish.model.book import Book
from publish.model.errors import BuildError, Fault
from publish.site.facts import BOOKS, book_of

PLACE = re.compile(r"(?P<file>.*?)(?:\.md|\.rst)*(?::(?P<line>\d*))?")


class Warnings(logging.Handler):
    """Keeps those that are about the pages wanted."""

    def __init__(self, app: Sphinx) -> None:
        super().__init__(logging.WARNING)
        self.app = app
        self.faults: list[Fault] = []
        self.while_reading: set[str] = set()
        self.addFilter(WarningSuppressor(app))
        self.addFilter(WarningLogRecordTranslator(app))

    def emit(self, record: logging.LogRecord) -> None:
        book, current = book_of(self.app.env), self.app.env.temp_data.get("docname")
        message = strip_colors(logging.LogRecord.getMessage(record))
        place = PLACE.fullmatch(str(getattr(record, "location", None) or current or ""))
        assert place
        pages = {book.root / page.docname: page for page in book.pages}
        page = pages.get(book.root / place["file"])
        if page and page not in book.wanted:
            return
        if page and not place["line"]:
            self.faults.append(
                book.fault(page, message.split()[-1].strip("'\""), message)
            )
        else:
            file = page.source if page else place["file"] or "_config.yml"
            self.faults.append(Fault(file, int(place["line"] or 1), message))
        self.while_reading.add(str(current))


@contextmanager
def session(book: Book, folder: Path) -> Iterator[tuple[Sphinx, Warnings]]:
    """There can be one in a process, since the extensions keep state of their own."""
    gc.set_threshold(100_000)  # or collecting is most of the cost of loading a page
    BOOKS[book.root] = book
    overrides = {
        "external_toc_path": str(book.root / "_toc.yml"),
        "latex_individualpages": False,
        "nitpicky": True,
        "book_driven": True,
        "book_downloads": not book.previewed,
    }
    config, _ = get_final_config(
        user_yaml=book.root / "_config.yml", cli_config=overrides, sourcedir=book.root
    )
    complaints = io.StringIO()
    with patch_docutils(None), docutils_namespace():
        folders = folder / "html", folder / "doctrees"
        try:
            app = Sphinx(book.root, None, *folders, "html", config, None, complaints)
        except SphinxError as error:
            complaints.write(str(error))
        if text := strip_colors(complaints.getvalue()).strip():
            raise BuildError(f"_config.yml or _toc.yml: {text}")
        app.env.config_status = CONFIG_OK  # a draft with other settings was deleted
        logger, warnings = logging.getLogger("sphinx"), Warnings(app)
        others = [h for h in logger.handlers if not isinstance(h, WarningStreamHandler)]
        logger.handlers = [*others, warnings]
        yield app, warnings
