"""The book's results, what each proof uses and which tests attack it.

All of it is read from the sources, so none of it needs a build.
"""

import ast
import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from publish.model.book import Book, Page
from publish.model.errors import BuildError

BOUNDS, TESTS = "code/mathofml/bounds", "tests/theorems"
BLOCK = re.compile(
    r"^(?P<fence>:{3,}|`{3,})"
    r"\{prf:(?P<kind>theorem|lemma|proposition|corollary|proof)\}(?P<title>[^\n]*)\n"
    r"(?P<body>.*?)^(?P=fence) *$",
    re.MULTILINE | re.DOTALL,
)
LABEL = re.compile(r"^:label: *(\S+)", re.MULTILINE)
EQUATION = re.compile(r"\$\$ *\(([\w-]+)\) *$", re.MULTILINE)
REFERENCE = re.compile(r"\{(?:prf:ref|eq)\}`(?:[^`<]*<)?([\w-]+)>?`")


@dataclass
class Result:
    """A theorem, lemma, proposition or corollary. Its texts are in MyST."""

    label: str  # empty if it has none
    title: str
    page: Page
    statement: str
    proof: str = ""

    @property
    def quoted(self) -> bool:
        return self.title.endswith("quoted")


@dataclass(frozen=True)
class Attack:
    """A test that is marked with the label of a result."""

    file: str  # such as tests/theorems/test_lab01.py
    name: str


def results(book: Book) -> list[Result]:
    """In reading order. A proof belongs to the last result before it on its page."""
    found: list[Result] = []
    for page in book.pages:
        for block in BLOCK.finditer(book.read(page.source)):
            title, body = block["title"].strip(), block["body"]
            if block["kind"] != "proof":
                label = LABEL.search(body)
                found.append(Result(label[1] if label else "", title, page, body))
            elif found and found[-1].page == page:
                found[-1].proof += body
            else:
                raise BuildError(f"{page.source}: a proof comes before any result")
    return found


def uses(found: list[Result]) -> dict[str, list[str]]:
    """For each label, the other results that its proof cites, in reading order.

    To cite an equation is to cite the result in whose statement or proof it stands.
    """
    owner = {
        target: result.label
        for result in found
        for target in [result.label, *EQUATION.findall(result.statement + result.proof)]
    }
    used = {}
    for result in found:
        cited = set(map(owner.get, REFERENCE.findall(result.proof))) - {result.label}
        used[result.label] = [other.label for other in found if other.label in cited]
    return used


def foundations(used: dict[str, list[str]]) -> dict[str, set[str]]:
    """For each label, all that it rests on, directly or through other results."""
    try:
        order = list(TopologicalSorter(used).static_order())
    except CycleError as error:
        cycle = " is used by ".join(error.args[1])
        raise BuildError(f"the proofs go round in a circle: {cycle}") from None
    below: dict[str, set[str]] = {}
    for label in order:
        below[label] = set(used[label]).union(*(below[u] for u in used[label]))
    return below


def outline(used: dict[str, list[str]], main: list[str]) -> dict[str, list[str]]:
    """For each main result, those that it rests on with no third between them."""
    below = foundations(used)
    nearest = {}
    for label in main:
        reached = [other for other in main if other in below[label]]
        implied = {deeper for other in reached for deeper in below[other]}
        nearest[label] = [other for other in reached if other not in implied]
    return nearest


def theorem_test_files(book: Book) -> list[str]:
    return sorted(f"{TESTS}/{f.name}" for f in (book.root / TESTS).glob("test_*.py"))


def functions(source: str) -> Iterator[ast.FunctionDef]:
    """A module's top-level functions."""
    return (n for n in ast.parse(source).body if isinstance(n, ast.FunctionDef))


def declared(function: ast.FunctionDef, decorator: str) -> Iterator[str]:
    """The labels that are passed to a function's decorator of this name."""
    for call in function.decorator_list:
        if isinstance(call, ast.Call) and ast.unparse(call.func) == decorator:
            yield from map(ast.literal_eval, call.args)


def attacks(book: Book) -> dict[str, list[Attack]]:
    """For each label in a `pytest.mark.theorem` mark, the tests that carry it."""
    found: dict[str, list[Attack]] = {}
    for file in theorem_test_files(book):
        for test in functions(book.read(file)):
            for label in declared(test, "pytest.mark.theorem"):
                found.setdefault(label, []).append(Attack(file, test.name))
    return found


def closeness(book: Book) -> dict[str, dict[str, float]]:
    """For each label, its bounds and the share of each that `make mutate` recorded."""
    file = book.root / TESTS / "closeness.json"
    record = json.loads(book.read(file)) if file.is_file() else {}
    found: dict[str, dict[str, float]] = {}
    for module in sorted((book.root / BOUNDS).glob("*.py")):
        for bound in functions(book.read(module)):
            for label in declared(bound, "bound") if bound.name in record else ():
                found.setdefault(label, {})[bound.name] = record[bound.name]["share"]
    return found


def excuses(book: Book) -> dict[str, str]:
    """For each result with nothing to compute, the reason."""
    file = book.root / TESTS / "untestable.toml"
    return tomllib.loads(book.read(file)) if file.is_file() else {}
