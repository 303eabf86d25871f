"""Run pandoc on an article, with the book's formula checks and one of its writers."""

import hashlib
import json
import os
import subprocess
from pathlib import Path

import pypandoc

from publish.model.book import Book, Page, digest, write
from publish.model.errors import BuildError

FORMULAS = Path(__file__).with_name("formulas.lua")


def convert(book: Book, page: Page, html: str, writer: Path, **settings: str) -> str:
    """The output of a Lua writer, which reads the settings as variables."""
    variables = {"macros": book.read(book.macros), "page": page.source, **settings}
    inputs = json.dumps(
        [html, variables, digest([FORMULAS, writer]), pypandoc.__version__]
    )
    key = hashlib.sha256(inputs.encode()).hexdigest() + "\n"
    kept = book.build / "converted" / f"{page.name}.{writer.stem}"
    if kept.is_file() and (text := book.read(kept)).endswith(key):
        return text.removesuffix(key)
    output = _run(page, html, writer, variables)
    write(kept, output + key)  # the key comes last, so half a file is never trusted
    return output


def _run(page: Page, html: str, writer: Path, variables: dict[str, str]) -> str:
    result = subprocess.run(
        [
            pypandoc.get_pandoc_path(),
            "--from=html+tex_math_single_backslash",
            f"--lua-filter={FORMULAS}",
            f"--to={writer.name}",
            "--fail-if-warnings",
        ],
        input=html,
        capture_output=True,
        encoding="utf-8",
        cwd=writer.parent,
        env=os.environ | {f"BOOK_{key.upper()}": v for key, v in variables.items()},
    )
    if result.returncode:
        reason = result.stderr.partition("stack traceback")[0].strip()
        raise BuildError(f"{page.source}: {reason}")
    return result.stdout
