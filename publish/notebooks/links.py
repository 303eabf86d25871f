"""Lead each link to its place in the notebook if it is there, or else to the site."""

import re

from nbformat import NotebookNode

from publish.model.book import Book, Page

LINK = re.compile(r"\]\(site:([^)#]*)(?:#([^)]*))?\)")
ANCHOR = re.compile(r'<a id="([^"]*)"></a>')


def resolve(book: Book, page: Page, cells: list[NotebookNode], solved: bool) -> None:
    prose = [cell for cell in cells if cell.cell_type == "markdown"]
    text = "\n".join(cell.source for cell in prose)
    wanted = {label for path, label in LINK.findall(text) if path == page.html}
    here = wanted & set(ANCHOR.findall(text))
    # Until the site has an address, links lead to it from where the notebook lies.
    site = book.address or "../" * page.notebook(solved).count("/")
    # JupyterLab looks for an anchor in all its open notebooks, and takes the first.
    prefix = "solved-" * solved

    def link(found: re.Match[str]) -> str:
        if found[1] == page.html and found[2] in here:
            return f"](#{prefix}{found[2]})"
        return found[0].replace("site:", site, 1)

    def anchor(found: re.Match[str]) -> str:
        name = prefix + found[1]  # JupyterLab goes by the id, and Colab by the name
        return f'<a id="{name}" name="{name}"></a>' if found[1] in here else ""

    for cell in prose:
        cell.source = ANCHOR.sub(anchor, LINK.sub(link, cell.source)).strip()
