"""The public names of a package, read from its source so that nothing is imported."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.util import resolve_name
from pathlib import Path

from publish.model.book import Book


@dataclass(frozen=True)
class Entry:
    """A definition. Its signature is what follows its name, such as `(n: Count)`."""

    kind: str  # function, class, method, property or data
    names: list[str]  # more than one only in an assignment such as A, B = 1, 2
    signature: str
    doc: str
    arguments: tuple[str, ...] = ()
    members: tuple["Entry", ...] = ()


class Module:
    """What one file defines, imports and exports."""

    def __init__(self, file: Path, root: Path) -> None:
        path = file.relative_to(root).with_suffix("")
        self.name = ".".join(path.parts).removesuffix(".__init__")
        text = file.read_text(encoding="utf-8-sig")
        tree = ast.parse(text)
        self.doc = ast.get_docstring(tree) or ""
        self.entries = list(_entries(tree.body, text.split("\n")))
        self.defined = {name for entry in self.entries for name in entry.names}
        self.imports: dict[str, tuple[str, str]] = {}
        self.starred: list[str] = []
        self.exported: list[str] = []  # what is for readers
        # A package that loads on first use shows its imports to type checkers alone.
        for node in (n for top in tree.body for n in _unless_lazy(top)):
            match node:
                case ast.ImportFrom(module, aliases, level):
                    relative = "." * level + (module or "")
                    source = resolve_name(relative, ".".join(path.parent.parts))
                    for alias in aliases:
                        self.imports[alias.asname or alias.name] = source, alias.name
                    self.starred += [source] * (aliases[0].name == "*")
                case ast.Assign([ast.Name("__all__")], value):
                    self.exported = ast.literal_eval(value)


class Package:
    """The modules in a folder."""

    def __init__(self, folder: Path) -> None:
        found = [Module(file, folder.parent) for file in folder.rglob("*.py")]
        self.modules = {m.name: m for m in sorted(found, key=lambda m: m.name)}

    def origin(self, module: str, name: str) -> tuple[str, str] | None:
        """The module that defines what `module` calls `name`, and its name there."""
        if not (found := self.modules.get(module)):
            return None
        if name in found.defined:
            return module, name
        if name in found.imports and found.imports[name] != (module, name):
            return self.origin(*found.imports[name])
        sources = [source for source in found.starred if self.exports(source, name)]
        return self.origin(sources[-1], name) if sources else None

    def exports(self, module: str, name: str) -> bool:
        if not (found := self.modules.get(module)):
            return False
        return name in found.exported or any(
            self.exports(source, name) for source in found.starred
        )

    def home(self, module: str, name: str) -> str | None:
        """Where readers import a definition from: the outermost module to export it."""
        for outer in lineage(module):
            if self.exports(outer, name) and self.origin(outer, name) == (module, name):
                return outer
        return None

    def shown(self) -> Iterator[tuple[Module, Entry, str]]:
        """Each definition that is for readers, and its home. Types come last."""
        found = [(m, e) for m in self.modules.values() for e in m.entries]
        for module, entry in sorted(found, key=lambda pair: pair[1].kind == "data"):
            if home := self.home(module.name, entry.names[0]):
                yield module, entry, home

    @cached_property
    def public(self) -> list[Module]:
        """The modules that define something for readers, and the packages around."""
        names = {name for m, _, _ in self.shown() for name in lineage(m.name)}
        return [module for module in self.modules.values() if module.name in names]

    def find(self, module: str, name: str) -> str | None:
        """The full name of what a docstring or a signature in `module` mentions."""
        for scope in [*reversed(lineage(module)), ""]:
            path = f"{scope}.{name}".lstrip(".")
            owner, _, last = path.rpartition(".")
            if origin := self.origin(owner, last):
                home = self.home(*origin)
                return home and f"{home}.{origin[1]}"
            if "." in name and self.modules.get(path) in self.public:
                return path
        return None


def printed_source(book: Book, dotted: str) -> str | None:
    """A function, without decorators and with its docstring's first line."""
    module, _, name = dotted.rpartition(".")
    file = f"code/{module.replace('.', '/')}.py"
    if not (book.root / file).is_file():
        return None
    code = _printed_functions(book.read(file)).get(name)
    return code and f"# From {module}\n{code}"


