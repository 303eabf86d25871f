"""A book on disk: its settings, its pages in reading order, and where outputs go."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from publish.model.errors import BuildError
from publish.model.repository import Repository, open_repository

PUBLISH = Path(__file__).resolve().parents[1]
WEB = PUBLISH.with_name("web")
PDF = "downloads/mathematics-of-machine-learning.pdf"


@dataclass(frozen=True)
class Page:
    """One entry of the table of contents."""

    docname: str  # such as book/01-introduction/lab
    depth: int = 0  # 1 for a page that is a section of the page before it
    part: str = ""  # the caption above it
    numbered: bool = False

    @property
    def source(self) -> str:
        return f"{self.docname}.md"

    @property
    def html(self) -> str:
        return f"{self.docname}.html"

    @property
    def name(self) -> str:
        """A file name for outputs, such as 01-introduction-lab."""
        return self.docname.removeprefix("book/").replace("/", "-")

    def notebook(self, solved: bool = False) -> str:
        return f"notebooks/{'solved/' * solved}{self.name}.ipynb"


@dataclass(frozen=True)
class Chapter:
    """A chapter with its lab, or an appendix: what a sheet or a deck covers."""

    pages: tuple[Page, ...]

    @property
    def name(self) -> str:
        return self.pages[0].name.removesuffix("-chapter")

    @property
    def sheet(self) -> str:
        return f"downloads/sheets/{self.name}.pdf"

    @property
    def solutions(self) -> str:
        return f"downloads/sheets/{self.name}-solutions.pdf"

    @property
    def slides(self) -> str:
        return f"downloads/slides/{self.name}-slides.pdf"


@dataclass(frozen=True)
class Book:
    """The folder that holds _config.yml. Each file is read once for each instance."""

    root: Path

    @property
    def build(self) -> Path:
        return self.root / "_build"

    @property
    def site(self) -> Path:
        return self.build / "html"

    @property
    def macros(self) -> Path:
        return self.root / "book" / "macros.tex"

    def read(self, name: str | Path) -> str:
        return (self.root / name).read_text(encoding="utf-8-sig")

    @cached_property
    def config(self) -> dict[str, Any]:
        return yaml.safe_load(self.read("_config.yml"))

    @cached_property
    def repository(self) -> Repository | None:
        """The variable overrides the setting, so that a workflow can fill it in."""
        address = os.environ.get("BOOK_REPOSITORY") or self.config["repository"]["url"]
        return open_repository(address, self.root) if address else None

    @cached_property
    def address(self) -> str:
        """Where the site is published, with a final slash; empty if it is not."""
        address = self.config["html"]["baseurl"]
        address = address or (self.repository and self.repository.site)
        return address.rstrip("/") + "/" if address else ""

    @cached_property
    def pages(self) -> list[Page]:
        def walk(entries: list[Any], depth: int, part: Any) -> Iterator[Page]:
            caption, numbered = part.get("caption", ""), "numbered" in part
            for entry in entries:
                yield Page(entry["file"], depth, caption, numbered)
                yield from walk(entry.get("sections", []), depth + 1, part)

        toc = yaml.safe_load(self.read("_toc.yml"))
        pages = [Page(toc["root"])]
        for part in toc["parts"]:
            pages += walk(part["chapters"], 0, part)
        for page in pages:
            if not (self.root / page.source).is_file():
                raise BuildError(f"_toc.yml lists {page.source}, which does not exist")
        return pages

    @property
    def printed(self) -> list[Page]:
        return [page for page in self.pages if page.part != "Online"]

    @property
    def chapters(self) -> list[Chapter]:
        pages = [page for page in self.pages if page.numbered]
        starts = [index for index, page in enumerate(pages) if not page.depth]
        spans = pairwise([*starts, len(pages)])
        return [Chapter(tuple(pages[start:end])) for start, end in spans]

    def find(self, text: str) -> Page:
        """The page that a path such as book/01-introduction/lab.md refers to."""
        path = (self.root / text.strip().replace("\\", "/")).resolve()
        for page in self.pages:
            spellings = [page.docname, page.docname.removeprefix("book/"), page.name]
            if path.with_suffix("") in [self.root / name for name in spellings]:
                return page
        known = "\n  ".join(page.source for page in self.pages)
        raise BuildError(f"{text!r} is not a page. The pages are:\n  {known}")

    @cached_property
    def code_digest(self) -> str:
        """Changes whenever a cell could give another output from the same source."""
        code = [self.root / "code" / "mathofml", self.root / "requirements.txt"]
        return digest([*code, PUBLISH / "run"])

    @cached_property
    def full_digest(self) -> str:
        """Changes whenever any output could."""
        names = "book", "_config.yml", "_toc.yml", "tests/theorems", "tests/support"
        sources = digest([*(self.root / name for name in names), PUBLISH, WEB])
        return f"{self.code_digest} {sources} {self.repository}"

    def mathjax_macros(self) -> dict[str, list[str | int]]:
        pattern = r"^\\newcommand\{\\(\w+)\}(?:\[(\d)\])?\{(.*)\}$"
        found = re.findall(pattern, self.read(self.macros), re.MULTILINE)
        return {name: [body, int(count or 0)] for name, count, body in found}


@cache
def open_book(root: Path) -> Book:
    """One instance for all stages of a build, so that they agree on its digests."""
    return Book(root)


def digest(paths: Iterable[Path]) -> str:
    """A hash of the names and contents of these files, and of all in these folders."""
    result = hashlib.sha256()
    for path in paths:
        for file in sorted([path, *path.rglob("*")]):
            if file.is_file() and "__pycache__" not in file.parts:
                result.update(file.relative_to(path.parent).as_posix().encode())
                result.update(hashlib.sha256(file.read_bytes()).digest())
    return result.hexdigest()


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")
