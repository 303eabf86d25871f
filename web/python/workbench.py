"""Run a reader's code and then the package's checks, for the page's worker."""

import ast
import contextlib
import io
import json
import linecache
import sys
import traceback
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import integers
from mathofml.exercises import Report, check
from page_names import PageNames

FILE = "<your code>"
PRINTED = 20_000  # characters, from one attempt
LIBRARIES = {
    "PIL": "Pillow",
    "cvxopt": "cvxopt",
    "matplotlib": "Matplotlib",
    "pandas": "pandas",
    "scipy": "SciPy",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "tensorflow": "TensorFlow",
}
# What pasting from a PDF or a web page leaves in code, and Python refuses.
INVISIBLE = str.maketrans({"\xa0": " ", "\u200b": None, "\ufeff": None})

Say = Callable[[str, str], None]


class Printer(io.TextIOBase):
    def __init__(self, say: Say) -> None:
        self.say, self.room = say, PRINTED

    def write(self, text: str) -> int:
        if self.room >= 0 and text:
            kept, self.room = text[: self.room], self.room - len(text)
            self.say("output", kept + "\n[The rest is left out.]" * (self.room < 0))
        return len(text)


@contextlib.contextmanager
def libraries_wanted() -> Iterator[list[str]]:
    """Refuse the libraries that the page lacks, and list those that were asked for."""
    wanted = []

    class Refusal:
        def find_spec(self, name: str, *_: Any) -> None:
            if name in LIBRARIES:
                wanted.append(LIBRARIES[name])
                raise ModuleNotFoundError(f"No module named {name!r}", name=name)

    sys.meta_path.insert(0, refusal := Refusal())
    try:
        yield wanted
    finally:
        sys.meta_path.remove(refusal)


@contextlib.contextmanager
def undone() -> Iterator[None]:
    """Keep a slip such as `np.zeros = np.zeros(3)` from the attempts that follow."""
    shared = "math", "mathofml", "numpy"
    modules = [m for name, m in sys.modules.items() if name.split(".")[0] in shared]
    before = [vars(module).copy() for module in modules]
    with np.printoptions(), np.errstate():
        try:
            yield
        finally:
            for module, names in zip(modules, before):
                vars(module).update(names)


def no_input(prompt: object = "") -> str:
    raise OSError("input() does not work in the page. Put the value in the code.")


def run(code: str, names: dict[str, Any], checking: bool) -> None:
    """As a notebook does, show the value of a last line that has one."""
    linecache.cache[FILE] = len(code), None, code.splitlines(keepends=True), FILE
    tree = integers.parse(code, FILE)
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr):
        exec(compile(tree, FILE, "exec"), names)
        return
    exec(compile(ast.Module(tree.body[:-1], []), FILE, "exec"), names)
    value = eval(compile(ast.Expression(last.value), FILE, "eval"), names)
    if value is not None and not (checking and isinstance(value, Report)):
        print(repr(value))


def explain(error: BaseException) -> str:
    """The reader's own lines of a traceback."""
    frames = [
        f for f in traceback.extract_tb(error.__traceback__) if f.filename == FILE
    ]
    lines = [f"Line {frame.lineno}: {frame.line}\n" for frame in frames[-4:]]
    message = "".join(traceback.format_exception_only(error))[:2000]
    if isinstance(error, SyntaxError) and (error.text or "").lstrip()[:1] in {"%", "!"}:
        message += "The page runs plain Python, without a notebook's % and ! commands."
    return "".join([*lines, message.replace(f'  File "{FILE}", line', "Line")]).strip()


def reports(request: dict[str, Any], say: Say) -> list[dict[str, str]]:
    checked: dict[str, tuple[Any, Report]] = {}

    def own_check(label: str, answer: Any) -> Report:
        say("step", "check")
        checked[label] = answer, check(label, answer)
        say("step", "code")
        return checked[label][1]

    page = PageNames(request["cells"])
    page.update(check=own_check, input=no_input, exit=sys.exit, quit=sys.exit)
    names = {"__name__": "__main__", "__builtins__": page}
    run(request["code"].translate(INVISIBLE), names, bool(request["checks"]))
    found = []
    for label, function in request["checks"]:
        # The code may have checked the function already, or one with another name.
        answer, report = checked.get(label, (None, None))
        if function in names and names[function] is not answer:
            report = own_check(label, names[function])
        if report is None:
            report = Report(function, "failed", "No function has this name.", label)
        found.append({"status": report.status, "text": repr(report)})
    return found


def attempt(request: str, say: Say) -> str:
    """Both are JSON. The request has `code`, `checks` and the page's `cells`."""
    result: dict[str, Any] = {}
    printer: Any = Printer(say)
    say("step", "code")
    with (
        contextlib.redirect_stdout(printer),
        contextlib.redirect_stderr(printer),
        libraries_wanted() as wanted,
    ):
        try:
            with undone():
                result["reports"] = reports(json.loads(request), say)
        except BaseException as error:
            result["error"] = explain(error)
    statuses = [report["status"] for report in result.get("reports", [])]
    if wanted and ("error" in result or "failed" in statuses):
        result["missing"] = wanted[0]
    return json.dumps(result)
