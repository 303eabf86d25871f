"""Find the characters that the print fonts lack, which Typst sets as empty boxes."""

import json
import unicodedata
from collections.abc import Iterator

import typst

from publish.model.book import FONTS, Book
from publish.model.errors import Fault

DATED = "#set document(date: datetime(year: 2000, month: 1, day: 1))\n"


def _prints(book: Book, characters: list[str]) -> bool:
    lines = [f"#{json.dumps(f'a {c} a', ensure_ascii=False)}" for c in characters]
    compiler = typst.Compiler(  # type: ignore[misc]  # the stub wants one type for both
        (DATED + "\n\n".join(lines)).encode(),
        font_paths=[str(book.root / FONTS)],
        ignore_system_fonts=True,
    )
    try:  # an archival PDF may not have a missing glyph, so Typst looks for them
        compiler.compile(pdf_standards=["a-2b"])
    except typst.TypstError:
        return False
    return True


def _missing(book: Book, characters: list[str]) -> list[str]:
    if not characters or _prints(book, characters):
        return []
    if (half := len(characters) // 2) == 0:
        return characters
    return _missing(book, characters[:half]) + _missing(book, characters[half:])


def unprintable(book: Book, text: str) -> list[str]:
    characters = sorted(c for c in set(text) if not c.isascii())
    inputs: list[object] = [characters, book.fonts_digest]
    return book.store.get("glyphs", inputs, lambda: _missing(book, characters))


def complaint(characters: list[str]) -> str:
    names = [
        f"{c} (U+{ord(c):04X} {unicodedata.name(c, 'unnamed')})" for c in characters
    ]
    return f"the print fonts lack {', '.join(names)}. Put a font with it in {FONTS}/"


def glyph_faults(book: Book, texts: dict[str, str]) -> Iterator[Fault]:
    """For the texts of some files, by name."""
    if missing := unprintable(book, "".join(texts.values())):
        for file, text in texts.items():
            for number, line in enumerate(text.split("\n"), 1):
                if found := [c for c in missing if c in line]:
                    yield Fault(file, number, complaint(found))
