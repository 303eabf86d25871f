"""Number the sections, statements and figures of all pages, without loading them."""

from contextlib import AbstractContextManager
from unittest.mock import patch

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx_external_toc.collectors import TocTreeCollectorWithStyles


def skeleton(node: nodes.Element) -> list[nodes.Node]:
    """Copies of the nodes under this one that Sphinx looks at to give out numbers."""
    found: list[nodes.Node] = []
    for child in node.children:
        if isinstance(child, nodes.title | nodes.caption):
            found.append(type(child)("", child.astext()))
        elif isinstance(child, nodes.Element):
            if child["ids"] or isinstance(child, nodes.section | addnodes.toctree):
                found.append(child.copy())
                found[-1].extend(skeleton(child))  # type: ignore[attr-defined]
            else:
                found += skeleton(child)
    return found


def remember(app: Sphinx, doctree: nodes.document) -> None:
    bones = nodes.container("", *skeleton(doctree))
    vars(bones)["ids"] = {i: n for n in bones.findall(nodes.Element) for i in n["ids"]}
    app.env.metadata[app.env.docname]["skeleton"] = bones


def skeletons(env: BuildEnvironment) -> AbstractContextManager[object]:
    """Within this, Sphinx gets a page's skeleton when it asks for the page.

    It would load a whole page for each number that it assigns or looks up.
    """
    return patch.object(env, "get_doctree", lambda name: env.metadata[name]["skeleton"])


def assign_numbers(app: Sphinx, env: BuildEnvironment) -> None:
    for listener in app.events.listeners["env-get-updated"]:
        collector = getattr(listener.handler, "__self__", None)
        if isinstance(collector, TocTreeCollectorWithStyles):
            type(collector).__init__(collector)  # or it counts on from the last build
    with skeletons(env):
        list(env.check_dependents(app, set()))


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", remember, priority=999)
