"""Write each page as two notebooks: the student's, and the solved one."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from publish.model.book import MACROS, Book, Page
from publish.model.errors import Fault, refuse
from publish.model.outline import Directive
from publish.notebooks.install import first_cell
from publish.readback.article import article_html, read_article
from publish.readback.pandoc import convert
from publish.run.runs import runs_of

WRITER = Path(__file__).with_name("notebook.lua")
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}
FOLDED = {"jupyter": {"source_hidden": True}}


def notebooks(book: Book, page: Page) -> dict[str, bytes]:
    """By their paths on the site. A page without cells has none."""
    cells, runs = book.outlines[page].cells, runs_of(book)
    if not cells or not (run := runs.find(page)):
        return {}
    html = article_html(book, page)
    install = first_cell(book, [c.body for c in cells if "remove-cell" not in c.tags])
    code = [(cell.body, cell.tags) for cell in cells]
    inputs = [html, page, book.read(MACROS), book.address, install, code, run.outputs]
    return book.store.get(
        "notebooks", inputs, lambda: _write(book, page, html, install)
    )


def _write(book: Book, page: Page, html: str, install: str) -> dict[str, bytes]:
    runs = zip(book.outlines[page].cells, runs_of(book).outputs(page), strict=True)
    shown = [
        (cell, outputs)
        for cell, outputs in runs
        if "remove-cell" not in cell.tags and cell.body.strip()
    ]
    html = read_article(book, page, html).decode_contents()
    # Until the site has an address, links lead to it from where the notebook lies.
    root = book.address or "../"
    layout = convert(book, page, html, WRITER, site=root, depth=str(page.depth))
    placed = [entry["source"].strip() for entry in layout if entry["kind"] == "code"]
    for (cell, _), source in zip(shown, [*placed, *[None] * len(shown)]):
        if cell.body.strip() != source:
            refuse([Fault(page.source, cell.line, "the site does not show this cell")])

    student, solved = [new_code_cell(install)], [new_code_cell(install)]
    counted = enumerate(shown, 1)
    for entry in layout:
        if entry["kind"] == "code":
            count, (cell, outputs) = next(counted)
            blank, full = _code_cells(cell, outputs, count)
        else:
            blank = new_markdown_cell(entry["source"])
            full = new_markdown_cell(entry["source"].replace("](../", "](../../"))
        solved.append(full)
        if not entry["solution"]:
            student.append(blank)
    return {page.notebook(): _file(student), page.notebook(solved=True): _file(solved)}


def _code_cells(
    cell: Directive, outputs: list[NotebookNode], count: int
) -> tuple[NotebookNode, NotebookNode]:
    """A cell without its outputs, and with them."""
    metadata = FOLDED if "hide-input" in cell.tags else {}
    blank, full = (new_code_cell(cell.body, metadata=metadata) for _ in range(2))
    full.outputs, full.execution_count = outputs, count
    for output in full.outputs:
        if "execution_count" in output:
            output.execution_count = count
    return blank, full


def _file(cells: list[NotebookNode]) -> bytes:
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"  # not random, so that two builds give the same file
    notebook = new_notebook(cells=cells, metadata=METADATA)
    nbformat.validate(notebook)
    return (nbformat.writes(notebook) + "\n").encode()
