"""Hand MyST-NB each page as a notebook that already holds its outputs."""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from publish.model.book import open_book
from publish.run.execute import cache_file, code_cells, parse, stored_run


def read(text: str, root: str, preview: bool) -> NotebookNode:
    book = open_book(Path(root))
    notebook = parse(text)
    cells = code_cells(notebook)
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "python"}
    if preview and not cache_file(book, notebook).exists():
        # A preview needs only the numbers of other pages' figures, not the pictures.
        blank = nbformat.v4.new_output("display_data", {"text/plain": "not run"})
        for cell in cells:
            cell.outputs = [blank]
    elif cells:
        for cell, done in zip(cells, code_cells(stored_run(book, notebook))):
            cell.outputs, cell.execution_count = done.outputs, done.execution_count
    return notebook
