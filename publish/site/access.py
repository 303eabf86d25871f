"""Repairs to the theme's HTML, for screen readers and for the results of a search."""

from typing import Any

from bs4 import BeautifulSoup
from sphinx.application import Sphinx


def name_the_folds(menu: BeautifulSoup) -> BeautifulSoup:
    """The arrow beside a chapter has no text of its own."""
    for summary in menu.select("details > summary"):
        if chapter := summary.find_previous("a"):
            summary["aria-label"] = f"Pages of {chapter.text.strip()}"
    return menu


def repair(
    app: Sphinx, docname: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    menu = context["generate_toctree_html"]
    context["generate_toctree_html"] = lambda *a, **k: name_the_folds(menu(*a, **k))
    if "body" in context:  # ARIA has withdrawn the role that docutils gives a citation
        old, new = ' role="doc-biblioentry">', ' role="listitem">'
        context["body"] = context["body"].replace(old, new)
    if docname == "search":
        app.add_js_file("search-formulas.js")


def setup(app: Sphinx) -> None:
    app.set_html_assets_policy("always")  # so that the search page has MathJax
    # Otherwise every piece of every formula is searched for icons as it is typeset.
    app.add_js_file(None, body="FontAwesomeConfig = {observeMutations: false};")
    app.connect("html-page-context", repair, priority=900)
