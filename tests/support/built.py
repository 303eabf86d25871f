"""The built book, for the tests that read it."""

import functools
import re
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup

from publish.model.book import Book

ROOT = Path(__file__).resolve().parents[2]
BOOK = Book(ROOT)
RUNNABLE = [page for page in BOOK.pages if BOOK.outlines[page].cells]


def name(page):
    return page.name


@functools.cache
def html(path):
    return BeautifulSoup((BOOK.site / path).read_text(encoding="utf-8"), "html.parser")


@functools.cache
def anchors(path):
    """The ids in a page, found without the cost of parsing it."""
    return set(re.findall(r'\sid="([^"]+)"', (BOOK.site / path).read_text("utf-8")))


def notebook_path(page, solved):
    return BOOK.site / page.notebook(solved)


def notebook(page, solved):
    return nbformat.read(notebook_path(page, solved), as_version=4)
