"""Formulas as HTML with MathML, by KaTeX, and the way back from those to TeX."""

import atexit
import json
import re
import subprocess
from functools import lru_cache

from publish.model.files import WEB

# Each formula is followed by a comment that holds it as plain HTML, with its TeX.
TYPESET = re.compile(r"<!--\{-->.*?<!--\}(.*?) -->", re.DOTALL)
VISIBLE = '<span class="katex-html" aria-hidden="true">'
PIECE = re.compile('(?=<span class="katex-base">)')  # a line may break between these
CLOSE = "</span></span>"


class FormulaError(Exception):
    """KaTeX's reason for refusing a formula."""


@lru_cache(maxsize=1)
def _server() -> "subprocess.Popen[str]":
    from publish.site.node import NODE  # which `with_tex` can do without

    command, pipe = [NODE, WEB / "tools/typeset.mjs"], subprocess.PIPE
    process = subprocess.Popen(
        command, stdin=pipe, stdout=pipe, encoding="utf-8", bufsize=1
    )
    atexit.register(process.communicate)  # which closes its input, and so ends it
    return process


@lru_cache(maxsize=4096)
def typeset(tex: str, display: bool, macros: str) -> str:
    """`macros` is JSON, with the TeX for each command."""
    server = _server()
    assert server.stdin and server.stdout
    server.stdin.write(f"[{json.dumps(tex)}, {json.dumps(display)}, {macros}]\n")
    answer = json.loads(server.stdout.readline())
    if "error" in answer:
        raise FormulaError(answer["error"])
    return answer["html"]


def tied(html: str, before: str, after: str) -> str:
    """An inline formula, whose punctuation stays on the line of the piece beside it.

    Browsers disagree on every way to ask for that without moving the piece.
    """
    start, *pieces = PIECE.split(html.removesuffix(CLOSE))
    if not (before or after):
        return html
    if len(pieces) < 2:
        return f'<span class="tied">{before}{html}{after}</span>'

    def end(opening: str, place: int, closing: str) -> str:
        piece = f'<span class="katex">{VISIBLE}{pieces.pop(place)}{CLOSE}'
        return f'<span class="tied">{opening}{piece}{closing}</span>'

    first, last = before and end(before, 0, ""), after and end("", -1, after)
    return f"{first}{start}{''.join(pieces)}{CLOSE}{last}"


def reversible(html: str, plain: str) -> str:
    return f"<!--{{-->{html}<!--}}{plain} -->"


def with_tex(html: str) -> str:
    r"""The same HTML, far smaller, with each formula as \(…\) or \[…\]."""
    return TYPESET.sub(r"\1", html)
