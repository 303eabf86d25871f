"""The printed book, with its solutions gathered at the back."""

from publish.model.book import Book
from publish.print.document import document
from publish.print.typeset import REPEATS, Typeset


def print_book(book: Book, pages: Typeset) -> bytes:
    """Print the pages: as the whole book, or bare if there is just one."""
    text: list[str] = []
    back: list[str] = []
    solutions: list[str] = []
    for page, blocks in pages.items():
        for block in blocks:
            if block.kind == "solution":
                solutions.append(block.markup)
            elif block.kind not in REPEATS:
                (back if page.part == "Reference" else text).append(block.markup)
    body = [*text, *(["#solutions-heading"] if solutions else []), *solutions, *back]
    whole = "yes" if len(pages) > 1 else ""
    return document(book, "book", body, whole=whole)
