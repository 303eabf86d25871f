"""What the built site costs a reader, in Chromium and from this computer."""

import shutil
import statistics
import time
from collections.abc import Iterator

from playwright.sync_api import Browser, Page, sync_playwright

from publish.cli.server import start_server
from publish.model.book import Book
from publish.model.cells import Stub, stubs
from publish.model.files import PUBLISH

LOADS = 3
WATCH = """window.tasks = [0];
new PerformanceObserver(list => tasks.push(...list.getEntries().map(e => e.duration)))
  .observe({type: "longtask", buffered: true});"""
COST = """() => [
  performance.getEntriesByType("resource").filter(file => /\\.js/.test(file.name))
    .reduce((sum, file) => sum + file.decodedBodySize / 1e6, 0),
  performance.getEntriesByName("first-contentful-paint")[0].startTime,
  Math.max(...tasks),
]"""


def load(browser: Browser, url: str) -> Page:
    """In a fresh profile, with an empty cache."""
    tab = browser.new_page(viewport={"width": 1280, "height": 800})
    tab.add_init_script(WATCH)
    tab.goto(url)
    tab.locator("html.settled").wait_for()
    return tab


def print_loads(browser: Browser, book: Book, base: str) -> None:
    costs = {}
    for page in [page for page in book.pages if page.numbered]:
        runs = []
        for _ in range(LOADS):
            with load(browser, base + page.html) as tab:
                tab.wait_for_timeout(400)  # for the theme's last timers
                runs.append(tab.evaluate(COST))
        costs[page.name] = list(map(statistics.median, zip(*runs)))
    for place, name in enumerate(["script, MB", "first paint, ms", "longest task, ms"]):
        summarise(name, {page: cost[place] for page, cost in costs.items()})


def verdicts(tab: Page, stub: Stub) -> Iterator[float]:
    """The time from each press of Check to its report, for the book's solution."""
    block = tab.locator(f'[data-check="{stub.name}"]')
    block.locator("textarea").fill(stub.solution)
    while True:
        start = time.perf_counter()
        block.get_by_text("Check", exact=True).dispatch_event("click")
        report = "block => block.querySelector('.verdict')?.dataset.status"
        status = tab.wait_for_function(report, arg=block.element_handle())
        assert status.json_value() == "passed", stub.name
        yield time.perf_counter() - start


def print_checks(browser: Browser, book: Book, base: str) -> None:
    first, later = {}, {}
    for page, outline in book.outlines.items():
        if editors := [stub for stub in stubs(outline) if not stub.needs]:
            with load(browser, base + page.html) as tab:
                for stub in editors:
                    times = verdicts(tab, stub)
                    if stub is editors[0]:
                        first[stub.name] = next(times)
                    later[stub.name] = next(times)
    summarise("a page's first verdict, s", first)
    summarise("a later verdict, s", later)


def summarise(name: str, values: dict[str, float]) -> None:
    worst = sorted(values, key=values.__getitem__, reverse=True)[:3]
    named = ", ".join(f"{values[key]:.3g} ({key})" for key in worst)
    middle = statistics.median(values.values())
    print(f"{name:26} median {middle:.3g} of {len(values)}; most {named}", flush=True)


def main() -> None:
    if not (chromium := shutil.which("chromium")):
        print("The site is not timed, since Chromium is not on PATH.")
        return
    book = Book(PUBLISH.parent)
    with start_server(book.site, 0) as server, sync_playwright() as playwright:
        base = f"http://127.0.0.1:{server.server_port}/"
        browser = playwright.chromium.launch(executable_path=chromium)
        print_loads(browser, book, base)
        print_checks(browser, book, base)
        server.shutdown()


if __name__ == "__main__":
    main()
