"""Typeset each formula as its page is written, and tie its punctuation to it."""

import json
import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.util.math import get_node_equation_number
from sphinx.writers.html5 import HTML5Translator

from publish.site.facts import book_of
from publish.site.katex import FormulaError, reversible, tied, typeset

logger = logging.getLogger(__name__)
CLASSES = "math notranslate nohighlight"
# What touches a formula. A line may still end after a hyphen or a dash.
BEFORE = re.compile(r"[(\[“‘]+\Z")
AFTER = re.compile(r"[^\s\-–—]*[\-–—]?")


def _typeset(writer: HTML5Translator, node: nodes.Element, display: bool) -> str:
    book, tex = book_of(writer.builder.env), node.astext().strip()
    try:
        return typeset(tex, display, json.dumps(book.macros))
    except FormulaError as error:
        page = book.page(writer.builder.current_docname)
        place = page.docname, book.outlines[page].locate(tex)
        logger.warning(f"this formula does not parse: {error}", location=place)
        return writer.encode(tex)


def visit_inline(writer: HTML5Translator, node: nodes.math) -> None:
    opening = writer.starttag(node, "span", "", CLASS=CLASSES)
    before, after = (writer.encode(node.get(side, "")) for side in ("before", "after"))
    html = tied(_typeset(writer, node, display=False), before, after)
    plain = (
        rf'{before}<span class="math">\({writer.encode(node.astext())}\)</span>{after}'
    )
    writer.body.append(reversible(f"{opening}{html}</span>", plain))
    raise nodes.SkipNode


def visit_display(writer: HTML5Translator, node: nodes.math_block) -> None:
    writer.body.append(writer.starttag(node, "div", CLASS=CLASSES))
    if node["number"]:
        number = get_node_equation_number(writer, node)
        writer.body.append(f'<span class="eqno">({number})</span>')
    html, tex = (
        _typeset(writer, node, display=True),
        writer.encode(node.astext().strip()),
    )
    writer.body.append(reversible(html, rf"\[{tex}\]") + "</div>\n")
    raise nodes.SkipNode


def tie(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """A browser may otherwise break the line between a formula and its comma."""
    for formula in list(doctree.findall(nodes.math)):
        row = formula.parent.children
        at = formula.parent.index(formula)
        if at and isinstance(text := row[at - 1], nodes.Text):
            formula["before"] = "".join(BEFORE.findall(text))
            formula.parent[at - 1] = nodes.Text(text.removesuffix(formula["before"]))
        if isinstance(text := row[min(at + 1, len(row) - 1)], nodes.Text):
            formula["after"] = AFTER.findall(text)[0]
            formula.parent[at + 1] = nodes.Text(text.removeprefix(formula["after"]))


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("katex", (visit_inline, None), (visit_display, None))
    app.connect("doctree-resolved", tie, priority=990)
