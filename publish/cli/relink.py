"""Lead a notebook's links to the site as it is served now."""

import re
from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from traitlets import Unicode

# As the build writes them, or as an earlier `make lab` left them.
LINK = re.compile(
    r"\]\((?:(?:\.\./)+|http://127\.0\.0\.1:\d+/)(?=book/[^)]+\.html|downloads/[^)]+\.whl)"
)


def relink(notebook: Any, site_url: str) -> None:
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            cell["source"] = LINK.sub(f"]({site_url}", cell["source"])


class Relinker(AsyncLargeFileManager):
    """Does so as JupyterLab opens a notebook, so that only its reader writes to it."""

    site_url = Unicode(config=True)

    async def get(self, *arguments: Any, **options: Any) -> Any:
        model = await super().get(*arguments, **options)
        if model["type"] == "notebook" and model["content"]:
            relink(model["content"], self.site_url)
        return model
