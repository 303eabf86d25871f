"""The notebooks are fit for a reader: valid, clean, linked and runnable."""

import re
import subprocess
import sys

import nbformat
import pytest

from built import BOOK, RUNNABLE, anchors, html, name, notebook, notebook_path
from mathofml import exercises
from publish.notebooks.install import EXTRAS
from publish.run.kernel import code_cells, run

pytestmark = pytest.mark.usefixtures("site")
each_page = pytest.mark.parametrize("page", RUNNABLE, ids=name)
both_kinds = pytest.mark.parametrize("solved", [False, True], ids=["student", "solved"])
CHECK = re.compile(r'check\("(ex-[\w-]+)"')


def markdown(page, solved):
    cells = notebook(page, solved).cells
    return "\n\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def text_of(cell):
    parts = (o.get("text") or o.data.get("text/plain", "") for o in cell.outputs)
    return "\n".join(parts)


@each_page
@both_kinds
def test_markdown_is_valid_and_holds_no_markup_of_ours(page, solved):
    nbformat.validate(notebook(page, solved))
    text = markdown(page, solved)
    assert not re.findall(r":::|``` ?\{|\{[\w:-]+\}`|<(?:div|span|a) ", text)
    assert not set(re.findall(r"\\[A-Za-z]+", text)) & set(BOOK.macros)


@each_page
@both_kinds
def test_links_lead_to_places_on_the_site(page, solved):
    links = re.findall(r"\]\((\.\./[^)#]+)#?([^)]*)\)", markdown(page, solved))
    assert links or BOOK.address
    for path, fragment in links:
        target = (notebook_path(page, solved).parent / path).resolve()
        assert not fragment or fragment in anchors(target), (path, fragment)


@each_page
def test_every_numbered_block_of_the_page_is_there(page):
    article = html(page.html).article
    text = markdown(page, solved=True)
    for number in article.select(".caption-number"):
        assert f"**{number.text.strip()}**" in text
    for number in article.select(".eqno"):
        assert f"\\tag{{{number.text.strip('()#')}}}" in text
    assert text.count("**Solution to") == len(article.select("details.solution"))


@each_page
def test_the_students_notebook_has_no_solutions_or_outputs(page):
    assert "**Solution to" not in markdown(page, solved=False)
    assert not any(cell.outputs for cell in code_cells(notebook(page, solved=False)))


@each_page
def test_the_download_button_gives_the_notebooks(page):
    links = html(page.html).select(".dropdown-download-buttons a")
    folder = (BOOK.site / page.html).parent
    targets = [(folder / link["href"]).resolve() for link in links]
    assert targets[:2] == [notebook_path(page, False), notebook_path(page, True)]
    assert all(target.exists() for target in targets)


def test_cells_pass_ruff_and_so_use_no_name_that_the_reader_lacks(site):
    # Cells import as they go, end in a value or a semicolon, and redefine stubs.
    allowed = "E402,E703,I001,B018,F811"
    files = list((site / "notebooks").rglob("*.ipynb"))
    ruff = [sys.executable, "-m", "ruff", "check", "--extend-ignore", allowed, *files]
    result = subprocess.run(ruff, cwd=BOOK.root, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_each_check_has_a_stub_and_accepts_the_books_solution():
    verdicts = {}
    for page in RUNNABLE:
        for cell in code_cells(notebook(page, solved=True)):
            labels = CHECK.findall(cell.source)
            found = re.findall(r": (passed|failed|not attempted yet)\.", text_of(cell))
            assert len(labels) == len(found), f"a report is not shown: {labels}"
            for label, verdict in zip(labels, found):
                verdicts.setdefault(label, []).append(verdict)
    expected = ["not attempted yet", "passed"]
    assert verdicts == dict.fromkeys(exercises.labels(), expected)


@each_page
def test_the_students_notebook_runs_untouched_and_prints_the_books_numbers(page):
    """A second run, without the hidden cells, the solutions or an undeclared extra."""
    student = notebook(page, solved=False)
    absent = [name for name in EXTRAS if f'"{name}"' not in student.cells[0].source]
    hide = f"__import__('sys').modules.update(dict.fromkeys({absent}))"
    student.cells.insert(0, nbformat.v4.new_code_cell(hide))
    rerun = code_cells(run(student, BOOK))[1:]
    book = {(c.source, text_of(c)) for c in code_cells(notebook(page, solved=True))}
    assert [c.source for c in rerun if (c.source, text_of(c)) not in book] == []