@lru_cache
def _printed_functions(module: str) -> dict[str, str]:
    found = {}
    for node in ast.parse(module).body:
        if isinstance(node, ast.FunctionDef):
            lines = module.splitlines()[: node.end_lineno]
            if docstring := ast.get_docstring(node):
                start, end = node.body[0].lineno - 1, node.body[0].end_lineno
                # A label means nothing to the reader, who sees numbers.
                summary = re.sub(r" \(``[\w-]+``\)", "", docstring.splitlines()[0])
                lines[start:end] = [f'    """{summary}"""']
            found[node.name] = "\n".join(lines[node.lineno - 1 :])
    return found


def _unless_lazy(node: ast.stmt) -> list[ast.stmt]:
    match node:
        case ast.If(ast.Name("TYPE_CHECKING"), body):
            return body
    return [node]


def lineage(module: str) -> list[str]:
    """The packages around a module, outermost first, and then the module."""
    parts = module.split(".")
    return [".".join(parts[: i + 1]) for i in range(len(parts))]


def _entries(body: list[ast.stmt], lines: list[str]) -> Iterator[Entry]:
    for node in body:
        match node:
            case ast.FunctionDef(name) if not name.startswith("_"):
                yield _function(node)
            case ast.ClassDef(name) if not name.startswith("_"):
                yield _class(node)
            case ast.Assign([target], value) | ast.AnnAssign(target, _, value) if value:
                names = ast.unparse(target).strip("()").split(", ")
                if all(name.isidentifier() and name[0].isupper() for name in names):
                    rest = lines[(node.end_lineno or 0) - 1].encode()
                    comment = rest[node.end_col_offset :].decode().lstrip(" #")
                    yield Entry("data", names, f" = {ast.unparse(value)}", comment)


def _decorators(node: ast.FunctionDef) -> list[str]:
    called = [ast.unparse(decorator) for decorator in node.decorator_list]
    return [text.partition("(")[0].rpartition(".")[2] for text in called]


def _function(node: ast.FunctionDef, kind: str = "function") -> Entry:
    if kind == "method" and "staticmethod" not in _decorators(node):
        del (node.args.posonlyargs or node.args.args)[0]
    arguments = tuple(a.arg for a in ast.walk(node.args) if isinstance(a, ast.arg))
    returns = ast.unparse(node.returns) if node.returns else ""
    signature = f"({ast.unparse(node.args)})" + (returns and f" → {returns}")
    if {"property", "cached_property"} & set(_decorators(node)):
        kind, signature = "property", returns and f": {returns}"
    return Entry(kind, [node.name], signature, ast.get_docstring(node) or "", arguments)


def _class(node: ast.ClassDef) -> Entry:
    """Its signature is that of __init__, or else its fields, or else its bases."""
    methods = {
        child.name: _function(child, "method")
        for child in node.body
        if isinstance(child, ast.FunctionDef) and "setter" not in _decorators(child)
    }
    fields = [child for child in node.body if isinstance(child, ast.AnnAssign)]
    listed = ", ".join(map(ast.unparse, fields or node.bases))
    signature = f"({listed})"
    arguments = tuple(ast.unparse(field.target) for field in fields)
    if init := methods.get("__init__"):
        signature, arguments = init.signature.removesuffix(" → None"), init.arguments
    members = tuple(m for name, m in methods.items() if not name.startswith("_"))
    doc = ast.get_docstring(node) or ""
    return Entry("class", [node.name], signature, doc, arguments, members)
