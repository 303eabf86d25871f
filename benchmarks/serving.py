"""How long after a save Chromium shows the edit, under `make serve`."""

import shutil
import statistics
import subprocess
import time
from collections.abc import Callable

from playwright.sync_api import sync_playwright

from publish.model.book import Page

SAVES = 5
# Each is true of the page once the step is reached, given the new words.
STEPS = {
    "the words show": "document.body?.textContent.includes(words)",
    "all in view is set": """![...document.querySelectorAll(".math")]
        .filter(formula => !formula.querySelector("mjx-math"))
        .map(formula => formula.checkVisibility() && formula.getBoundingClientRect())
        .some(box => box && box.bottom > 0 && box.top < innerHeight)""",
    "the page is set": "!document.querySelector('.math:not(:has(mjx-math))')",
}
# Runs in each page from its start, since a page that is busy cannot be asked.
WATCH = """const words = sessionStorage.words, steps = [STEPS];
window.reached = [];
(function watch() {
  while (words && steps[reached.length]?.()) reached.push(Date.now() / 1000);
  requestAnimationFrame(watch);
})();"""


def time_to_show(
    command: list[str], page: Page, save: Callable[[], str]
) -> dict[str, float]:
    """The median for each step. `save` edits the page, and returns the new words."""
    if not (chromium := shutil.which("chromium")):
        print("make serve is not timed, since Chromium is not on PATH.")
        return {}
    times: dict[str, list[float]] = {step: [] for step in STEPS}
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            assert server.stdout
            tab = playwright.chromium.launch(executable_path=chromium).new_page()
            tests = ", ".join(f"() => {test}" for test in STEPS.values())
            tab.add_init_script(WATCH.replace("STEPS", tests))
            tab.goto(server.stdout.readline().split()[-1] + page.html)
            for _ in range(SAVES):
                next(line for line in server.stdout if "downloads are up" in line)
                tab.locator("#summary").scroll_into_view_if_needed()
                words, start = save(), time.time()
                with tab.expect_navigation():
                    tab.evaluate("words => sessionStorage.words = words", words)
                tab.wait_for_function(f"reached.length === {len(STEPS)}")
                for step, moment in zip(STEPS, tab.evaluate("reached")):
                    times[step].append(moment - start)
        finally:
            server.terminate()
    return {step: statistics.median(found) for step, found in times.items()}
