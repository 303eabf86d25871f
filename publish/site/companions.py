"""The files that a page's scripts load when they need them.

They are scripts and pictures, since a page that is opened from disk can fetch nothing
else. Each page has a folder of them, which is written when the page is.
"""

import json
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from publish.model.files import prune, write

EVENT = "book-companions"  # its listeners return files by name


def folder_of(docname: str) -> str:
    return f"_pages/{docname.replace('/', '.')}"


def as_script(path: str, data: object) -> str:
    """What `loadData(path)` in web/src/site.js loads."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return f"(globalThis.bookData ??= {{}})[{json.dumps(path)}] = {text};\n"


def write_companions(
    app: Sphinx, docname: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    if doctree is None:
        return
    files = {}
    for found in app.emit(EVENT, docname, doctree, context["body"]):
        for name, data in found.items():
            path = f"{folder_of(docname)}/{name}"
            text = as_script(path, data) if name.endswith(".js") else data
            files[Path(app.outdir, path)] = text
    for file, text in files.items():
        write(file, text)
    prune(Path(app.outdir, folder_of(docname)), files)


def setup(app: Sphinx) -> None:
    app.add_event(EVENT)
    app.connect("html-page-context", write_companions, priority=950)
