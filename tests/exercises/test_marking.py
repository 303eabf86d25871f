"""What a reader sees when a check runs."""

import itertools

import numpy as np
import pytest

from mathofml import check, exercises
from mathofml.exercises.marking import Report, mark
from publish.run.execute import FAILED_CHECK


def doubling(trial):
    trial.expect(np.array([2, 4]), "Double it.", v=np.array([1.0, 2.0]))
    trial.expect(np.array([-6]), "Keep the sign.", v=np.array([-3.0]))


def marked(answer):
    return mark(("Doubling", doubling), answer)


def test_a_right_answer_passes_however_it_is_written():
    def in_place(anything):
        anything *= 2
        return anything

    for answer in (lambda v: 2 * v, lambda v: [2 * int(x) for x in v], in_place):
        report = marked(answer)
        assert report and repr(report) == "Doubling: passed.\nAll 2 cases are right."


def test_a_wrong_answer_shows_the_first_failing_input():
    report = marked(lambda v: 2 * abs(v))
    assert not report
    assert repr(report).splitlines() == [
        "Doubling: failed.",
        "Input:    v = [-3.]",
        "Expected: [-6]",
        "Got:      [6.]",
        "Keep the sign.",
    ]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda v: None, "return statement"),
        (lambda v: 1 / 0, "ZeroDivisionError"),
        (lambda: 0, "TypeError"),
        (lambda v: "two", "two"),
        (lambda v: [1, [2]], "differ in length"),
        (lambda v: 2 * v[:, None], "shape (2, 1)"),
        (lambda v: v * np.nan, "nan"),
    ],
)
def test_a_broken_answer_is_reported_and_not_raised(answer, message):
    report = marked(answer)
    assert not report and message in repr(report)
    assert FAILED_CHECK in repr(report)


def test_only_a_failed_check_stops_the_build():
    assert FAILED_CHECK in repr(Report("Sum", "failed"))
    for status in ("passed", "not attempted yet"):
        assert FAILED_CHECK not in repr(Report("Sum", status))


def test_the_readers_text_stays_text():
    assert "<script>" not in marked(lambda v: "<script>")._repr_html_()


@pytest.mark.parametrize("label", exercises.labels())
def test_a_stub_is_not_attempted_and_nonsense_fails(label):
    def stub(*arguments):
        raise NotImplementedError

    report = check(label, stub)
    assert not report and repr(report).endswith("not attempted yet.")
    assert (report.label, report.line) == (label, None)
    for nonsense in (None, "text", 0.0, [], np.nan, (1, 2), np.zeros((2, 2))):
        assert check(label, lambda *arguments, x=nonsense: x).status == "failed"


class Unprintable(Exception):
    def __repr__(self):
        raise RuntimeError

    __str__ = __repr__


class Unreadable:
    def __array__(self, *arguments, **options):
        raise SystemExit


def odd_values():
    circular = []
    circular.append(circular)
    yield from (itertools.count(), (1 / 0 for _ in "x"), range(10**30), 10**5000)
    yield from (Unprintable(), [Unprintable()] * 2, Unreadable(), "word\n" * 10**5)
    yield from ([[0.0] * 10**5] * 10**5, np.broadcast_to(1.0, (10**6, 10**6)))
    yield from (list(range(5000)), dict.fromkeys(range(5000)), np.zeros([2] * 12), 1j)
    yield from ([[[1.0] * 30] * 30] * 2, [[1e308, -1e308], [0.5, 0.5]], [circular, 1])


# One exercise for each way in which the cases read a result.
@pytest.mark.parametrize(
    "label",
    ["ex-1-3", "ex-2-4a", "ex-3-11", "ex-5-1c", "ex-7-4", "ex-7-5", "ex-10-2"],
)
def test_an_odd_result_fails_in_a_short_report(label):
    for value in odd_values():
        report = check(label, lambda *arguments, x=value: x)
        assert report.status == "failed" and len(repr(report)) < 2000


@pytest.mark.parametrize("error", [Unprintable(), ValueError("word " * 10**5)])
def test_an_odd_error_fails_in_a_short_report(error):
    def answer(v):
        raise error

    text = repr(marked(answer))
    assert type(error).__name__ in text and len(text) < 2000


def test_misuse_of_check_is_explained():
    with pytest.raises(ValueError, match=r"nearest are .*ex-2-4a") as refusal:
        check("ex-2-4", abs)
    assert len(str(refusal.value)) < 150
    with pytest.raises(ValueError, match="label must be text"):
        check(abs, "ex-1-5")
    with pytest.raises(ValueError, match="no brackets"):
        check("ex-chernoff-code", 0.5)
