"""Repairs to the theme: names for screen readers, and fewer scripts."""

import json
import re
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from sphinx.application import Sphinx

from publish.model.files import listing, prune
from publish.site.companions import folder_of
from publish.site.facts import book_of

# The icons are also in a font, and the search has its own scripts.
UNUSED = r"(fontawesome|searchtools|language_data|searchindex)\.js"


def name_the_folds(menu: BeautifulSoup) -> BeautifulSoup:
    """The arrow beside a chapter has no text of its own."""
    for summary in menu.select("details > summary"):
        if chapter := summary.find_previous("a"):
            summary["aria-label"] = f"Pages of {chapter.text.strip()}"
    return menu


def lean(html: str) -> str:
    return re.sub(rf"<script [^>]*{UNUSED}[^>]*></script>", "", html)


def repair(
    app: Sphinx, docname: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    menu = context["generate_toctree_html"]
    context["generate_toctree_html"] = lambda *a, **k: name_the_folds(menu(*a, **k))
    context["lean"], context["companions"] = lean, folder_of(docname)
    context["macros"] = json.dumps(book_of(app.env).macros)
    if "body" in context:  # ARIA has withdrawn the role that docutils gives a citation
        old, new = ' role="doc-biblioentry">', ' role="listitem">'
        context["body"] = context["body"].replace(old, new)


def drop_unused(app: Sphinx, error: Exception | None) -> None:
    folder = Path(app.outdir, "_static")
    unused = re.compile(rf"{UNUSED}|\.ttf$|^locales/")
    prune(folder, [f for name, f in listing(folder).items() if not unused.search(name)])


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", repair, priority=900)
    app.connect("build-finished", drop_unused, priority=900)
