"""The stored outputs of the pages.

A run is found by its page's cells, and holds while the code that it relied on is as it
was. A page that failed or was interrupted has none, and so runs again.
"""

import json
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from publish.model.book import Book, Page
from publish.model.files import digest, key, prune, write
from publish.model.store import libraries
from publish.run.reliance import Reliance

if TYPE_CHECKING:
    from nbformat import NotebookNode


@dataclass(frozen=True)
class Run:
    seconds: float  # of CPU time
    bytes: int  # of memory, at the peak
    loaded: list[str]
    asked: list[str]
    fingerprint: str
    outputs: str  # their hash, which names their file
    sliders: str  # the same


class Runs:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.folder = book.build / "executed"
        self.reliance = Reliance(book)
        self.found: dict[Page, Run] = {}  # each stage of a build asks again
        pins, timeout = book.read("requirements.txt"), book.config["execute"]["timeout"]
        self.setting = key(pins, timeout, libraries(), digest(Path(__file__).parent))

    def _cells(self, page: Page) -> list[str]:
        return [cell.body for cell in self.book.outlines[page].cells]

    def _record(self, page: Page) -> Path:
        return self.folder / f"{key(self.setting, self._cells(page))}.json"

    def _files(self, run: Run) -> tuple[Path, Path]:
        return self.folder / f"{run.outputs}.outputs", self.folder / run.sliders

    def find(self, page: Page) -> Run | None:
        if page not in self.found and (run := self._load(page)):
            self.found[page] = run
        return self.found.get(page)

    def _load(self, page: Page) -> Run | None:
        record = self._record(page)
        if not record.is_file():
            return None
        run = Run(**json.loads(record.read_bytes()))
        now = self.reliance.fingerprint(self._cells(page), run.loaded, run.asked)
        whole = all(file.is_file() for file in self._files(run))
        return run if run.fingerprint == now and whole else None

    def due(self) -> list[Page]:
        return [p for p in self.book.wanted if self._cells(p) and not self.find(p)]

    def outputs(self, page: Page) -> "list[list[NotebookNode]]":
        """What each cell showed, once the page has been run."""
        from nbformat import from_dict

        run = self.find(page)
        assert run, page
        return from_dict(json.loads(self._files(run)[0].read_bytes()))

    def sliders(self, page: Page) -> dict[str, Any]:
        """The frames of each slider, by its cell's place among the cells."""
        run = self.find(page)
        assert run, page
        return json.loads(self._files(run)[1].read_bytes())

    def save(
        self, page: Page, outputs: list[Any], sliders: Any, report: dict[str, Any]
    ) -> Run:
        texts, cells = [json.dumps(outputs), json.dumps(sliders)], self._cells(page)
        now = self.reliance.fingerprint(cells, report["loaded"], report["asked"])
        run = Run(
            **report, fingerprint=now, outputs=key(texts[0]), sliders=key(texts[1])
        )
        for file, text in zip(self._files(run), texts):
            write(file, text)
        write(self._record(page), json.dumps(asdict(run)))
        return run

    def forget_others(self) -> None:
        runs = filter(None, map(self.find, self.book.pages))
        files = [file for run in runs for file in self._files(run)]
        prune(self.folder, [*map(self._record, self.book.pages), *files])


@lru_cache(maxsize=1)
def runs_of(book: Book) -> Runs:
    """One for all the stages of a build, which so read the package once."""
    return Runs(book)
