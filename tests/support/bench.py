"""Using an exercise in the page, as a reader does."""

from playwright.sync_api import expect

from built import BOOK
from publish.model.cells import stubs

STUBS = {page: found for page in BOOK.pages if (found := stubs(BOOK.outlines[page]))}


class Bench:
    def __init__(self, tab, label):
        self.tab, self.block = tab, tab.locator(f'[data-check="{label}"]')
        self.report = self.block.locator(".report")
        self.printed = self.block.locator(".printed")
        self.editor = self.block.locator(".cm-content")

    def open(self):
        self.block.locator("textarea, .cm-content").focus()
        expect(self.editor).to_be_focused()

    def write(self, code):
        self.open()
        self.tab.keyboard.press("ControlOrMeta+a")
        self.tab.keyboard.insert_text(code)

    def code(self):
        self.open()
        return "\n".join(self.editor.locator(".cm-line").all_text_contents())

    def button(self, name):
        return self.block.locator("button").get_by_text(name, exact=True)

    def press(self, name="Check"):
        """Returns the report, once it is complete."""
        self.button(name).click()
        self.button("Stop").wait_for(state="hidden")
        return self.report.inner_text()

    def check(self, code):
        self.write(code)
        return self.press()

    def statuses(self):
        verdicts = self.report.locator(".verdict")
        return verdicts.evaluate_all("all => all.map(box => box.dataset.status)")
