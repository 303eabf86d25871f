"""The Python that the page's worker runs, here in this interpreter."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import integers
from bench import STUBS
from built import BOOK, ROOT
from page_names import PageNames
from publish.site.exercises import context
from workbench import PRINTED, attempt

CHECKS = [["ex-2-8c", "length"]]  # the squared length of v


def run(code, checks=CHECKS, cells=()):
    said = []
    request = json.dumps({"code": code, "checks": checks, "cells": cells})
    result = json.loads(attempt(request, lambda *message: said.append(message)))
    return result, "".join(text for kind, text in said if kind == "output")


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("def length(v): return v @ v", "passed"),
        ("\ufeffdef length(v):\r\n\xa0\xa0\xa0\xa0return v @ v\u200b\r\n", "passed"),
        ("def other(v): return v @ v\ncheck('ex-2-8c', other)", "passed"),
        ("length = sum\ncheck('ex-2-8c', lambda v: v @ v)", "failed"),
        ("", "failed"),
    ],
)
def test_the_function_that_the_stub_names_is_checked(code, status):
    result, printed = run(code)
    assert [report["status"] for report in result["reports"]] == [status]
    assert not printed


@pytest.mark.parametrize("last", ["1 / 0", "exit()", "raise KeyboardInterrupt", "x"])
def test_an_error_shows_the_readers_line_alone(last):
    result, _ = run(f"a = 1\n{last}")
    assert result["error"].startswith(f"Line 2: {last}\n")
    assert "workbench" not in result["error"]


@pytest.mark.parametrize(
    ("code", "words"), [("%timeit 1", "plain Python"), ("input()", "does not work")]
)
def test_a_habit_from_notebooks_is_explained(code, words):
    assert words in run(code)[0]["error"]


def test_what_an_attempt_does_to_numpy_is_undone():
    before = np.zeros, np.get_printoptions(), np.geterr()
    changes = "np.set_printoptions(1)\nnp.seterr('raise')\nnp.zeros = np.zeros(3)"
    assert "error" in run(f"import numpy as np\n{changes}\nexit()")[0]
    assert (np.zeros, np.get_printoptions(), np.geterr()) == before


OPERANDS = ["3", "2.5", "[1]", "np.arange(2)", "np.intp(2)", "np.eye(2)", "np.uint8(3)"]


@given(*[st.sampled_from(OPERANDS)] * 2, st.sampled_from(["*", "**", "@", "<<"]))
def test_widening_changes_no_result_where_integers_are_wide(left, right, operator):
    def outcome(tree):
        try:
            names = {"np": np, integers.NAME: integers.widely}
            exec(compile(tree, "", "exec"), names)
        except (TypeError, ValueError) as error:
            return type(error)
        return repr(names["x"])

    code = f"x = {left} {operator} {right}"
    assert outcome(integers.parse(code, "")) == outcome(code)


def test_printing_is_cut_short():
    _, printed = run("for i in range(10**5): print(i)", [])
    assert printed[PRINTED:] == "\n[The rest is left out.]"


def test_a_name_runs_only_the_statements_that_it_needs():
    cells = [
        "import numpy as np\nfrom os import sep, no_such_name\nimport no_such_library",
        "def scaled(x): return factor * x\nfactor = 1 / 0",
        "factor, rows = 2, []\nfor i in range(3): rows.append(scaled(i))",
        "A = np.ones((2, 2))\nnp.fill_diagonal(A, 0)\nA[0, 1] = 5\nfactor = 10",
    ]
    code = "factor = 7\nrows, scaled(1), A.sum().item(), sep == sep"
    assert run(code, [], cells) == ({"reports": []}, "([0, 2, 4], 10, 6.0, True)\n")


def test_names_that_share_a_random_draw_agree():
    start = "import numpy as np\nrng = np.random.default_rng(1)\n"
    page = PageNames([start + "w = rng.random(3)\nX = rng.random((3, 3))\ny = X @ w"])
    assert np.allclose(page["X"] @ page["w"], page["y"])
    assert not np.allclose(page["X"][0], page["w"])


NAME = st.sampled_from("abc")
FORMS = [
    "{0} = [sum({1}) + 1, len({2})]",
    "{0} = [x + len({2}) for x in {1}]",
    "{0}.append(sum({1}))",
    "{0}[0] += len({1})",
    "for i in range(2): {0} = [*{0}, i + len({1})]",
    "def f(): return sum({0}) - len({1})",
    "{0} = [f()]",
]
LINES = st.lists(st.builds(str.format, st.sampled_from(FORMS), NAME, NAME, NAME))


@given(LINES)
def test_a_name_has_the_value_that_running_the_whole_page_gives(lines):
    cells = ["a = [1]\nb = [2]\nc = [3]\ndef f(): return 0", *lines]
    exec("\n".join(cells), whole := {})
    assert [PageNames(cells)[name] for name in "abc"] == [whole[n] for n in "abc"]


# A fresh interpreter, since this one has loaded the libraries that the page lacks.
PROGRAM = """
import json, sys
from workbench import attempt
results = [attempt(request, lambda *_: None) for request in json.load(sys.stdin)]
print(json.dumps(list(map(json.loads, results))))
"""


def in_the_page(requests):
    path = (
        f"import sys; sys.path[:0] = {[str(ROOT / 'code'), str(ROOT / 'web/python')]}"
    )
    given = json.dumps([json.dumps({"checks": [], **request}) for request in requests])
    command = [sys.executable, "-c", path + PROGRAM]
    return json.loads(subprocess.check_output(command, input=given, text=True))


def test_each_name_that_an_exercise_mentions_is_defined():
    requests = {}
    for page, stubs in STUBS.items():
        above = context(BOOK.outlines[page])
        for stub in [stub for stub in stubs if not stub.needs]:
            cells = [code for cell, code in above if cell.line < stub.cell.line]
            prose = re.sub(r"```\{code-cell.*?```|\{[\w:]+\}`[^`]*`", "", stub.wording)
            for code in re.findall(r"`([a-zA-Z][^`]*)`", prose.replace("```", "")):
                own = stub.cell.body + " values probabilities X y W b c c0 V i"
                if re.match(r"\w+", code)[0] not in re.findall(r"\w+", own):
                    requests[stub.name, code] = {"code": code, "cells": cells}
    results = dict(zip(requests, in_the_page(requests.values()), strict=True))
    assert ("ex-1-5", "gaussian[delta]") in results
    failed = {key: r.get("missing", r) for key, r in results.items() if "error" in r}
    # That exercise says so, and sends this part to the notebook.
    assert failed == {("ex-lasso-conditions-code", "sparse.lasso"): "SciPy"}


def test_a_missing_library_is_named_wherever_it_is_imported():
    codes = {
        "import scipy.linalg": "SciPy",
        "def length(v):\n    from scipy import linalg": "SciPy",
        "from mathofml import plots": "Matplotlib",
        "try: import scipy\nexcept ImportError: length = lambda v: v @ v": None,
    }
    results = in_the_page({"code": c, "checks": CHECKS, "cells": []} for c in codes)
    assert [result.get("missing") for result in results] == list(codes.values())
