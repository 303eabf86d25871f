"""A chapter's problem sheet, and the same sheet with its solutions."""

from publish.model.book import Book, Chapter
from publish.print.document import document
from publish.print.typeset import Block, Typeset


def print_sheet(book: Book, chapter: Chapter, pages: Typeset, *, solved: bool) -> bytes:
    kinds = {"exercise", "solution"} if solved else {"exercise"}
    body = ['#import "handouts.typ": sheet-part, sheet-title']
    for page in chapter.pages:
        names = [block.markup for block in pages[page] if block.kind == "name"]
        chosen = [block.markup for block in pages[page] if block.kind in kinds]
        if page == chapter.pages[0]:
            body.append(f"#sheet-title[{names[0]}]")
        if chosen and len(chapter.pages) > 1:
            body.append(f"#sheet-part[{names[0] if page.depth else 'The chapter'}]")
        body += chosen
    blocks = [block for page in chapter.pages for block in pages[page]]
    if cited := cited_blocks([b for b in blocks if b.kind == "exercise"], pages):
        body += ["#sheet-part[From the book]", *(block.markup for block in cited)]
    kind = "Solutions" if solved else "Problem sheet"
    return document(book, "sheet", body, kind=kind)


def cited_blocks(exercises: list[Block], pages: Typeset) -> list[Block]:
    """The statements, equations and figures that the exercises refer to."""
    targets = {link for block in exercises for link in block.links}
    return [
        block
        for blocks in pages.values()
        for block in blocks
        if block.kind in ("statement", "equation", "excerpt", "cell")
        and targets & block.ids
    ]
