"""A chapter's slides: its questions, statements, proofs and figures, one to a slide."""

import json
from collections.abc import Iterator
from itertools import pairwise

from publish.model.book import Book, Chapter, Page
from publish.print.document import document
from publish.print.typeset import Block, Typeset

RESULTS = {"theorem", "lemma", "proposition", "corollary"}


def print_slides(book: Book, chapter: Chapter, pages: Typeset) -> bytes:
    names = {
        block.attributes["id"]: name.markup
        for blocks in pages.values()
        for block, name in pairwise(blocks)
        if block.kind == "statement" and "id" in block.attributes
    }
    body = ['#import "handouts.typ": *']
    for page in chapter.pages:
        body += _slides(page, pages[page], names)
    return document(book, "slides", body)


def _strings(*texts: str) -> str:
    return f"({', '.join(json.dumps(text, ensure_ascii=False) for text in texts)})"


def _slides(page: Page, blocks: list[Block], names: dict[str, str]) -> Iterator[str]:
    section, result, summary = "", "", False
    for block, after in zip(blocks, [*blocks[1:], blocks[-1]]):
        # Says which block a slide holds, should it not fit.
        slide = f"#slide{_strings(page.docname, block.clue)}"
        if block.kind == "heading":
            if not section:
                yield f"#title-slide[{after.markup}]"
            section, summary = after.markup, block.text == "Summary"
        elif block.kind == "question":
            yield f"{slide}[The question][#large[{block.markup}]]"
        elif block.kind == "statement":
            if block.attributes["data-kind"] in RESULTS:
                result = after.markup
            yield f"{slide}[{section}][{block.markup}]"
        elif block.kind == "proof":
            links = dict.fromkeys(block.links)
            uses = "".join(f"[{names[link]}]" for link in links if link in names)
            proof = f"#proof-or-idea[{block.markup}][{after.markup}]{uses}"
            yield f"{slide}[{result}][{proof}]"
        elif block.kind == "cell" and block.has_picture:
            yield f"{slide}[{section}][{block.markup}]"
        elif block.kind == "ul" and summary:
            yield f"{slide}[Summary][{block.markup}]"
