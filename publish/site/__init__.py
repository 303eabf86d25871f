"""The Sphinx extension that _config.yml loads: outputs, macros, markup and buttons."""

import logging
from pathlib import Path
from typing import Any

from docutils.nodes import Node
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util.logging import get_node_location

from publish.model.book import WEB, Page, open_book
from publish.run.execute import execute
from publish.site import (
    access,
    api,
    blocks,
    citations,
    directives,
    downloads,
    outputs,
    results,
    terms,
)


def ignore_faults_in(pages: list[Page]) -> None:
    """Let one page be previewed while others are half written."""

    def keep(record: logging.LogRecord) -> bool:
        place = getattr(record, "location", None)
        text = str(get_node_location(place) if isinstance(place, Node) else place)
        return not any(page.docname in text for page in pages)

    for handler in logging.getLogger("sphinx").handlers:
        handler.filters.insert(0, keep)


def configure(app: Sphinx, config: Config) -> None:
    book = open_book(Path(app.srcdir).resolve())
    if config.book_preview:
        ignore_faults_in([p for p in book.pages if p.docname != config.book_preview])
    else:
        execute(book, book.pages)
    reader = f"{outputs.__name__}.{outputs.read.__name__}"
    options = {"root": str(book.root), "preview": bool(config.book_preview)}
    config.nb_custom_formats = {".md": (reader, options, False)}
    config.mathjax3_config = {
        "tex": {"macros": book.mathjax_macros()},
        "chtml": {"matchFontHeight": False, "scale": 1.05},
    }
    config.html_static_path.append(str(WEB / "static"))
    config.html_favicon = str(WEB / "static/favicon.svg")


def index_whole_books_only(app: Sphinx) -> None:
    if isinstance(app.builder, StandaloneHTMLBuilder):
        app.builder.search = not app.config.book_preview


def outdated(app: Sphinx, env: BuildEnvironment, *changes: Any) -> set[str]:
    """Sphinx cannot see that a page depends on the package, so it rereads them all."""
    return {app.config.book_preview} if app.config.book_preview else env.found_docs


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("book_preview", "", "")  # the one page to write, if any
    app.add_config_value("book_downloads", False, "")  # whether the downloads follow
    app.connect("config-inited", configure, priority=100)
    app.connect("builder-inited", index_whole_books_only)
    app.connect("env-get-outdated", outdated)
    app.add_css_file("book.css", priority=900)
    app.add_css_file("navigation.css", priority=900)
    for module in (api, blocks, citations, directives, downloads, results, terms):
        module.setup(app)
    access.setup(app)
    return {"parallel_read_safe": True}
