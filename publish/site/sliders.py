"""Give each figure that has frames its slider, and put the frames beside the page."""

from collections.abc import Iterator
from html import escape
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from publish.model.cells import slider_in
from publish.model.files import key
from publish.run.runs import runs_of
from publish.site import companions
from publish.site.facts import book_of
from publish.site.live import enliven

SITE_ONLY = ["site-only", "pst-js-only"]  # the theme hides the second without scripts
FORM = """<div class="slider {classes}"><label><span>{label}</span>
<input type="range" min="0" max="{last}" value="{start}" autocomplete="off">
</label></div>
"""


def _sliders(app: Sphinx, docname: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The name of each figure with a slider, and what the slider's run recorded."""
    book = book_of(app.env)
    page = book.page(docname)
    cells = book.outlines[page].cells
    if page in book.wanted and any(map(slider_in, cells)):
        for place, slider in runs_of(book).sliders(page).items():
            yield cells[int(place)].options["mystnb"]["figure"]["name"], slider


def _file(frame: dict[str, Any]) -> str:
    return f"{key(frame['svg'])[:16]}.svg"


def add_sliders(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for name, slider in _sliders(app, docname):
        figure = next(f for f in doctree.findall(nodes.figure) if name in f["ids"])
        frames = [
            [frame["value"], _file(frame), list(frame["readings"].items())]
            for frame in slider["frames"]
        ]
        block = enliven(next(figure.findall(nodes.image)), "slider", frames)
        form = FORM.format(
            classes=" ".join(SITE_ONLY),
            label=escape(slider["label"]),
            last=len(frames) - 1,
            start=slider["start"],
        )
        block += nodes.raw("", form, format="html")
        for advice in figure.findall(nodes.legend):
            advice["classes"] += SITE_ONLY


def frames(app: Sphinx, docname: str, *page: Any) -> dict[str, str]:
    sliders = [slider for _, slider in _sliders(app, docname)]
    return {_file(frame): frame["svg"] for s in sliders for frame in s["frames"]}


def setup(app: Sphinx) -> None:
    app.connect("doctree-resolved", add_sliders, priority=950)
    app.connect(companions.EVENT, frames)
