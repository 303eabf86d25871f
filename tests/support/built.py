"""The built book, for the tests that read it."""

import functools
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup

from publish.model.book import open_book
from publish.run.execute import code_cells, read_page

ROOT = Path(__file__).resolve().parents[2]
BOOK = open_book(ROOT)
RUNNABLE = [page for page in BOOK.pages if code_cells(read_page(BOOK, page))]


def name(page):
    return page.name


@functools.cache
def html(path):
    return BeautifulSoup((BOOK.site / path).read_text(encoding="utf-8"), "html.parser")


def notebook_path(page, solved):
    return BOOK.site / "notebooks" / ("solved" if solved else "") / f"{page.name}.ipynb"


def notebook(page, solved):
    return nbformat.read(notebook_path(page, solved), as_version=4)
