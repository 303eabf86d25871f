"""Every check, run in Chromium on the book's solution and on a wrong answer."""

import re
import runpy

import pytest

from bench import STUBS, Bench
from built import ROOT, html
from mathofml import exercises

WRONG = {}  # for each label, a file of wrong answers that needs no other file
for file in sorted((ROOT / "tests/exercises/wrong").glob("*.py"), reverse=True):
    source = re.sub(
        r"(?m)^from (scipy|mathofml.sparse).*", "", file.read_text(encoding="utf-8")
    )
    WRONG |= dict.fromkeys(runpy.run_path(str(file))["WRONG"], source)


STAND_INS = """answers = {
    "expit": lambda x: (1 + np.tanh(x / 2)) / 2,
    "softmax": lambda x, axis=-1: np.exp(x) / np.exp(x).sum(axis, keepdims=True),
}"""  # for the functions of SciPy that those files import


def wrong_answer(stub):
    lines = [STAND_INS]
    for label, function in stub.checks.items():
        lines.append(f"exec({WRONG[label]!r}, answers)")
        lines.append(f"{function} = answers['WRONG'][{label!r}][0]")
    return "\n".join(lines)


# Starting Python and laying out prose are most of the cost. So the pages of one test
# share a worker, and show their exercises alone.
SHARE = """if (opener) Worker = function (...given) {
  return opener.kept ??= new opener.Worker(...given);
};
const sheet = new CSSStyleSheet();
sheet.insertRule("section > :not(section, .exercise) { display: none !important }");
document.adoptedStyleSheets = [sheet];"""


@pytest.mark.parametrize("part", range(3))
def test_the_solution_passes_and_a_wrong_answer_fails(visit, base, part):
    with visit("search.html") as opener:
        opener.context.add_init_script(SHARE)
        for page in list(STUBS)[part::3]:
            with opener.expect_popup() as popup:
                opener.evaluate("url => { open(url) }", base + page.html)
            for stub in [stub for stub in STUBS[page] if not stub.needs]:
                bench = Bench(popup.value, list(stub.checks)[-1])
                report = bench.check(stub.solution)
                assert bench.statuses() == ["passed"] * len(stub.checks), report
                report = bench.check(wrong_answer(stub))
                assert bench.statuses() == ["failed"] * len(stub.checks), report[:999]
                assert "Expected:" in report and "The function raised" not in report
            popup.value.close()


def test_each_check_has_an_editor_or_says_why_it_needs_its_notebook(site):
    editors, elsewhere = [], []
    for page, stubs in STUBS.items():
        article = html(page.html).article
        editors += [block["data-check"] for block in article.select("[data-check]")]
        for stub in [stub for stub in stubs if stub.needs]:
            note = article.select_one(f"#{stub.exercise} .needs-notebook")
            assert f"needs {stub.needs}" in note.text
            assert note.select("a")[-1]["href"].endswith(page.notebook())
            elsewhere += stub.checks
    assert sorted(editors + elsewhere) == exercises.labels()
    assert elsewhere == ["ex-9-1", "ex-9-3"]
