"""The reader's own notebooks, which no build and no later `make lab` overwrites."""

import json
import re
from itertools import count
from pathlib import Path
from typing import Any

import nbformat

from publish.cli.relink import relink
from publish.model.book import Book
from publish.model.files import key, write

FOLDER = "my-notebooks"
ANCHOR = re.compile(r'\]\(#|<a id="|(?<=" )name="')


def copy_notebooks(book: Book, site_url: str) -> dict[str, str]:
    """Copy the notebooks that the reader lacks, and any newer ones beside theirs.

    Returns the name of each newer notebook, by the name of the reader's.
    """
    found = {}
    for built in sorted((book.site / "notebooks").glob("*.ipynb")):
        notebook = nbformat.read(built, nbformat.NO_CONVERT)
        relink(notebook, site_url)
        mine = book.root / FOLDER / built.name
        if not mine.exists():
            write(mine, nbformat.writes(notebook) + "\n")
        elif _version(_read(mine)) != _version(notebook):
            found[mine.name] = _put_beside(mine, notebook).name
    return found


def _put_beside(mine: Path, notebook: Any) -> Path:
    """Only an earlier newer notebook that nobody has worked in is replaced."""
    for file in sorted(mine.parent.glob(f"{mine.stem}.newer*.ipynb")):
        if _version(_read(file)) == _version(notebook):
            return file
    names = (f"{mine.stem}.newer{f'-{n}' * (n > 1)}.ipynb" for n in count(1))
    files = map(mine.with_name, names)
    file = next(f for f in files if not f.exists() or _is_sealed(_read(f)))
    # JupyterLab looks for an anchor in all its open notebooks, and takes the first.
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = ANCHOR.sub(rf"\g<0>{_version(notebook)}-", cell.source)
    notebook.metadata.mathofml.seal = _seal(json.loads(nbformat.writes(notebook)))
    write(file, nbformat.writes(notebook) + "\n")
    return file


def _read(file: Path) -> Any:
    """A reader's file may hold anything."""
    try:
        return json.loads(file.read_bytes())
    except (OSError, ValueError):
        return None


def _version(notebook: Any) -> str:
    match notebook:
        case {"metadata": {"mathofml": {"version": str(version)}}}:
            return version
    return ""


def _seal(notebook: Any) -> str:
    return key(json.dumps(notebook, sort_keys=True))


def _is_sealed(notebook: Any) -> bool:
    match notebook:
        case {"metadata": {"mathofml": {"seal": _} as about}}:
            return about.pop("seal") == _seal(notebook)
    return False
