"""The API reference has what is for readers, and prints docstrings as typed."""

import inspect
import pkgutil
import re
import sys

import pytest
from bs4 import BeautifulSoup
from sphinx.cmd.build import build_main

import surface
from built import BOOK, companion, html
from mathofml import bounds
from publish.model.files import write

INDEX, BOUNDS = "book/api/index.html", "book/api/bounds.html"


def definitions():
    """The public functions and classes, found by importing, as the build does not."""
    for module in surface.public_modules():
        for name in module.__all__:
            value = getattr(module, name)
            if inspect.isroutine(value) or getattr(value, "__qualname__", "") == name:
                yield value


def text(tag):
    return " ".join(tag.text.split())


@pytest.fixture(scope="module")
def entries(site):
    """The signature of each entry, by the object that its anchor imports."""
    heads = [
        head
        for page in (INDEX, BOUNDS)
        for head in html(page).select("dl.function > dt.sig, dl.class > dt.sig")
    ]
    found = {pkgutil.resolve_name(head["id"]): head for head in heads}
    assert len(found) == len(heads)
    return found


def test_the_entries_are_the_public_functions_and_classes(entries):
    assert set(entries) == set(definitions())


def test_constants_and_helpers_are_left_out(site):
    listed = {name for module in surface.public_modules() for name in module.__all__}
    heads = html(INDEX).select("dl.data > dt.sig")
    assert heads and {head["id"].rpartition(".")[2] for head in heads} <= listed
    assert "FEASIBLE" not in html(INDEX).text and "step_sizes" not in html(INDEX).text


@pytest.mark.parametrize("page", [INDEX, BOUNDS])
def test_each_type_of_ours_in_a_signature_links_to_its_meaning(site, page):
    ours = set(surface.type_names())
    for head in html(page).select("dl.function > dt.sig"):
        typed = set(re.findall(r"(?<=[\s\[])[A-Z]\w+\b(?!:)", head.text)) & ours
        assert typed <= {link.text for link in head.select("a")}, head["id"]


def test_an_anchor_is_the_name_that_readers_import(site):
    assert html(INDEX).find(id="mathofml.check")
    assert html(INDEX).find(id="mathofml.sparse.lasso")
    assert html(INDEX).find(id="module-mathofml.sparse.active_set")
    assert html(INDEX).find(id="mathofml.camera.Mirrors.measure")
    for name in bounds.__all__:
        assert html(BOUNDS).find(id=f"mathofml.bounds.{name}"), name


def test_every_label_links_to_its_result_by_number(entries):
    for value, head in entries.items():
        links = {
            link["href"].partition("#")[2]: link.text
            for link in head.find_next_sibling("dd").select("a")
        }
        for label in re.findall(r"`((?:thm|alg|def)-[\w-]+)`", value.__doc__ or ""):
            assert re.fullmatch(r"[A-Z][a-z]+\s\w+(\.\d+)+", links[label]), label


def test_search_knows_every_entry(site, entries):
    found = [companion(p, "search.js") for p in BOOK.pages if "/api/" in p.docname]
    known = {passage["anchor"] for page in found for passage in page["passages"]}
    assert {head["id"] for head in entries.values()} <= known


PROSE = """|x| ≤ w* + |y|_ and *z, f'(x) -- "a" ... <b>&amp; [1]_ \\alpha a_ ` $x$"""
NEW = f'''"""A new module."""

import no_such_library

from mathofml.kinds import Count


def fresh(n: Count, *, rule: str = "a") -> Count | None:
    r"""{PROSE}

    The rule is
        w* = |x|
           + 1
    and no more. It uses `Count` and `n`.

    Parameters
    ----------
    n
        The size of w*.

        At most |x|.

    Returns
    -------
    A number.

    Examples
    --------
    >>> fresh(‖1‖ ? $)
    2
    """
'''


@pytest.fixture(scope="module")
def new(tmp_path_factory):
    """The page for a package that has a new subpackage. A warning fails its build."""
    root = tmp_path_factory.mktemp("api")
    files = {
        "conf.py": "extensions = ['publish.site.facts', 'publish.site.api']",
        "index.rst": "Title\n=====\n\n.. api::\n",
        "code/mathofml/__init__.py": "",
        "code/mathofml/kinds.py": "__all__ = ['Count']\nCount = int\nTUNING = 3",
        "code/mathofml/more/__init__.py": "from .fresh import fresh\n__all__=['fresh']",
        "code/mathofml/more/fresh.py": NEW,
        "code/mathofml/more/page.py": "def helper(): ...",
    }
    for name, content in files.items():
        write(root / name, content)
    assert build_main(["-Wnq", str(root), str(root / "html")]) == 0
    assert "mathofml.more" not in sys.modules
    page = (root / "html/index.html").read_text(encoding="utf-8")
    return BeautifulSoup(page, "html.parser")


def test_a_new_module_appears_without_being_imported(new):
    (head,) = new.select("dl.function > dt")
    assert head["id"] == "mathofml.more.fresh"
    assert "fresh(n: Count, *, rule: str='a') → Count | None" in text(head)
    assert head.a["href"] == "#mathofml.kinds.Count"


def test_formulas_come_out_as_typed(new):
    body = new.select_one("dl.function > dd")
    assert body.p.text == PROSE
    assert body.pre.text == "w* = |x|\n   + 1\n"
    assert [link.text for link in body.select("a")] == ["Count"]


def test_sections_are_set_apart_and_the_example_is_highlighted(new):
    body = new.select_one("dl.function > dd")
    titles = [text(title) for title in body.select(".rubric")]
    assert titles == ["Parameters", "Returns", "Examples"]
    described = [text(p) for p in body.select(":scope dl p")]
    assert described == ["The size of w*.", "At most |x|."]
    assert text(body.select(".rubric")[1].find_next("p")) == "A number."
    assert text(body.select_one(".highlight-pycon .gp")) == ">>>"
