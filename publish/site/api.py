"""The `api` and `api-bounds` directives, which print the package's docstrings.

A docstring is not parsed as reStructuredText, which would take |x| and w* for markup.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from publish.model.book import Book
from publish.model.files import digest
from publish.model.package import Entry, Module, Package, lineage
from publish.site.facts import consult

BOUNDS = "mathofml.bounds"
HEADING = re.compile(r"^(\w[\w ]*)\n-{3,}$", re.M)
LISTS = {"Parameters", "Attributes", "Returns", "Yields", "Raises", "Warns"}
ITEM = re.compile(r"^(\S.*)\n((?:\n* .*\n?)+)", re.M)  # a term, and its indented text
BLOCK = re.compile(
    r"(?P<pycon>^>>>.*(?:\n.+)*)|(?P<text>^ .*(?:\n+ .*)*)"
    r"|(?P<bullets>^- .*(?:\n[- ] .*)*)|(?P<prose>^\S.*(?:\n(?!>>>)\S.*)*)",
    re.M,
)
INLINE = re.compile(r"(``.+?``|`[^`]+`|(?<!\S)\*[A-Za-z][A-Za-z ]+[a-z]\*(?!\w))")
LABEL = re.compile(r"(thm|alg|def)-[\w-]+")
# In a signature: a string, or a name that is not an argument's or a keyword's.
NAME = re.compile(r"('[^']*'|\"[^\"]*\"|(?<![\w.])[A-Za-z][\w.]*+(?!:))")


def link(domain: str, kind: str, target: str, text: nodes.Node) -> nodes.Element:
    return addnodes.pending_xref(
        "", text, refdomain=domain, reftype=kind, reftarget=target
    )


@dataclass
class Writer:
    """Turns the text of one definition into nodes, with links to what it mentions."""

    package: Package
    module: Module
    arguments: tuple[str, ...] = ()

    def mention(self, name: str, text: nodes.Node) -> nodes.Node:
        target = self.package.find(self.module.name, name)
        known = target and name not in self.arguments
        return link("py", "obj", str(target), text) if known else text

    def signature(self, text: str) -> Iterator[nodes.Node]:
        for i, piece in enumerate(NAME.split(text)):
            plain = nodes.Text(piece.replace(": ", ":\N{NO-BREAK SPACE}"))
            yield self.mention(piece, plain) if i % 2 else plain

    def inline(self, text: str) -> Iterator[nodes.Node]:
        for i, piece in enumerate(INLINE.split(text.strip().replace("\n", " "))):
            code = piece.strip("`")
            if i % 2 == 0:
                yield nodes.Text(piece)
            elif piece.startswith("*"):
                yield nodes.emphasis("", piece.strip("*"))
            elif LABEL.fullmatch(code):
                yield link("prf", "ref", code, nodes.literal("", code))
            elif piece.startswith("``"):
                yield nodes.literal("", code)
            else:
                yield self.mention(code, nodes.literal("", code))

    def blocks(self, text: str) -> Iterator[nodes.Node]:
        for block in BLOCK.finditer(text):
            body, kind = dedent(block[0]), block.lastgroup
            if kind == "prose":
                yield nodes.paragraph("", "", *self.inline(body))
            elif kind == "bullets":
                items = [
                    nodes.list_item("", nodes.paragraph("", "", *self.inline(item)))
                    for item in re.split(r"^- ", body, flags=re.M)[1:]
                ]
                yield nodes.bullet_list("", *items)
            else:  # force, since a character that the lexer does not know is a warning
                yield nodes.literal_block(body, body, language=kind, force=True)

    def items(self, text: str) -> Iterator[nodes.Node]:
        pieces = ITEM.split(text)
        for before, term, body in zip(pieces[::3], pieces[1::3], pieces[2::3]):
            yield from self.blocks(before)
            name = nodes.term("", "", nodes.literal("", term))
            meaning = nodes.definition("", *self.blocks(dedent(body)))
            item = nodes.definition_list_item("", name, meaning)
            yield nodes.definition_list("", item)
        yield from self.blocks(pieces[-1])

    def docstring(self, text: str) -> Iterator[nodes.Node]:
        opening, *sections = HEADING.split(text)
        yield from self.blocks(opening)
        for title, body in zip(sections[::2], sections[1::2]):
            yield nodes.rubric("", title)
            yield from self.items(body) if title in LISTS else self.blocks(body)


def package_state(book: Book) -> tuple[Path, str]:
    folder = book.root / "code" / "mathofml"
    return folder, digest(folder)


class Reference(SphinxDirective):
    """What the two pages share."""

    def run(self) -> list[nodes.Node]:
        folder, _ = consult(self.env, package_state)
        self.package = Package(folder)
        sections = list(self.sections())
        for section in sections:
            for node in section.findall(addnodes.pending_xref):
                node["refdoc"] = self.env.docname
                self.set_source_info(node)
        return [*sections]

    def sections(self) -> Iterator[nodes.section]:
        raise NotImplementedError

    def register(self, node: nodes.Element, name: str, kind: str) -> None:
        """Give the node an anchor that the search and the `py:obj` role can find."""
        anchor = f"module-{name}" if kind == "module" else name
        node["ids"].append(anchor)
        # A function may hide the module that defines it.
        if kind != "module" or not self.package.origin(*name.rpartition(".")[::2]):
            self.env.domains["py"].note_object(name, kind, anchor)
        if kind == "module":
            self.env.domains["py"].note_module(name, anchor, "", "", False)

    def section(self, module: Module, title: str, doc: str) -> nodes.section:
        section = nodes.section(classes=["api"], support_smartquotes=False)
        self.register(section, module.name, "module")
        section += nodes.title("", title)
        section.extend(Writer(self.package, module).docstring(doc))
        return section

    def entry(self, module: Module, entry: Entry, home: str) -> addnodes.desc:
        writer = Writer(self.package, module, entry.arguments)
        head = addnodes.desc_signature()
        for name in entry.names:
            self.register(head, f"{home}.{name}", entry.kind)
        if entry.kind in ("function", "class"):  # these go in the page's contents
            head["_toc_name"] = entry.names[0]
            head["_toc_parts"] = (home, entry.names[0])
            prefix = "class " * (entry.kind == "class")
            head += addnodes.desc_addname("", f"{prefix}{home}.")
        head += addnodes.desc_name("", ", ".join(entry.names))
        head += nodes.inline("", "", *writer.signature(entry.signature))
        body = addnodes.desc_content("", *writer.docstring(entry.doc))
        for member in entry.members:
            body += self.entry(module, member, f"{home}.{entry.names[0]}")
        classes = ["py", entry.kind]
        return addnodes.desc(
            "", head, body, domain="py", objtype=entry.kind, classes=classes
        )


class Modules(Reference):
    """Everything but the bounds, under the module that readers import it from."""

    def sections(self) -> Iterator[nodes.section]:
        shown = [s for s in self.package.shown() if s[2] != BOUNDS]
        entries = [(m, home, self.entry(m, entry, home)) for m, entry, home in shown]
        wanted = {outer for _, home, _ in entries for outer in lineage(home)}
        outermost: dict[str, nodes.section] = {}
        for module in self.package.public:
            if module.name in wanted:
                section = self.section(module, module.name, module.doc)
                section.extend(node for _, home, node in entries if home == module.name)
                outer = outermost.setdefault(lineage(module.name)[:2][-1], section)
                if outer is not section:
                    outer.append(section)
            elif own := [node for m, _, node in entries if m is module]:
                # Its package shows all that it defines, so a link to it leads there.
                self.register(own[0], module.name, "module")
        yield from outermost.values()


class Bounds(Reference):
    """The bounds, a section for each module, in the order of the book."""

    def sections(self) -> Iterator[nodes.section]:
        entries = list(self.package.shown())
        modules = [m for m in self.package.public if BOUNDS in lineage(m.name)]
        for module in sorted(modules, key=place):
            title, _, doc = module.doc.partition("\n\n")
            if module.name == BOUNDS:
                title, doc = BOUNDS, module.doc
            section = self.section(module, title.rstrip(".") or module.name, doc)
            section.extend(self.entry(*e) for e in entries if e[0] is module)
            yield section


def place(module: Module) -> tuple[float, str]:
    """Where a topic comes in the book, if its docstring says "(lab 4)" or the like."""
    if found := re.search(r"\((chapter|lab)s? (\d+)", module.doc):
        return int(found[2]), found[1]
    letter = re.search(r"\(appendix (\w)", module.doc)
    return (0 if module.name == BOUNDS else float("inf")), letter[1] if letter else ""


def setup(app: Sphinx) -> None:
    app.add_directive("api", Modules)
    app.add_directive("api-bounds", Bounds)
