"""Hand MyST-NB each page as a notebook that already holds its outputs."""

from pathlib import Path

from myst_nb.core.read import read_myst_markdown_notebook
from nbformat import NotebookNode
from nbformat.v4 import new_output
from sphinx.application import Sphinx

from publish.model.book import Book
from publish.model.markup import SYNTAX
from publish.run.kernel import code_cells
from publish.run.runs import runs_of
from publish.site.facts import BOOKS, book_of, consult


def ingredients(book: Book, docname: str) -> tuple[str, str, list[str]]:
    """A page's text, the hash of its outputs, and its labels that others have too."""
    page = book.page(docname)
    outline = book.outlines[page]
    run = runs_of(book).find(page) if page in book.wanted and outline.cells else None
    shared = [item.text for item in outline.labels if len(book.labels[item.text]) > 1]
    # A preview goes on without another page that cannot be read.
    text = f"# {page.name}" if outline.faults else outline.text
    return text, f"{page in book.wanted} {run and run.outputs}", shared


def read(text: str, root: str) -> NotebookNode:
    book = BOOKS[Path(root)]
    notebook = read_myst_markdown_notebook(text, SYNTAX, add_source_map=True)
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "python"}
    lines, starts = text.split("\n"), notebook.metadata.source_map
    for index, cell in enumerate(notebook.cells):  # so that warnings give the true line
        first = starts[index] - (cell.cell_type == "code")
        starts[index] = (
            next(i for i in range(first, len(lines)) if lines[i].strip()) - 1
        )
    if cells := code_cells(notebook):
        runs = runs_of(book)
        page = next((p for p in book.wanted if book.outlines[p].text == text), None)
        # A preview needs only the numbers of other pages' figures, not the pictures.
        blank = [[new_output("display_data", {"text/plain": "not run"})]] * len(cells)
        for cell, shown in zip(
            cells, runs.outputs(page) if page else blank, strict=True
        ):
            cell.outputs = shown
    return notebook


def supply(app: Sphinx, docname: str, source: list[str]) -> None:
    source[0], _, _ = consult(app.env, ingredients, docname)
    # sphinx-proof names a statement that has no label by a count that starts afresh on
    # each page, and then finds that two pages have the same name.
    place = [page.docname for page in book_of(app.env).pages].index(docname)
    app.env.temp_data["serialno"] = 1000 * place


def setup(app: Sphinx) -> None:
    app.connect("source-read", supply)
