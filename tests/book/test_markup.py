"""The outline of a page gives each thing its true line, however it is nested."""

from hypothesis import given
from hypothesis import strategies as st

from publish.model.markup import scan

# Each piece holds at most one thing to be found, whose name replaces NAME.
PIECES = {
    "Words,\nand $NAME$ too.": "formulas",
    "$$\nNAME\n$$": "formulas",
    "- One\n- Two `code`,\n  and {eq}`NAME`.": "roles",
    "> Quoted\n> {prf:ref}`words <NAME>`": "roles",
    "| a |\n|---|\n| $NAME$ |": "formulas",
    "```text\n$NAME$ {eq}`NAME`\n```": None,
    "`$NAME$`": None,
    "<!-- $NAME$ -->": None,
    "% $NAME$": None,
}
pieces = st.recursive(
    st.sampled_from(list(PIECES)),
    lambda inner: st.tuples(
        st.sampled_from(["", ":class: a\n", "---\nclass: a\n---\n", "\n"]),
        st.lists(inner, min_size=1, max_size=3),
    ),
    max_leaves=8,
)


def written(piece, kinds, colons=12):
    if isinstance(piece, str):
        name = f"x{len(kinds)}y"
        kinds[name] = PIECES[piece]
        return piece.replace("NAME", name)
    options, body = piece
    inner = "\n\n".join(written(part, kinds, colons - 1) for part in body)
    return f"{':' * colons}{{prf:remark}}\n{options}\n{inner}\n{':' * colons}"


@given(st.lists(pieces, max_size=4))
def test_formulas_and_references_are_found_at_their_lines_and_nowhere_else(page):
    kinds = {}
    text = "\n\n".join(["# Title", *(written(piece, kinds) for piece in page)])
    outline, lines = scan(text), text.split("\n")
    assert not outline.faults
    for kind in ("formulas", "roles"):
        found = getattr(outline, kind)
        assert [item.text for item in found] == [n for n in kinds if kinds[n] == kind]
        for item in found:
            assert item.text in lines[item.line - 1 + (item.kind == "display")]


FRAGMENTS = [
    *(
        ":::",
        "::::",
        "```",
        "---",
        "$$",
        "$",
        "\n",
        "\n",
        "\n\n",
        " ",
        ": ",
        "- ",
        "# ",
    ),
    *(
        "{code-cell}",
        "{prf:proof}",
        "{solution-start}",
        ":tags: ",
        ":label: ",
        "mystnb",
    ),
    *("figure", "[", "]", "{", "}", "<a", "x", "1"),
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join))
def test_a_half_written_page_gives_faults_within_it_and_never_raises(text):
    for line, message in scan(text).faults:
        assert 1 <= line <= text.count("\n") + 1 and message
