"""The page of all results: the `main-results` picture and the `all-results` tables."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, starmap
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from publish.model import catalogue
from publish.model.book import Book, Page, open_book
from publish.model.catalogue import Result
from publish.site import arcs, listings
from publish.site.references import reference, resolve

Cell = Sequence[nodes.Node]


class picture(nodes.General, nodes.Element):
    """Holds the picture's place until the results have their numbers."""


class Generated(SphinxDirective):
    """Content made from the whole book, which the preview of another page skips."""

    def run(self) -> list[nodes.Node]:
        if self.config.book_preview not in ("", self.env.docname):
            return []
        return self.generate(open_book(Path(self.env.srcdir).resolve()))

    def generate(self, book: Book) -> list[nodes.Node]:
        raise NotImplementedError


class MainResults(Generated):
    """Draw how the results whose labels are listed depend on each other."""

    has_content = True

    def generate(self, book: Book) -> list[nodes.Node]:
        found, wanted = catalogue.results(book), " ".join(self.content).split()
        titles = {r.label: r.title for r in found if r.label in wanted}
        for label in wanted:
            if label not in titles:
                raise self.error(f"{label} is not a result")
            if "$" in titles[label]:
                raise self.error(f"{label} has a formula in its title")
        uses = catalogue.outline(catalogue.uses(found), list(titles))
        return [picture(titles=titles, uses=uses)]


def draw(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for place in list(doctree.findall(picture)):
        graph = {
            label: arcs.Node(*resolve(app, docname, label), title, place["uses"][label])
            for label, title in place["titles"].items()
        }
        svg = "".join(arcs.draw(graph, layout) for layout in arcs.LAYOUTS)
        place.replace_self(nodes.raw("", svg, format="html"))


class AllResults(Generated):
    """A section for each page, with a row for each of its results."""

    def columns(self, book: Book) -> dict[str, Callable[[Result], Cell]]:
        """Each heading, with the function that fills its cell in a result's row."""
        uses = catalogue.uses(catalogue.results(book))
        attacks, excuses = catalogue.attacks(book), catalogue.excuses(book)
        shares = catalogue.closeness(book)

        def name(result: Result) -> Cell:
            number = nodes.strong("", "", reference(result.label))
            title = self.markup(re.sub(r",? *quoted$", "", result.title))
            return [nodes.paragraph("", "", number, nodes.Text(" "), *title)]

        def status(result: Result) -> Cell:
            return [nodes.paragraph("", "Quoted" if result.quoted else "Proved")]

        def tests(result: Result) -> Cell:
            if result.label in excuses:
                return [nodes.paragraph("", f"None: {excuses[result.label]}")]
            return listed(map(self.link, attacks.get(result.label, [])))

        return {
            "Result": name,
            "Status": status,
            "Uses": lambda r: listed(map(reference, uses[r.label])),
            "Tests": tests,
            "Reach": lambda r: listed(
                starmap(self.share, shares.get(r.label, {}).items())
            ),
        }

    def markup(self, text: str) -> list[nodes.Node]:
        return self.state.inline_text(text, self.lineno)[0]

    def link(self, test: catalogue.Attack) -> nodes.reference:
        url = f"{listings.address(self.env.docname, test.file)}#{test.name}"
        words = test.name.removeprefix("test_").replace("_", " ")
        return nodes.reference("", words, refuri=url, internal=True)

    def share(self, bound: str, share: float) -> nodes.inline:
        link = f"{{py:func}}`{bound.replace('_', ' ')} <mathofml.bounds.{bound}>`"
        percent = f"{100 * share:f}".rstrip("0").rstrip(".")
        return nodes.inline("", "", *self.markup(f"**{percent}%** {link}"))

    def section(self, book: Book, page: Page) -> nodes.section:
        heading = re.search(r"^# (.+)", book.read(page.source), re.MULTILINE)
        title = nodes.title("", "", *self.markup(heading[1] if heading else page.name))
        return nodes.section("", title, ids=[f"results-{page.name}"])

    def generate(self, book: Book) -> list[nodes.Node]:
        columns = self.columns(book)
        sections: list[nodes.Node] = []
        for page, found in groupby(catalogue.results(book), lambda r: r.page):
            rows = [[fill(result) for fill in columns.values()] for result in found]
            section = self.section(book, page)
            section += table(list(columns), rows)
            sections.append(section)
        return sections


def listed(items: Iterable[nodes.Node]) -> Cell:
    entries = [nodes.list_item("", nodes.paragraph("", "", item)) for item in items]
    return [nodes.bullet_list("", *entries)] if entries else []


def table(headings: list[str], rows: list[list[Cell]]) -> nodes.table:
    def entry(heading: str, cell: Cell) -> nodes.entry:
        # On a phone the cells are stacked, and each shows its own heading.
        own = [nodes.inline("", heading, classes=["heading"])] if cell else []
        return nodes.entry("", *own, *cell, classes=[nodes.make_id(heading)])

    head = [nodes.entry("", nodes.paragraph("", heading)) for heading in headings]
    body = [nodes.row("", *map(entry, headings, row)) for row in rows]
    group = nodes.tgroup(cols=len(headings))
    group += [nodes.colspec(colwidth=1) for _ in headings]
    group += [nodes.thead("", nodes.row("", *head)), nodes.tbody("", *body)]
    return nodes.table("", group, classes=["results", "colwidths-auto"])


def setup(app: Sphinx) -> None:
    app.add_directive("main-results", MainResults)
    app.add_directive("all-results", AllResults)
    app.connect("doctree-resolved", draw)
    app.connect("html-collect-pages", listings.collect)
    app.add_css_file("results.css", priority=900)
