"""Run pandoc on an article, with the book's formula checks and one of its writers."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import pypandoc

from publish.model.book import MACROS, Book, Page
from publish.model.errors import BuildError, refuse

FORMULAS = Path(__file__).with_name("formulas.lua")
FAULT = "fault "  # begins a line of standard error, and is followed by [message, clue]


def convert(book: Book, page: Page, html: str, writer: Path, **settings: str) -> Any:
    """The JSON from a Lua writer, which reads the settings as variables."""
    variables = {"macros": book.read(MACROS), "page": page.docname, **settings}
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
    lines = [line for line in result.stderr.split("\n") if line.startswith(FAULT)]
    found = [json.loads(line.removeprefix(FAULT)) for line in lines]
    refuse(book.fault(page, clue, message) for message, clue in found)
    if result.returncode:
        reason = result.stderr.partition("stack traceback")[0].strip()
        raise BuildError(f"{page.source}: {reason}")
    return json.loads(result.stdout)
