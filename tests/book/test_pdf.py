"""The PDF holds everything that the site does, inside its margins."""

import re

import numpy as np
import pdfplumber
import pypdfium2
import pytest
from pdfminer.pdftypes import resolve1

from built import BOOK, html, name
from publish.model.book import PDF

MARGIN = 2.6 / 2.54 * 72
OVERHANG = 4  # points by which punctuation may hang into the margin


@pytest.fixture(scope="module")
def pdf(site):
    with pypdfium2.PdfDocument(site / PDF) as document:
        yield document


@pytest.fixture(scope="module")
def structure(site):
    """The same file in a reader that is slower, but sees links and colours."""
    with pdfplumber.open(site / PDF) as document:
        yield document


@pytest.fixture(scope="module")
def sheets(pdf):
    """The text of each page, without white space or the hyphens of broken words."""
    pages = (page.get_textpage().get_text_range() for page in pdf)
    return [re.sub(r"[\s\ufffe\xad]", "", page) for page in pages]


@pytest.fixture(scope="module")
def text(sheets):
    return "".join(sheets)


@pytest.mark.parametrize("page", BOOK.printed, ids=name)
def test_every_numbered_block_is_printed_under_the_sites_number(page, text):
    article = html(page.html).article
    for number in article.select(".caption-number"):
        # With the title's first letters, so that a mere reference does not count.
        opening = re.match(r"[\w\s.(★]*", number.parent.text)[0]
        assert "".join(opening.split())[:24] in text
    for number in article.select(".eqno"):
        assert number.text.rstrip("#") in text
    for solution in article.select("details.solution"):
        title = article.find(id=solution["data-exercise"]).select(".caption-number")[0]
        heading = "Solutionto" + "".join(title.text.split())
        assert text.rindex("Bibliography") > text.index(heading) > text.rindex("★")


def test_every_proof_is_printed_and_no_reference_is_unresolved(text):
    proofs = sum(len(html(page.html).select(".proof-body")) for page in BOOK.printed)
    assert text.count("Proof.") == proofs
    assert "??" not in text and "\ufffd" not in text


def test_nothing_lies_outside_the_margins(pdf):
    for number, page in enumerate(pdf, 1):
        ink = page.render(grayscale=True).to_numpy().squeeze() < 250  # a pixel a point
        columns = np.flatnonzero(ink.any(axis=0))
        assert columns[0] >= MARGIN - OVERHANG, f"page {number}"
        assert columns[-1] <= page.get_width() - MARGIN + OVERHANG, f"page {number}"


def test_there_is_a_title_page_a_table_of_contents_and_bookmarks(pdf, sheets):
    assert sheets[0].startswith("MathematicsofMachineLearning")
    assert sheets[1].startswith("Contents")
    bookmarks = [bookmark.get_title() for bookmark in pdf.get_toc()]
    assert "Preface" in bookmarks
    for page in BOOK.printed[1:]:
        title = html(page.html).article.h1.contents[-2].text
        assert any(bookmark.endswith(title) for bookmark in bookmarks), title


def test_every_reference_on_the_site_is_a_link_in_print(structure):
    links = [note["data"] for page in structure.pages for note in page.annots]
    wanted = "article :is(p, li, td, figcaption) a.reference"
    assert len(links) >= sum(len(html(p.html).select(wanted)) for p in BOOK.printed)
    for link in links:
        assert "Dest" in link or resolve1(link["A"])["URI"].startswith(b"https://")


def test_code_is_coloured_and_figures_are_drawn_with_curves(structure, sheets):
    index = next(i for i, sheet in enumerate(sheets) if "importnumpy" in sheet)
    code = [c for c in structure.pages[index].chars if "Mono" in c["fontname"]]
    assert len({character["non_stroking_color"] for character in code}) > 3
    index = next(i for i, sheet in enumerate(sheets) if "Figure1.1Abetterfit" in sheet)
    assert structure.pages[index].curves and not structure.pages[index].images


def test_the_index_gives_the_page_on_which_a_term_is_defined(pdf, sheets):
    start = min(i for i, sheet in enumerate(sheets) if sheet.startswith("Index"))
    # Line breaks are kept, to part a page's last entry from the number at its foot.
    index = "\n".join(
        pdf[i].get_textpage().get_text_range() for i in range(start, len(pdf))
    )
    for term in ("Bregman divergence", "Ghost sample", "Soft thresholding"):
        page = int(re.search(rf"{term},\s(\d+)", index)[1])
        assert term.lower().replace(" ", "") in sheets[page - 1].lower()
