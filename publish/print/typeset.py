"""Turn a built page into blocks of Typst markup."""

import copy
import re
from dataclasses import dataclass
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

from publish.model.book import MACROS, Book, Page
from publish.model.errors import refuse
from publish.print.glyphs import complaint, unprintable
from publish.readback.article import article_html, read_article
from publish.readback.pandoc import convert

WRITER = Path(__file__).with_name("print.lua")
SENTENCE_END = re.compile(r"[.?!](?=\s|$)")


@dataclass(frozen=True)
class Block:
    """An outer block of a page, of one of the kinds in `article`, or one of these.

    idea     follows a proof, and repeats its first sentence
    excerpt  follows a proof, and repeats one of its numbered equations
    name     follows a heading or a statement, and repeats its number and title
    """

    kind: str
    markup: str
    text: str
    clue: str  # by which to find it in the source
    attributes: dict[str, str]
    ids: set[str]  # its own, and those within it
    links: list[str]
    has_picture: bool


Typeset = dict[Page, list[Block]]
REPEATS = {"idea", "excerpt", "name"}


def _block(tag: Tag, markup: str) -> Block:
    # A statement or a figure has a label. Generated words, such as numbers, are bold.
    named = [t for t in [tag, *tag.select(".picture")] if t.has_attr("id")]
    words = [s for s in tag.strings if s.parent and s.parent.name in ("p", "li", "pre")]
    clue = str(named[0]["id"]).partition("#")[2] if named else ""
    if not clue or re.fullmatch(r"[a-z]+-\d+", clue):  # which sphinx-proof made up
        clue = next((str(word) for word in words if word.strip()), "")
    return Block(
        tag.get_attribute_list("class")[0] if tag.name == "div" else tag.name,
        markup,
        " ".join(tag.text.split()),
        " ".join(clue.split()[:8]),
        {name: str(value) for name, value in tag.attrs.items()},
        {str(t["id"]) for t in [tag, *tag.select("[id]")] if t.has_attr("id")},
        [str(link["href"]) for link in tag.select("a[href]")],
        bool(tag.select(".picture")),
    )


def typeset_page(book: Book, page: Page) -> list[Block]:
    html = article_html(book, page)
    inputs = [html, page, book.read(MACROS)]
    blocks = book.store.get("blocks", inputs, lambda: _typeset(book, page, html))
    # The sources have been searched for such characters, but not what the cells print.
    if missing := unprintable(book, "".join(block.markup for block in blocks)):
        refuse(
            book.fault(page, block.clue, complaint(found))
            for block in blocks
            if (found := [c for c in missing if c in block.markup])
        )
    return blocks


def _typeset(book: Book, page: Page, html: str) -> list[Block]:
    article = read_article(book, page, html)
    # A picture floats, unless it is in a box. The first may not rise above the title.
    for index, tag in enumerate(article.select(":scope > .cell > .picture")):
        tag["data-float"] = "anywhere" if index else "bottom"
    for tag in article.select(".input:has(+ .output)"):
        tag["data-prints"] = "yes"  # so that short code stays with its output
    _add_repeats(article)
    tags = article.select(":scope > *")
    html = "".join(f'<div class="outer">{tag}</div>' for tag in tags)
    markups = convert(book, page, html, WRITER)
    return [_block(tag, markup) for tag, markup in zip(tags, markups, strict=True)]


def _element(name: str, kind: str, *children: Tag | NavigableString) -> Tag:
    tag = BeautifulSoup("", "html.parser").new_tag(name, attrs={"class": kind})
    tag.extend(list(children))
    return tag


def _add_repeats(article: Tag) -> None:
    for proof in article.select(":scope > .proof"):
        opening = _mark_opening(proof.select("p")[0])
        for equation in proof.select(".equation[id]"):
            proof.insert_after(_element("div", "excerpt", copy.copy(equation)))
        proof.insert_after(_element("div", "idea", copy.copy(opening)))
    for tag in article.select(":scope > :is(.heading, .statement)"):
        title = copy.copy(tag.select_one(".title") or tag)
        title.name, title.attrs = "span", {}
        if number := tag.get("data-number"):
            # A lone "A" would be read as the first word of the title.
            lettered = str(number).isalpha()
            title.insert(0, f"Appendix {number}: " if lettered else f"{number} ")
        tag.insert_after(_element("div", "name", title))


def _mark_opening(paragraph: Tag) -> Tag:
    """Put the word "Proof" and the sentence after it in a span of their own."""
    opening = _element("span", "opening")
    for child in list(paragraph.children):
        if isinstance(child, NavigableString) and (end := SENTENCE_END.search(child)):
            child.replace_with(child[end.end() :])
            opening.append(child[: end.end()])
            break
        opening.append(child)
    paragraph.insert(0, opening)
    return opening
