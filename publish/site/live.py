"""The interactive block. Its children are its static twin.

On the site, the script for its kind adds the live form. Every other output, and a
browser without scripts, shows the twin.
"""

import json

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator


class live(nodes.General, nodes.Element):
    """It has a `kind`, `settings` for its script, and the labels of any `checks`."""


def enliven(twin: nodes.Element, kind: str, settings: object, *checks: str) -> live:
    block = live(kind=kind, settings=json.dumps(settings), checks=list(checks))
    twin.parent.replace(twin, block)
    block += twin
    return block


def visit(writer: HTML5Translator, node: live) -> None:
    # Several checks may share an editor, and each label must lead to it.
    for label in node["checks"]:
        writer.body.append(f'<div class="live" data-check="{writer.attval(label)}">')
    data = {"data-live": node["kind"], "data-settings": node["settings"]}
    writer.body.append(writer.starttag(node, "div", CLASS="live", **data))


def depart(writer: HTML5Translator, node: live) -> None:
    writer.body.append("</div>" * (1 + len(node["checks"])) + "\n")


def setup(app: Sphinx) -> None:
    app.add_node(live, html=(visit, depart))
