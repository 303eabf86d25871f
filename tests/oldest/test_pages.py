"""Each page runs as a reader gets it, and its solutions pass their checks.

`.ci/oldest` runs this with old libraries. The hidden cells are left out, since they
hold the text to the digits that the pinned versions print.
"""

import pytest

from built import BOOK, RUNNABLE, name
from publish.run.execute import code_cells, read_page, run


@pytest.mark.parametrize("page", RUNNABLE, ids=name)
def test_the_visible_cells_run(page):
    notebook = read_page(BOOK, page)
    notebook.cells = [
        cell
        for cell in code_cells(notebook)
        if "remove-cell" not in cell.metadata.get("tags", [])
    ]
    outputs = [output for cell in run(notebook, BOOK).cells for output in cell.outputs]
    assert [o.evalue for o in outputs if o.output_type == "error"] == []
    assert [o.text for o in outputs if o.get("name") == "stderr"] == []
    texts = [o.get("text") or o.data.get("text/plain", "") for o in outputs]
    assert texts and not [text for text in texts if ": failed.\n" in text]
