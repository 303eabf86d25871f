"""Set Typst markup as a PDF."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typst

from publish.model.book import FONTS, Book
from publish.model.errors import BuildError, refuse
from publish.model.files import write

TEMPLATES = Path(__file__).with_name("typst")


@contextmanager
def _compiler(
    book: Book, template: str, body: list[str], inputs: dict[str, str]
) -> Iterator[typst.Compiler]:
    book.staging.mkdir(exist_ok=True)
    site = book.draft.relative_to(book.build).as_posix()
    with tempfile.TemporaryDirectory(dir=book.staging) as name:
        folder = shutil.copytree(TEMPLATES, Path(name), dirs_exist_ok=True)
        write(folder / "body.typ", "\n\n".join(['#import "blocks.typ": *', *body]))
        try:
            yield typst.Compiler(
                str(folder / f"{template}.typ"),
                root=str(book.build),
                font_paths=[str(book.root / FONTS)],
                ignore_system_fonts=True,
                sys_inputs={"template": template, "site": f"/{site}/", **inputs},
            )
        except typst.TypstError as error:
            raise BuildError(f"Typst failed on a {template}: {error.message}") from None


def _check(book: Book, compiler: typst.Compiler) -> None:
    """The templates leave a mark wherever something does not fit."""
    marks = json.loads(compiler.query("<fault>", field="value"))
    refuse(book.fault(book.page(m["page"]), m["clue"], m["message"]) for m in marks)


def _inputs(book: Book, **more: str) -> dict[str, str]:
    title, author = book.config["title"], book.config["author"]
    return {"title": title, "author": author, "address": book.address, **more}


def measure(book: Book, body: list[str]) -> None:
    """Refuse markup that is wider than a printed page."""
    inputs = _inputs(book, kind="")
    with _compiler(book, "sheet", body, inputs) as compiler:
        _check(book, compiler)


def document(book: Book, template: str, body: list[str], **settings: str) -> bytes:
    """Set the markup with typst/<template>.typ, which reads the settings by name."""
    inputs = _inputs(book, **settings)

    def make() -> bytes:
        with _compiler(book, template, body, inputs) as compiler:
            pdf, warnings = compiler.compile_with_warnings(format="pdf")
            _check(book, compiler)
        if warnings:
            raise BuildError("\n".join(warning.diagnostic for warning in warnings))
        assert isinstance(pdf, bytes)
        return pdf

    # A picture's file is named by its hash, so the markup stands for the pictures too.
    return book.store.get("pdf", [template, body, inputs, book.fonts_digest], make)
