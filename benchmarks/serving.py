"""How long after a save Chromium shows the edit, under `make serve`."""

import shutil
import statistics
import subprocess
import time
from collections.abc import Callable

from playwright.sync_api import sync_playwright

from publish.model.book import Page

SAVES = 5
# Runs in each page from its start, since a page that is busy cannot be asked.
WATCH = """const words = sessionStorage.words;
(function watch() {
  if (words && document.body?.textContent.includes(words)) window.shown = Date.now();
  else requestAnimationFrame(watch);
})();"""


def time_to_show(command: list[str], page: Page, save: Callable[[], str]) -> float:
    """The median. `save` edits the page, and returns the new words."""
    if not (chromium := shutil.which("chromium")):
        print("make serve is not timed, since Chromium is not on PATH.")
        return float("nan")
    times = []
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            assert server.stdout
            tab = playwright.chromium.launch(executable_path=chromium).new_page()
            tab.add_init_script(WATCH)
            tab.goto(server.stdout.readline().split()[-1] + page.html)
            for _ in range(SAVES):
                next(line for line in server.stdout if "downloads are up" in line)
                tab.locator("#summary").scroll_into_view_if_needed()
                words, start = save(), time.time()
                with tab.expect_navigation():
                    tab.evaluate("words => sessionStorage.words = words", words)
                shown = tab.wait_for_function("window.shown").json_value()
                times.append(shown / 1000 - start)
        finally:
            server.terminate()
    return statistics.median(times)
