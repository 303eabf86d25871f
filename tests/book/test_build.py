"""The build never publishes a stale or wrong output. These tests use a tiny book."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import urlopen

import pdfplumber
import pytest

from built import ROOT
from publish.cli.serve import copy_notebooks, start_server
from publish.model.book import PDF, Book, digest
from publish.model.errors import BuildError
from publish.run.execute import parse, stored_run
from tiny_book import command, edit, publish


def outputs(root):
    """The text of the first page on the site, in its solved notebook and in print."""
    site = root / "_build/html"
    with pdfplumber.open(site / PDF) as pdf:
        printed = "\n".join(page.extract_text(x_tolerance=1.5) for page in pdf.pages)
    files = ["book/first.html", "notebooks/solved/first.ipynb"]
    return [*((site / file).read_text(encoding="utf-8") for file in files), printed]


def test_every_output_has_the_result_and_the_sites_numbers(original):
    for text in outputs(original):
        assert "the answer is 42" in text and "Theorem 1.1" in text
        assert "return" in text and "not printed" not in text
    assert "#hash, @at, <angle>, [brackets], a/b // c" in outputs(original)[2]


def test_solutions_are_at_the_back_and_not_in_the_students_notebook(original):
    _, solved, printed = outputs(original)
    assert printed.index("second page") < printed.index("marmalade")
    assert solved.count("marmalade") == 2
    assert "marmalade" not in Book(original).read("_build/html/notebooks/first.ipynb")


def test_an_unchanged_book_is_left_alone_unless_an_output_is_missing(tiny):
    assert "Nothing has changed" in publish(tiny)
    (tiny / "_build/html" / PDF).unlink()
    assert "Running" not in publish(tiny)
    assert (tiny / "_build/html" / PDF).exists()


def test_editing_the_package_changes_the_pages(tiny):
    edit(tiny / "code/mathofml/numbers.py", "42", "43")
    publish(tiny)
    assert all("the answer is 43" in text for text in outputs(tiny))


def test_editing_the_pins_runs_the_pages_again(tiny):
    edit(tiny / "requirements.txt", "numpy==", "numpy>=")
    assert "Running 2 of 3 pages" in publish(tiny)


def test_editing_prose_runs_nothing_and_renumbers_other_pages(tiny):
    extra = ":::{prf:lemma}\nNew.\n:::\n\n:::{prf:theorem}"
    edit(tiny / "book/first.md", ":::{prf:theorem}", extra)
    assert "Running" not in publish(tiny)
    assert "Theorem 1.2" in Book(tiny).read("_build/html/book/second.html")


def cell(code):
    return f"```{{code-cell}} ipython3\n{code}\n```"


FAULTS = {
    "cell raises": (cell("1 / 0"), "ZeroDivisionError"),
    "cell warns": (cell("import warnings; warnings.warn('careful')"), "careful"),
    "check fails": (cell(r"print('Sum: failed.\nInput: 1')"), "Sum: failed"),
    "kernel dies": (cell("import os; os._exit(1)"), "died"),
    "long line": (cell(f"x = '{'x' * 90}'"), "over 88 characters"),
    "unknown tag": (cell(":tags: [remove-input]\nx = 1"), "tags"),
    "reference": ("{prf:ref}`thm-missing`", "thm-missing"),
    "no number": ("## A\n\n(deep)=\n### B\n\n{numref}`deep`", "deep"),
    "citation": ("{cite:t}`nobody2000`", "nobody2000"),
    "function": (":::{source} mathofml.numbers.gone\n:::", "numbers.gone"),
    "unknown command": (r"$\nonsense{x}$", "nonsense"),
    "unbalanced braces": (r"$\abs{x$", "does not parse"),
    "bad spelling": (r"$\|x\|_2$", r"\norm"),
    "wide formula": ("$$\n" + " + ".join(["x^2"] * 40) + "\n$$", "too wide"),
    "statement fits no slide": (
        ":::{prf:lemma}\n" + "A line.\n\n" * 30 + ":::",
        "too long for a slide",
    ),
    "proof opens with a formula": (":::{prf:proof}\n$$\nx\n$$\n:::", "with words"),
    "unknown block": (":::{warning}\nLost?\n:::", "cannot show"),
    "unknown element": ("<video></video>", "<video>"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_fails_the_build_names_the_page_and_publishes_nothing(tiny, fault):
    text, message = FAULTS[fault]
    before = digest([tiny / "_build/html"])
    edit(tiny / "book/second.md", "# Second\n", f"# Second\n\n{text}\n")
    # Sphinx and its caches forget these two faults on an unchanged second run.
    for _ in range(2 if fault in ("cell raises", "reference") else 1):
        output = publish(tiny, succeeds=False)
        assert message in output and "book/second" in output
    assert digest([tiny / "_build/html"]) == before


@pytest.mark.skipif(os.name == "nt", reason="kills a POSIX process group")
def test_a_killed_build_keeps_the_old_outputs_and_resumes(tiny):
    gate = tiny / "gate"
    wait = f"import os, time\nwhile not os.path.exists(\n{str(gate)!r}\n):\n"
    hidden = cell(f":tags: [remove-cell]\n{wait}    time.sleep(0.05)")
    edit(tiny / "book/second.md", "# Second\n", f"# Second\n\n{hidden}\n")
    edit(tiny / "code/mathofml/numbers.py", "42", "43")
    runs = tiny / "_build/executed"
    process = subprocess.Popen(command(tiny), cwd=ROOT, start_new_session=True)
    deadline = time.monotonic() + 120
    while len(list(runs.glob("*.ipynb"))) < 3 and time.monotonic() < deadline:
        time.sleep(0.05)  # until the first page has run again
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    gate.touch()
    assert all("the answer is 42" in text for text in outputs(tiny))
    assert "Running 1 of 3 pages" in publish(tiny)
    assert all("the answer is 43" in text for text in outputs(tiny))


def test_a_cell_edited_during_the_build_asks_for_another(original):
    text = (original / "book/first.md").read_text(encoding="utf-8")
    assert stored_run(Book(original), parse(text)).metadata.usage["seconds"] > 0
    with pytest.raises(BuildError, match="edited during the build"):
        stored_run(Book(original), parse(text + "\n```{code-cell}\n1\n```\n"))


def test_files_saved_on_windows_build_the_same_from_cold(original, tiny):
    shutil.rmtree(tiny / "_build")
    for file in tiny.rglob("*.*"):
        if file.suffix in (".md", ".yml", ".tex", ".py"):
            text = file.read_text(encoding="utf-8")
            file.write_text(text, encoding="utf-8-sig", newline="\r\n")
    publish(tiny)
    assert outputs(tiny) == outputs(original)


def test_a_preview_runs_one_page_despite_faults_in_others(tiny):
    before = digest([tiny / "_build/html"])
    edit(tiny / "book/first.md", "# First\n", f"# First\n\n{cell('1 / 0')}\n{{x}}`y`\n")
    assert "Running 1 of 3 pages" in publish(tiny, "page", "book/second.md")
    with pdfplumber.open(tiny / "_build/preview/second/page.pdf") as pdf:
        assert "Theorem 1.1" in pdf.pages[0].extract_text(x_tolerance=1.5)
    assert digest([tiny / "_build/html"]) == before


def test_a_page_can_be_named_as_people_type_it(original):
    book = Book(original)
    typed = ["book/first.md", "./book/first.md", "book\\first.md", "first", " first.md"]
    for text in [*typed, str(original / "book/first.md")]:
        assert book.find(text).docname == "book/first"
    for text in ["third", ""]:
        with pytest.raises(BuildError, match=r"book/second\.md"):
            book.find(text)


def test_plain_jupyter_book_gives_a_fresh_site_without_dead_downloads(tiny):
    edit(tiny / "code/mathofml/numbers.py", "42", "43")
    script = Path(sys.executable).with_name("jupyter-book")
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    subprocess.run([script, "build", "-W", tiny], check=True, env=environment)
    page = Book(tiny).read("_build/html/book/first.html")
    assert "the answer is 43" in page and ".ipynb" not in page


def test_a_published_book_links_its_notebooks_to_its_address(tiny):
    edit(tiny / "_config.yml", 'baseurl: ""', "baseurl: https://example.org/notes")
    publish(tiny)
    for folder in ("notebooks", "notebooks/solved"):
        text = Book(tiny).read(f"_build/html/{folder}/second.ipynb")
        assert "(https://example.org/notes/book/first.html#thm-squares)" in text


def test_the_readers_notebooks_link_to_the_served_site_and_keep_their_work(tiny):
    book = Book(tiny)
    server = start_server(book.site, 0)
    url = f"http://127.0.0.1:{server.server_port}/"
    try:
        folder = copy_notebooks(book, url)
        assert f"]({url}book/first.html#" in book.read(folder / "second.ipynb")
        with urlopen(f"{url}book/first.html") as response:
            assert b"the answer is 42" in response.read()
        with pytest.raises(BuildError, match="set PORT"):
            start_server(book.site, server.server_port)
    finally:
        server.shutdown()
        server.server_close()
    (folder / "first.ipynb").write_text("my work")
    copy_notebooks(book, url)
    assert book.read(folder / "first.ipynb") == "my work"


@pytest.mark.parametrize("version", [(3, 10, 9), (3, 14, 0)])
def test_an_unsupported_python_is_told_what_to_do(version):
    script = (
        f"import runpy, sys; sys.version_info = {version}; "
        "runpy.run_module('publish', run_name='__main__')"
    )
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True
    )
    assert result.returncode == 1 and b"needs Python 3.11 to 3.13" in result.stderr
