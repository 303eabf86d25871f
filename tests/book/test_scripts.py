"""The site's scripts and the data that they are given, without a browser."""

import html
import json
import shutil
import subprocess

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from built import ROOT
from publish.model.book import Book
from publish.model.files import WEB, write
from publish.site.katex import reversible, tied, typeset, with_tex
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
ENDS = st.sampled_from(["", ",", "-", ")."])
TEX = st.lists(st.sampled_from(PIECES)).map(
    lambda pieces: " ".join(["a", *pieces, "b"])
)


@given(TEX.filter(lambda tex: "' " not in tex), st.sampled_from(["", "("]), ENDS)
def test_tying_a_formula_keeps_its_parts_in_order_and_can_be_undone(tex, before, after):
    whole = typeset(tex, False, "{}")
    parts = [
        BeautifulSoup(h, "html.parser") for h in (whole, tied(whole, before, after))
    ]
    assert str(parts[1]).count("<span") == tied(whole, before, after).count("</span>")
    for part in parts:
        assert part.select_one(".katex-mathml").extract().annotation.text == tex
    assert parts[1].text == before + parts[0].text + after
    plain = f"{before}{html.escape(tex)}{after}"
    assert with_tex(2 * reversible(whole, plain)) == 2 * plain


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
