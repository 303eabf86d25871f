"""The part of the package that a page relies on, so that other edits do not rerun it.

That is every module that its kernel loaded, less the bounds and the checks that neither
the cells nor the rest of that code mention.
"""

import ast
import re
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath

from publish.model.book import Book
from publish.model.files import digest, key, listing

DECLARED = {"bound", "exercise"}  # decorators that store a function and do not call it
# Cells that can reach what they do not name. They rely on the whole package.
REFLECTIVE = re.compile(
    r"\b(dir|help|vars)\(|\blabels\(\)|\bcheck\((?!\s*[\"'])|__(all|dict|file|path)__"
    r"|\b(importlib|joblib|multiprocessing|pkgutil|subprocess)\b"
)
# Cells that can read every word of the modules that they load.
INSPECTING = re.compile(r"\binspect\b")


@dataclass
class Code:
    hash: str
    mentions: set[str]
    names: set[str] = field(default_factory=set)  # by which it can be asked for


@dataclass
class Module:
    rest: Code  # without the bodies of `declared`
    declared: list[Code]


def _code(*trees: ast.AST) -> Code:
    nodes = [node for tree in trees for node in ast.walk(tree)]
    mentions = {node.id for node in nodes if isinstance(node, ast.Name)}
    mentions |= {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    mentions |= {node.name for node in nodes if isinstance(node, ast.alias)}
    return Code(key(*map(ast.dump, trees)), mentions)


def _module(text: str) -> Module:
    tree, declared, names = ast.parse(text), [], set()
    for node in tree.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
            for decorator in node.decorator_list:
                match decorator:
                    case ast.Call(ast.Name(kind), [ast.Constant(str(label)), *_]) if (
                        kind in DECLARED
                    ):
                        declared.append(_code(*node.body))
                        declared[-1].names = {node.name, label}
                        names |= {label} if kind == "exercise" else set()
                        node.body = []
    rest = _code(tree)
    rest.names = {name for name in names if not name.startswith("_")}
    return Module(rest, declared)


class Reliance:
    def __init__(self, book: Book) -> None:
        self.folder = book.root / "code"
        files = listing(self.folder)
        self.data = digest(self.folder, [n for n in files if not n.endswith(".py")])
        texts = {n: book.read(f"code/{n}") for n in files if n.endswith(".py")}
        self.modules = {
            PurePosixPath(name): book.store.get(
                "module", [text], partial(_module, text)
            )
            for name, text in texts.items()
        }

    def fingerprint(self, cells: list[str], loaded: list[str], asked: list[str]) -> str:
        """`asked` holds the names that the kernel found in `mathofml.bounds`."""
        text = "\n".join(cells)
        if REFLECTIVE.search(text):
            return digest(self.folder)
        files = [file for file in map(PurePosixPath, loaded) if file in self.modules]
        rivals = list(map(self._rivals, files))
        if INSPECTING.search(text):
            return key(self.data, digest(self.folder, loaded), rivals)
        kept = [self.modules[file].rest for file in files]
        spare = [code for file in files for code in self.modules[file].declared]
        mentioned = {*asked, *re.findall(r"\w+", text), *re.findall(r"[\w-]+", text)}
        reached = kept.copy()
        while reached:
            mentioned.update(*(code.mentions for code in reached))
            reached = [code for code in spare if code.names & mentioned]
            spare = [code for code in spare if not code.names & mentioned]
            kept += reached
        hashes = [code.hash for code in kept]
        return key(self.data, list(map(str, files)), hashes, rivals)

    def _rivals(self, file: PurePosixPath) -> list[str]:
        """The files that might now be loaded in place of this one."""
        names = self.modules[file].rest.names
        return [
            str(other)
            for other, module in self.modules.items()
            if (module.rest.names & names and other.parent == file.parent)
            or (other.name == "__init__.py" and other.parent == file.with_suffix(""))
        ]
