"""Formulas as HTML with MathML, by KaTeX, and the way back from those to TeX."""

import atexit
import json
import re
import subprocess
from functools import lru_cache

from publish.model.files import WEB
from publish.site.node import NODE

END = "<!--/-->"  # so that a formula's end is found without parsing it
TYPESET = re.compile(
    r'<span class="katex(-display)?">.*?<annotation encoding="application/x-tex">'
    rf"(.*?)</annotation>.*?{END}",
    re.DOTALL,
)


class FormulaError(Exception):
    """KaTeX's reason for refusing a formula."""


@lru_cache(maxsize=1)
def _server() -> "subprocess.Popen[str]":
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [NODE, WEB / "tools/typeset.mjs"]
    process = subprocess.Popen(command, encoding="utf-8", bufsize=1, **pipes)  # type: ignore[call-overload]
    atexit.register(process.kill)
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
    return answer["html"] + END


def with_tex(html: str) -> str:
    r"""The same HTML, a tenth of the size, with each formula as \(…\) or \[…\]."""
    return TYPESET.sub(lambda m: rf"\[{m[2]}\]" if m[1] else rf"\({m[2]}\)", html)
