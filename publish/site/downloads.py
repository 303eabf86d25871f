"""Links to the other outputs, shown only in builds that go on to make them."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

from publish.model.book import PDF, Book, Chapter, Page
from publish.model.release import wheel_path
from publish.site.facts import book_of, consult


def is_runnable(book: Book, page: Page) -> bool:
    return bool(book.outlines[page].cells)


def chapters(book: Book) -> list[Chapter]:
    return book.chapters


def button_row(links: dict[str, str], *after: nodes.Node) -> nodes.container:
    buttons = [nodes.reference("", text, refuri=url) for text, url in links.items()]
    line = nodes.paragraph("", "", *buttons, *after)
    return nodes.container("", line, classes=["site-only", "downloads"])


class Downloads(SphinxDirective):
    """Links to the PDF and the package, for the site alone."""

    def run(self) -> list[nodes.Node]:
        if not self.config.book_downloads:
            return []
        here = Page(self.env.docname).html
        files = {"the book as a PDF": PDF, "the package": consult(self.env, wheel_path)}
        links = {f"Download {k}": relative_uri(here, path) for k, path in files.items()}
        return [button_row(links)]


class TeachingDownloads(SphinxDirective):
    """A table of every chapter's slides, sheets and notebooks."""

    def run(self) -> list[nodes.Node]:
        if not self.config.book_downloads:
            return []
        here = Page(self.env.docname).html

        def link(text: str, path: str) -> str:
            url = relative_uri(here, path)
            return f"<a class='reference' href='{url}'>{text}</a>"

        rows = ["| Page | For students | For the lecturer |", "|:--|:--|:--|"]
        for chapter in consult(self.env, chapters):
            for page in chapter.pages:
                students = [link("notebook", page.notebook())]
                lecturer = [link("solved notebook", page.notebook(solved=True))]
                if not page.depth:
                    students.append(link("sheet", chapter.sheet))
                    lecturer.append(link("solutions", chapter.solutions))
                    lecturer.append(link("slides", chapter.slides))
                cells = (
                    f"{{doc}}`/{page.docname}`",
                    *map(", ".join, (students, lecturer)),
                )
                rows.append(f"| {' | '.join(cells)} |")
        return self.parse_text_to_nodes("\n".join(rows))


def add_launchers(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Say, under the title of each page that has code, how to run it."""
    book = book_of(app.env)
    page = book.page(docname)
    opening = page == book.pages[0]  # which should not begin with instructions
    if opening or not app.config.book_downloads or not is_runnable(book, page):
        return
    services = book.repository.launchers(page.notebook()) if book.repository else {}
    links = {f"Open in {name}": url for name, url in services.items()}
    links["Download the notebook"] = relative_uri(page.html, page.notebook())
    command = nodes.literal("", "make lab")
    words = nodes.Text("or run "), command, nodes.Text(" in a copy of the repository")
    row = button_row(links, *([] if services else [nodes.inline("", "", *words)]))
    row["classes"].append("launchers")
    title = next(doctree.findall(nodes.title))
    title.parent.insert(title.parent.index(title) + 1, row)


def add_menu(
    app: Sphinx, docname: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    if not app.config.book_downloads or doctree is None:
        return
    book = book_of(app.env)
    page = book.page(docname)
    targets = []
    if is_runnable(book, page):
        targets.append(("Notebook", page.notebook(), "code"))
        targets.append(("Solved notebook", page.notebook(solved=True), "check"))
    for chapter in book.chapters:
        if docname in [member.docname for member in chapter.pages]:
            targets.append(("Problem sheet", chapter.sheet, "pen"))
            targets.append(("Slides", chapter.slides, "chalkboard"))
    targets.append(("Book (PDF)", PDF, "file-pdf"))
    buttons = [
        {
            "type": "link",
            "url": context["pathto"](path, 1),
            "text": text,
            "tooltip": f"Download: {text}",
            "icon": f"fas fa-{icon}",
            "label": f"download-{icon}-button",
        }
        for text, path, icon in targets
    ]
    context["header_buttons"].append(
        {
            "type": "group",
            "tooltip": "Downloads",
            "icon": "fas fa-download",
            "buttons": buttons,
            "label": "download-buttons",
        }
    )


def setup(app: Sphinx) -> None:
    app.add_directive("downloads", Downloads)
    app.add_directive("teaching-downloads", TeachingDownloads)
    app.connect("doctree-resolved", add_launchers)
    app.connect("html-page-context", add_menu, priority=900)
