"""The search page, which loads every page's passages, in place of Sphinx's own."""

from collections.abc import Iterator
from typing import Any

from sphinx.application import Sphinx

from publish.site.companions import folder_of
from publish.site.facts import book_of


def switch_off_sphinx(app: Sphinx) -> None:
    vars(app.builder)["search"] = False


def collect(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    parts = [f"{folder_of(page.docname)}/search.js" for page in book_of(app.env).wanted]
    yield "search", {"parts": parts}, "search.html"


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", switch_off_sphinx)
    app.connect("html-collect-pages", collect)
