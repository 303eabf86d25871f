"""The site's scripts and the data that they are given, without a browser."""

import html
import json
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from built import ROOT
from publish.model.book import Book
from publish.model.files import WEB, write
from publish.site.katex import typeset, with_tex
from publish.site.node import NODE, bundles
from publish.site.runtime import catalogue
from tiny_book import append, cell, edit


def test_the_tests_of_the_scripts_pass():
    bundles()
    files = sorted(WEB.glob("tests/*.test.mjs"))
    done = subprocess.run([NODE, "--test", *files], capture_output=True, text=True)
    assert files and done.returncode == 0, done.stdout


def test_the_lock_names_no_place_to_download_from():
    packages = json.loads((WEB / "package-lock.json").read_bytes())["packages"]
    del packages[""]
    assert all("integrity" in p and "resolved" not in p for p in packages.values())


PIECES = ["x", "<", ">", r"\&", "'", "=", "+", r"\frac12", r"\text{</span> é}", "\n"]
TEX = st.lists(st.sampled_from(PIECES)).map(
    lambda pieces: " ".join(["a", *pieces, "b"])
)


@given(st.lists(st.tuples(TEX.filter(lambda tex: "' " not in tex), st.booleans())))
def test_typeset_formulas_give_back_their_tex(formulas):
    page = "|".join(typeset(tex, display, "{}") for tex, display in formulas)
    expected = [rf"\[{tex}\]" if shown else rf"\({tex}\)" for tex, shown in formulas]
    assert html.unescape(with_tex(page)) == "|".join(expected)


STUB = cell('def double(x):\n    raise NotImplementedError\n\n\ncheck("ex-a", double)')
EXERCISE = f"""```{{exercise-start}}
:label: ex-a
```

Double it.

{STUB}

```{{exercise-end}}
```"""
CASES = "code/mathofml/exercises/second.py"


@pytest.mark.parametrize(
    ("file", "old", "new", "changes"),
    [
        ("book/second.md", "Double it.", "Halve it.", True),
        ("book/second.md", "double(x)", "double(x, y)", True),
        (CASES, "expect(2", "expect(3", True),
        ("book/second.md", "Double it.", "Double\nit.", False),
        ("book/second.md", "# Second", "# Second\n\nMore prose.", False),
        (CASES, "x=1)", "x=1)  # a comment", False),
    ],
)
def test_a_revision_changes_with_the_exercise_alone(tmp_path, file, old, new, changes):
    root = shutil.copytree(ROOT / "tests/book/tiny", tmp_path / "tiny")
    append(root / "book/second.md", EXERCISE)
    write(root / CASES, '@exercise("ex-a", "A")\ndef a(trial): trial.expect(2, x=1)')
    before = dict(catalogue(Book(root)))["ex-a"]["revision"]
    edit(root / file, old, new)
    assert (dict(catalogue(Book(root)))["ex-a"]["revision"] != before) == changes
