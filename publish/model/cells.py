"""What a cell's code says of the cell: that it has a slider, or calls a check."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from publish.model.outline import Directive, Outline


def slider_in(cell: Directive) -> str | None:
    """The name of the function that the cell decorates with `@slider(…)`."""
    if "slider" not in cell.body:
        return None
    for node in ast.parse(cell.body).body:
        match node:
            case ast.FunctionDef(decorator_list=[ast.Call(ast.Name("slider"))]):
                return node.name
    return None


def _check(statement: ast.stmt) -> tuple[str, str] | None:
    match statement:
        case ast.Expr(ast.Call(ast.Name("print"), [inner])):
            return _check(ast.Expr(inner))
        case ast.Expr(
            ast.Call(ast.Name("check"), [ast.Constant(str(label)), ast.Name(function)])
        ):
            return label, function
    return None


def checks_in(cell: Directive) -> dict[str, str]:
    """For each label that the cell checks, the name of the function."""
    statements = ast.parse(cell.body).body if "check(" in cell.body else []
    return dict(filter(None, map(_check, statements)))


def without_checks(cell: Directive) -> str:
    lines = cell.body.split("\n")
    for statement in reversed(ast.parse(cell.body).body):
        if _check(statement):
            del lines[statement.lineno - 1 : statement.end_lineno]
    return "\n".join(lines).strip() + "\n"


def within(outline: Outline, gate: str) -> Iterator[tuple[Directive, list[Directive]]]:
    """Each `exercise` or `solution` that is written with gates, and its cells."""
    for start, end in zip(outline.named(f"{gate}-start"), outline.named(f"{gate}-end")):
        yield start, [c for c in outline.cells if start.line < c.line < end.line]


@dataclass(frozen=True)
class Stub:
    """A cell of an exercise that the reader completes, and that ends in checks."""

    exercise: str  # its label
    wording: str  # the text of the exercise
    cell: Directive
    checks: dict[str, str]
    solution: str  # the code of the later cell that ends in the same checks

    @property
    def name(self) -> str:
        return next(iter(self.checks))

    @property
    def needs(self) -> str:
        """A library that the exercise cannot do without, and that a browser lacks."""
        return str(self.cell.options.get("needs") or "")


def stubs(outline: Outline) -> list[Stub]:
    found, lines = [], outline.text.split("\n")
    for start, cells in within(outline, "exercise"):
        for cell in cells:
            if checks := checks_in(cell):
                wording = " ".join(" ".join(lines[start.line : cell.line - 1]).split())
                later = [c for c in outline.cells if c.line > cell.line]
                solved = (c.body for c in later if checks.keys() & checks_in(c).keys())
                found.append(Stub(start.label, wording, cell, checks, next(solved, "")))
    return found
