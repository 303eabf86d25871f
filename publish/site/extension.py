"""Gives Jupyter Book the outputs, the macros, the book's markup and its buttons."""

from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

from publish.model.book import Book
from publish.model.checks import check
from publish.model.files import STATIC
from publish.run.execute import execute
from publish.run.runs import runs_of
from publish.site import (
    access,
    api,
    blocks,
    citations,
    directives,
    downloads,
    numbering,
    outputs,
    results,
    terms,
)
from publish.site.facts import BOOKS


def configure(app: Sphinx, config: Config) -> None:
    root = Path(app.srcdir)
    if not config.book_driven:
        with Book(root).frozen() as BOOKS[root]:
            check(BOOKS[root])
            execute(runs_of(BOOKS[root]))
    book = BOOKS[root]
    config.include_patterns = [page.source for page in book.pages]
    reader = f"{outputs.__name__}.{outputs.read.__name__}"
    config.nb_custom_formats = {".md": (reader, {"root": str(root)}, False)}
    config.mathjax3_config = {
        "tex": {"macros": book.mathjax_macros()},
        "chtml": {"matchFontHeight": False, "scale": 1.05},
    }
    config.html_static_path.append(str(STATIC))
    config.html_favicon = str(STATIC / "favicon.svg")


def setup(app: Sphinx) -> None:
    app.add_config_value("book_driven", False, "")  # false under plain jupyter-book
    app.add_config_value("book_downloads", False, "")  # whether the downloads follow
    app.setup_extension("publish.site.facts")
    app.connect("config-inited", configure, priority=100)
    app.add_css_file("book.css", priority=900)
    app.add_css_file("navigation.css", priority=900)
    for module in (api, blocks, citations, directives, downloads, results, terms):
        module.setup(app)
    for module in (access, numbering, outputs):
        module.setup(app)
