"""How readers get the package: a notebook's first cell, and Binder's environment."""

import ast
import json
import platform
from functools import lru_cache
from pathlib import Path

from publish.model.book import Book

# The package's extras, by the module that each supplies.
EXTRAS = {
    "cvxopt": "cvxopt",
    "skimage": "images",
    "sklearn": "learn",
    "tensorflow": "tensorflow",
}
# Binder's image leaves TensorFlow, over 1 GB, to the first cell of a page that uses it.
BINDER_EXTRAS = ["cvxopt", "images", "learn"]
BINDER_PINS = {"cvxopt", "matplotlib", "numpy", "scikit-image", "scikit-learn", "scipy"}

# An extra whose module is present is not asked for: Colab has its own TensorFlow.
INSTALL = """\
# Run this first. It installs what the notebook needs, unless that is already here.
import importlib.util
import subprocess
import sys


def install(source, extras):
    found = importlib.util.find_spec
    missing = ",".join(extra for module, extra in extras.items() if not found(module))
    if missing or not found("mathofml"):
        print("Installing the book's package. This can take a few minutes.")
        package = f"mathofml[{{missing}}] @ {{source}}"
        pip = [sys.executable, "-m", "pip", "install", package]
        result = subprocess.run(pip, capture_output=True, text=True)
        if result.returncode:
            raise RuntimeError(f"pip could not install it:\\n{{result.stderr}}")
        importlib.invalidate_caches()


install(
    {source},
    {extras},
)"""
REQUIRE = """\
# Run this first. It checks that what the notebook needs is installed.
import importlib.util

if not all(map(importlib.util.find_spec, {modules})):
    raise ImportError(
        "This notebook needs the book's package. In a copy of the book's repository, "
        'run: make lab, or: pip install "{target}"'
    )"""


def extras_needed(code: Path, sources: list[str]) -> dict[str, str]:
    """The extras that these cells import, themselves or through the package."""
    seen: set[str] = set()
    pending = list(sources)
    while pending:
        for module in _imports(pending.pop()) - seen:
            seen.add(module)
            path = code.joinpath(*module.split("."))
            for file in (path.with_suffix(".py"), path / "__init__.py"):
                if file.is_file():
                    pending.append(file.read_text(encoding="utf-8-sig"))
    return {module: extra for module, extra in EXTRAS.items() if module in seen}


@lru_cache(maxsize=1024)
def _imports(source: str) -> set[str]:
    """Every dotted name that the source imports, with the packages above it."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return {n.rsplit(".", up)[0] for n in names for up in range(n.count(".") + 1)}


def first_cell(book: Book, sources: list[str]) -> str:
    extras = extras_needed(book.root / "code", sources)
    if book.repository:
        source = json.dumps(book.repository.source)
        return INSTALL.format(source=source, extras=json.dumps(extras))
    target = f".[{','.join(extras.values())}]" if extras else "."
    return REQUIRE.format(modules=json.dumps(["mathofml", *extras]), target=target)


def binder(book: Book) -> dict[str, bytes]:
    """Describe the environment, with the versions that printed the book's numbers."""
    if not book.repository:
        return {}
    lines = book.read("requirements.txt").splitlines()
    pins = [line for line in lines if line.partition("==")[0] in BINDER_PINS]
    package = book.repository.requirement(BINDER_EXTRAS)
    major, minor, _ = platform.python_version_tuple()
    return {
        "binder/requirements.txt": "\n".join([*pins, package, ""]).encode(),
        "binder/runtime.txt": f"python-{major}.{minor}\n".encode(),
    }
