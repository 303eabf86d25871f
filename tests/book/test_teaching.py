"""The sheets and the slides hold what their chapter does, and nothing overflows."""

import re

import numpy as np
import pypdfium2
import pytest

from built import BOOK, RUNNABLE, html, name

pytestmark = pytest.mark.usefixtures("site")
each_chapter = pytest.mark.parametrize("chapter", BOOK.chapters, ids=name)


def squeeze(text):
    return re.sub(r"[\s\ufffe\xad-]", "", text)


def read(path):
    with pypdfium2.PdfDocument(BOOK.site / path) as pdf:
        return [squeeze(page.get_textpage().get_text_range()) for page in pdf]


def select(chapter, selector):
    return [tag for page in chapter.pages for tag in html(page.html).select(selector)]


def opening(number):
    """A block's number and its title's first letters, which a mere reference lacks."""
    return squeeze(re.match(r"[\w\s.(★]*", number.parent.text)[0])[:24]


def phrases(tags):
    texts = (text for tag in tags for p in tag.select("p") for text in p.strings)
    return {squeeze(run) for text in texts for run in re.findall(r"[a-z ]{35,}", text)}


@each_chapter
def test_the_sheet_has_every_exercise_and_only_its_solutions_have_answers(chapter):
    sheet, solutions = "".join(read(chapter.sheet)), "".join(read(chapter.solutions))
    assert "solutions" in chapter.solutions and "solutions" not in chapter.sheet
    numbers = select(chapter, ".exercise > .admonition-title .caption-number")
    assert numbers and "Solutionto" not in sheet
    for number in numbers:
        assert opening(number) in sheet and opening(number) in solutions
        assert "Solutionto" + squeeze(number.text) in solutions
    answers = phrases(select(chapter, "details.solution"))
    answers -= phrases(select(chapter, ".exercise, .admonition.proof, figure"))
    assert any(answer in solutions for answer in answers)
    assert not [answer for answer in answers if answer in sheet]


def test_a_sheet_repeats_the_theorem_that_its_exercise_cites(original):
    (text,) = read(original / "_build/html/downloads/sheets/first.pdf")
    assert text.index("Guesstheword") < text.index("Theorem1.1(Squares)")
    assert "marmalade" not in text and "Proof" not in text


@each_chapter
def test_each_question_statement_proof_and_figure_has_its_own_slide(chapter):
    slides = read(chapter.slides)
    outer = "article section > "
    numbers = select(chapter, f"{outer}:is(.admonition.proof, .cell) .caption-number")
    for number in numbers:
        assert any(opening(number) in slide for slide in slides), number.text
    proofs = select(chapter, f"{outer}.proof-body")
    assert sum("Proof." in slide for slide in slides) == len(proofs)
    assert sum(slide.startswith("Thequestion") for slide in slides) == len(
        chapter.pages
    )
    # Each page also has a title, a question and a summary.
    assert len(slides) == len(numbers) + len(proofs) + 3 * len(chapter.pages)


@each_chapter
def test_slides_are_wide_and_nothing_reaches_their_edges_or_footers(chapter):
    with pypdfium2.PdfDocument(BOOK.site / chapter.slides) as pdf:
        for number, page in enumerate(pdf, 1):
            assert page.get_width() / page.get_height() == pytest.approx(16 / 9)
            ink = page.render(grayscale=True).to_numpy().squeeze() < 250
            margins = ink[:, :20], ink[:, -20:], ink[:8], ink[-22:-18], ink[-6:]
            assert not any(map(np.any, margins)), f"slide {number}"


@pytest.mark.parametrize("page", RUNNABLE, ids=name)
def test_a_proof_opens_with_a_whole_sentence_for_its_slide(page):
    for proof in html(page.html).select(".proof-body"):
        words = "".join(proof.p.find_all(string=True, recursive=False))
        assert re.search(r"[.?!](\s|$)", words), proof.p.text


def test_the_instructors_page_links_to_every_download():
    page = html("book/instructors.html").article
    links = {link["href"].removeprefix("../") for link in page.select("a")}
    files = [*BOOK.site.glob("downloads/**/*.pdf"), *BOOK.site.rglob("*.ipynb")]
    opening = {BOOK.pages[0].notebook(solved) for solved in (False, True)}
    assert {file.relative_to(BOOK.site).as_posix() for file in files} - links == opening
