"""A chapter's slides: its questions, statements, proofs and figures, one to a slide."""

import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from publish.model.book import Book, Chapter, Page
from publish.print.typeset import Block, Typeset, write_document

RESULTS = {"theorem", "lemma", "proposition", "corollary"}


def write_slides(book: Book, chapter: Chapter, pages: Typeset, site: Path) -> None:
    names = {
        str(block.tag["id"]): name.markup
        for blocks in pages.values()
        for block, name in pairwise(blocks)
        if block.kind == "statement" and block.tag.has_attr("id")
    }
    body = ['#import "handouts.typ": *']
    for page in chapter.pages:
        body += _slides(page, pages[page], names)
    write_document(book, site, "slides", body, site / chapter.slides)


def _slides(page: Page, blocks: list[Block], names: dict[str, str]) -> Iterator[str]:
    section, result, summary = "", "", False
    for block, after in zip(blocks, [*blocks[1:], blocks[-1]]):
        # Says which block a slide holds, should it not fit.
        origin = f"{page.source}: {' '.join(block.tag.text.split())[-60:]}"
        slide = f"#slide({json.dumps(origin, ensure_ascii=False)})"
        if block.kind == "heading":
            if not section:
                yield f"#title-slide[{after.markup}]"
            section, summary = after.markup, block.tag.text.strip() == "Summary"
        elif block.kind == "question":
            yield f"{slide}[The question][#large[{block.markup}]]"
        elif block.kind == "statement":
            if block.tag["data-kind"] in RESULTS:
                result = after.markup
            yield f"{slide}[{section}][{block.markup}]"
        elif block.kind == "proof":
            links = dict.fromkeys(str(link["href"]) for link in block.tag.select("a"))
            uses = "".join(f"[{names[link]}]" for link in links if link in names)
            proof = f"#proof-or-idea[{block.markup}][{after.markup}]{uses}"
            yield f"{slide}[{result}][{proof}]"
        elif block.kind == "cell" and block.tag.select(".picture"):
            yield f"{slide}[{section}][{block.markup}]"
        elif block.kind == "ul" and summary:
            yield f"{slide}[Summary][{block.markup}]"
