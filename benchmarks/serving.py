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
    "the words show": "words => document.body?.textContent.includes(words)",
    "all is typeset": "() => !document.querySelector('.math:not(:has(mjx-math))')",
}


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
            tab.goto(server.stdout.readline().split()[-1] + page.html)
            for _ in range(SAVES):
                next(line for line in server.stdout if "downloads are up" in line)
                start, words = time.perf_counter(), save()
                for step, reached in STEPS.items():
                    tab.wait_for_function(reached, arg=words)
                    times[step].append(time.perf_counter() - start)
        finally:
            server.terminate()
    return {step: statistics.median(found) for step, found in times.items()}
