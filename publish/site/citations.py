"""Citations by author and year, and a bibliography in which they are easy to find."""

from dataclasses import dataclass, field
from functools import partial

from pybtex.backends.plaintext import Backend as PlainText
from pybtex.plugin import register_plugin as register_format
from pybtex.style.formatting.plain import Style
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinxcontrib.bibtex.plugin import register_plugin
from sphinxcontrib.bibtex.style.referencing import BracketStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle

round_brackets = partial(BracketStyle, left="(", right=")")


@dataclass
class Round(AuthorYearReferenceStyle):
    """Citations such as Catoni (2012). In a notebook, [ can start a formula."""

    bracket_textual: BracketStyle = field(default_factory=round_brackets)
    bracket_parenthetical: BracketStyle = field(default_factory=round_brackets)


class SurnameFirst(Style):
    default_name_style = "lastfirst"


def empty_entries(app: Sphinx, env: BuildEnvironment) -> None:
    """Each build adds an entry's text to a node that the environment keeps."""
    for bibliography in env.domaindata["cite"]["bibliographies"].values():
        entries = bibliography.citation_nodes
        entries.update({key: node.copy() for key, node in entries.items()})


def setup(app: Sphinx) -> None:
    app.connect("env-updated", empty_entries)
    # Otherwise pybtex searches every installed package for this, at each citation.
    register_format("pybtex.backends", "plaintext", PlainText, force=True)
    register_plugin("sphinxcontrib.bibtex.style.referencing", "round", Round)
    register_format("pybtex.style.formatting", "surname_first", SurnameFirst)
