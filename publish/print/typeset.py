"""Turn a built page into blocks of Typst markup, and a choice of blocks into a PDF."""

import copy
import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import typst
from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString

from publish.model.book import Book, Page, write
from publish.model.errors import BuildError
from publish.readback.article import read_article
from publish.readback.pandoc import convert

WRITER = Path(__file__).with_name("print.lua")
LINE_LENGTH = 88
SENTENCE_END = re.compile(r"[.?!](?=\s|$)")


@dataclass(frozen=True)
class Block:
    """An outer block of a page, of one of the kinds in `article`, or one of these.

    idea     follows a proof, and repeats its first sentence
    excerpt  follows a proof, and repeats one of its numbered equations
    name     follows a heading or a statement, and repeats its number and title
    """

    tag: Tag
    markup: str

    @property
    def kind(self) -> str:
        tag = self.tag
        return tag.get_attribute_list("class")[0] if tag.name == "div" else tag.name


Typeset = dict[Page, list[Block]]
REPEATS = {"idea", "excerpt", "name"}


def typeset_page(book: Book, page: Page, site: Path) -> list[Block]:
    article = read_article(site, page)
    printed = ".listing pre, .cell[data-folded=''] .input pre"
    for line in (n for pre in article.select(printed) for n in pre.text.splitlines()):
        if len(line) > LINE_LENGTH:
            raise BuildError(f"{page.source}: over {LINE_LENGTH} characters: {line}")
    # A picture floats, unless it is in a box. The first may not rise above the title.
    for index, tag in enumerate(article.select(":scope > .cell > .picture")):
        tag["data-float"] = "anywhere" if index else "bottom"
    for tag in article.select(".input:has(+ .output)"):
        tag["data-prints"] = "yes"  # so that short code stays with its output
    _add_repeats(article)
    tags = article.select(":scope > *")
    html = "".join(f'<div class="outer">{tag}</div>' for tag in tags)
    markups = json.loads(convert(book, page, html, WRITER))
    return [Block(tag, markup) for tag, markup in zip(tags, markups, strict=True)]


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


def write_document(
    book: Book, site: Path, template: str, body: list[str], target: Path, **inputs: str
) -> None:
    """Set the markup with typst/<template>.typ, which reads the inputs by name."""
    folder = site.parent / "typst" / target.stem
    shutil.copytree(Path(__file__).with_name("typst"), folder, dirs_exist_ok=True)
    write(folder / "body.typ", "\n\n".join(['#import "blocks.typ": *', *body]))
    compiler = typst.Compiler(
        str(folder / f"{template}.typ"),
        root=str(site.parent),
        ignore_system_fonts=True,  # the same pages on every machine
        sys_inputs={
            "template": template,
            "title": book.config["title"],
            "author": book.config["author"],
            "address": book.address,
            "site": f"/{site.name}/",
            **inputs,
        },
    )
    try:
        pdf, warnings = compiler.compile_with_warnings(format="pdf")
    except typst.TypstError as error:
        raise BuildError(
            f"Typst failed on {target.name}:\n{error.diagnostic}"
        ) from None
    faults = [warning.diagnostic for warning in warnings]
    faults += json.loads(compiler.query("<fault>", field="value"))
    if faults:
        raise BuildError("\n".join(faults))
    assert isinstance(pdf, bytes)
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(pdf)
