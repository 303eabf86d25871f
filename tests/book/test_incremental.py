"""Whatever was built before, a build gives what a build from nothing gives."""

import shutil

import pytest

from publish.cli.worker import Worker
from publish.model.book import Book
from publish.model.files import contents, write
from tiny_book import append, edit, publish

FIGURE = """```{code-cell} ipython3
---
tags: [hide-input]
mystnb: {figure: {name: fig-NAME, caption: NAME}, image: {alt: NAME}}
---
svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" id="NAME"/>'
display({"image/svg+xml": svg}, raw=True)
```
"""
EARLIER = f"""## Earlier

A **newcomer**, after {{cite:t}}`abel`.

:::{{prf:lemma}} Sooner
:label: thm-sooner
$$
x = x.
$$ (eq-sooner)
:::

:::{{exercise}} Sooner
:label: ex-sooner
Wait.
:::

:::{{solution}} ex-sooner
Done.
:::

{FIGURE.replace("NAME", "sooner")}
"""
LATER = f"""(later)=
## Later

A **latecomer**, after {{cite:t}}`zeno`.
See {{numref}}`ex-guess` and {{numref}}`fig-later`.

{FIGURE.replace("NAME", "later")}"""
MOVED = ":::{prf:remark} Moved\n:label: rem-moved\nHere today.\n:::\n"
TEST = """@pytest.mark.theorem("thm-squares")\ndef test_squares(): ...\n"""
BOOK = "@book{{{0}, author = {{{0}}}, title = {{T}}, publisher = {{P}}, year = 1900}}\n"
# Each page that is made from other files.
FILES = {
    "book/bibliography.md": "# Bibliography\n\n```{bibliography}\n```\n",
    "book/terms.md": "# Index\n\n```{terms}\n```\n",
    "book/results.md": "(results)=\n# Results\n\n```{all-results}\n```\n",
    "book/api.md": "# Package\n\n```{api}\n```\n",
    "book/references.bib": BOOK.format("abel") + BOOK.format("zeno"),
    "tests/theorems/test_first.py": TEST,
    "tests/theorems/test_other.py": TEST,
    "tests/support/worst_case.py": "WORST = 1\n",
}
PARTS = """  - caption: Reference
    chapters: [file: book/bibliography, file: book/terms]
  - caption: Online
    chapters: [file: book/results, file: book/api]"""
THIRD = "      - file: book/third\n"


def start(root):
    for name, text in FILES.items():
        write(root / name, text)
    append(root / "_toc.yml", PARTS)
    append(root / "code/mathofml/numbers.py", '__all__ = ["answer"]')
    append(root / "book/first.md", LATER)
    append(
        root / "book/second.md", f"{{numref}}`later`, {{prf:ref}}`rem-moved`\n\n{MOVED}"
    )


def renumber(root):
    edit(root / "book/first.md", ":::{prf:theorem}", EARLIER + ":::{prf:theorem}")


def rename(root):
    edit(root / "book/first.md", "# First\n", f"# Foremost\n\n{MOVED}\n")
    edit(root / "book/second.md", MOVED, "")
    edit(root / "book/first.md", "latecomer", "straggler")
    edit(root / "tests/theorems/test_first.py", "test_squares", "test_signs")
    edit(root / "tests/support/worst_case.py", "1", "2")
    edit(root / "code/mathofml/numbers.py", "the answer.", "a reply.")
    edit(root / "code/mathofml/numbers.py", "42", "43")


def delete(root):
    edit(root / "book/first.md", EARLIER, "")
    (root / "tests/theorems/test_other.py").unlink()


def add_a_page(root):
    write(root / "book/third.md", "# Third\n\nIt comes first.\n")
    edit(
        root / "_toc.yml",
        "      - file: book/first",
        f"{THIRD}      - file: book/first",
    )
    edit(root / "book/macros.tex", r"\mathbb{R}", r"\mathbf{R}")
    edit(root / "book/references.bib", "1900", "1901")


def delete_a_page(root):
    (root / "book/third.md").unlink()
    edit(root / "_toc.yml", THIRD, "")


def differences(found, expected):
    return [name for name in found | expected if found.get(name) != expected.get(name)]


@pytest.mark.parametrize(
    "edits",
    [[renumber, rename, delete], [add_a_page, delete_a_page]],
    ids=["within pages", "whole pages"],
)
def test_each_edit_gives_the_files_of_a_clean_build(tiny, tmp_path, edits):
    """Both under `make book`, and in the process that `make serve` keeps running."""
    start(tiny)
    publish(tiny)
    served = shutil.copytree(tiny, tmp_path / "served")
    worker = Worker(served)

    def serve():
        while (error := worker.update("", lambda: False, lambda: None)) is None:
            pass
        assert not error

    try:
        serve()
        for change in edits:
            before = contents(Book(tiny).site)
            change(tiny)
            change(served)
            clean = tmp_path / change.__name__
            shutil.copytree(tiny, clean, ignore=shutil.ignore_patterns("_build"))
            publish(clean)
            publish(tiny)
            serve()
            expected = contents(Book(clean).site)
            assert "book/second.html" in differences(before, expected)
            assert differences(contents(Book(tiny).site), expected) == [], change
            expected = contents(Book(clean).draft)
            assert differences(contents(Book(served).draft), expected) == [], change
    finally:
        worker.stop()


def test_an_edit_to_prose_runs_no_cell_and_rewrites_one_page(tiny):
    append(tiny / "book/index.md", "More.")
    publish(tiny)
    pages = list(Book(tiny).draft.glob("book/*.html"))
    dates = [page.stat().st_mtime_ns for page in pages]
    append(tiny / "book/second.md", "More.")
    assert "Running" not in publish(tiny)
    new = [p.name for p, date in zip(pages, dates) if p.stat().st_mtime_ns != date]
    assert new == ["second.html"]


def test_an_edit_to_the_pins_runs_the_pages_again(tiny):
    edit(tiny / "requirements.txt", "numpy==", "numpy>=")
    assert "Running 2 of 3 pages" in publish(tiny)
