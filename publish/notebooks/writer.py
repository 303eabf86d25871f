"""Write each page as two notebooks: the student's, and the solved one."""

import json
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from publish.model.book import Book, Page, write
from publish.model.errors import BuildError
from publish.notebooks.install import first_cell
from publish.readback.article import read_article
from publish.readback.pandoc import convert
from publish.run.execute import code_cells, read_page, stored_run

WRITER = Path(__file__).with_name("notebook.lua")
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}
FOLDED = {"jupyter": {"source_hidden": True}}


def write_notebooks(book: Book, page: Page, site: Path) -> None:
    source = read_page(book, page)
    if not code_cells(source):
        return
    shown = [
        cell
        for cell in code_cells(stored_run(book, source))
        if "remove-cell" not in cell.metadata.get("tags", [])
    ]
    html = read_article(site, page).decode_contents()
    # Until the site has an address, links lead to it from where the notebook lies.
    root = book.address or "../"
    layout = json.loads(
        convert(book, page, html, WRITER, site=root, depth=str(page.depth))
    )
    placed = [entry["source"].strip() for entry in layout if entry["kind"] == "code"]
    if placed != [cell.source.strip() for cell in shown]:
        raise BuildError(f"{page.source}: the site does not show the cells that ran")

    install = first_cell(book, [cell.source for cell in shown])
    student, solved = [new_code_cell(install)], [new_code_cell(install)]
    runs = enumerate(shown, 1)
    for entry in layout:
        if entry["kind"] == "code":
            blank, full = _code_cells(*next(runs))
        else:
            blank = new_markdown_cell(entry["source"])
            full = new_markdown_cell(entry["source"].replace("](../", "](../../"))
        solved.append(full)
        if not entry["solution"]:
            student.append(blank)
    _save(site / page.notebook(), student)
    _save(site / page.notebook(solved=True), solved)


def _code_cells(count: int, run: NotebookNode) -> tuple[NotebookNode, NotebookNode]:
    """A cell without its outputs, and with them."""
    metadata = FOLDED if "hide-input" in run.metadata.get("tags", []) else {}
    blank, full = (new_code_cell(run.source, metadata=metadata) for _ in range(2))
    full.outputs, full.execution_count = run.outputs, count
    for output in full.outputs:
        if "execution_count" in output:
            output.execution_count = count
    return blank, full


def _save(path: Path, cells: list[NotebookNode]) -> None:
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"  # not random, so that two builds give the same file
    notebook = new_notebook(cells=cells, metadata=METADATA)
    nbformat.validate(notebook)
    write(path, nbformat.writes(notebook) + "\n")
