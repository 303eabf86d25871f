"""The names that a page defines above an exercise, each computed when it is first used.

Running the whole page would be slow, and would need SciPy and Matplotlib. So only the
statements that one name depends on are run.
"""

import ast
import builtins
import dis
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType
from typing import Any

import numpy as np

import integers

# Methods that change their object, and functions that change their first argument.
METHODS = {"add", "append", "extend", "fill", "insert", "pop", "sort", "update"}
FUNCTIONS = {"at", "copyto", "fill_diagonal", "put", "shuffle"}
BUILT_IN = vars(builtins) | {integers.NAME: integers.widely}


@dataclass
class Statement:
    code: CodeType
    binds: set[str]
    changes: set[str]
    reads: set[str]  # as it runs
    defers: set[str]  # read by the functions that it makes, when those are called
    kind: type[ast.stmt]


def _globals(code: CodeType) -> Iterator[str]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            steps = dis.get_instructions(inner)
            yield from (
                s.argval for s in steps if s.opname in ("LOAD_GLOBAL", "LOAD_NAME")
            )
            yield from _globals(inner)


def _changed(node: ast.AST) -> Iterator[str]:
    target: ast.AST | None = None
    match node:
        case ast.FunctionDef():
            return
        case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            target = node
        case ast.Expr(ast.Call(ast.Attribute(owner, name), _)) if name in METHODS:
            target = owner
        case ast.Expr(ast.Call(ast.Attribute(_, name), [first, *_])) if (
            name in FUNCTIONS
        ):
            target = first
    while isinstance(target, ast.Subscript | ast.Attribute):
        target = target.value
    if isinstance(target, ast.Name):
        yield target.id
    for child in ast.iter_child_nodes(node):
        yield from _changed(child)


def _statement(node: ast.stmt) -> Statement:
    code = compile(ast.Module([node], []), "<page>", "exec")
    binds: set[str] = set()
    reads: set[str] = set()
    for step in dis.get_instructions(code):
        if step.opname in ("STORE_NAME", "STORE_GLOBAL"):
            binds.add(step.argval)
        elif step.opname in ("LOAD_NAME", "LOAD_GLOBAL") and step.argval not in binds:
            reads.add(step.argval)
    changes, defers = set(_changed(node)), set(_globals(code))
    return Statement(code, binds, changes, reads, defers, type(node))


@lru_cache(maxsize=256)
def _statements(cell: str) -> list[Statement]:
    found: list[ast.stmt] = []
    try:
        tree = integers.parse(cell, "<page>")
    except SyntaxError:  # an unfinished answer, in another editor of the same exercise
        return []
    for node in tree.body:
        # One of its names may need a library that another does not.
        if isinstance(node, ast.ImportFrom):
            parts = [ast.ImportFrom(node.module, [alias], 0) for alias in node.names]
            found += [ast.copy_location(part, node) for part in parts]
        else:
            found.append(node)
    return list(map(_statement, found))


class Imports(dict[str, Any]):
    """The page's `__builtins__`. An import waits until its name is used, so that a
    function which mentions SciPy can still be defined."""

    def __init__(self) -> None:
        super().__init__(BUILT_IN)
        self.waiting: dict[str, CodeType] = {}

    def __missing__(self, name: str) -> Any:
        exec(self.waiting[name], {}, self)  # whose KeyError becomes a NameError
        return self[name]


class PageNames(dict[str, Any]):
    """An answer's `__builtins__`: Python's own names, and then the page's."""

    def __init__(self, cells: list[str]) -> None:
        super().__init__(BUILT_IN)
        self.cells = cells

    def __missing__(self, name: str) -> Any:
        page = [statement for cell in self.cells for statement in _statements(cell)]
        imports = Imports()
        names: dict[str, Any] = {"__name__": "__main__", "__builtins__": imports}
        for place in sorted(_needed(page, name)):
            statement = page[place]
            if statement.kind in (ast.Import, ast.ImportFrom):
                for bound in statement.binds:
                    imports.waiting[bound] = statement.code
                    names.pop(bound, None)
                    imports.pop(bound, None)
                continue
            # A statement draws the same numbers whichever others are run, so that two
            # names which share a draw agree. They are not the numbers of the book.
            if "rng" in names:
                names["rng"] = np.random.default_rng(place)
            exec(statement.code, names)
        self[name] = names[name] if name in names else imports[name]
        return self[name]


def _needed(page: list[Statement], wanted: str) -> set[int]:
    """The places of the statements that give a name its value at the end."""
    places: set[int] = set()
    seen: set[tuple[str, int]] = set()
    pending = [(wanted, len(page))]
    while pending:
        name, moment = need = pending.pop()
        if need in seen:
            continue
        seen.add(need)
        for place in reversed(range(moment)):
            statement = page[place]
            if name in statement.binds | statement.changes:
                places.add(place)
                later = moment if statement.kind is ast.FunctionDef else place
                pending += [(other, place) for other in statement.reads]
                pending += [(other, later) for other in statement.defers]
                if name in statement.binds:
                    break
    return places
