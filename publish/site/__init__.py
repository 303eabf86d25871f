"""The site: a Sphinx extension, which _config.yml loads, and its builder."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sphinx.application import Sphinx


def setup(app: "Sphinx") -> dict[str, Any]:
    # Imported here, so that a build that finds its draft current never loads Sphinx.
    from publish.site import extension

    extension.setup(app)
    return {"parallel_read_safe": False}
