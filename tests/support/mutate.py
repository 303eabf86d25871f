"""Make each bound claim more than is true, and see which theorem tests notice.

An upper bound is multiplied by a share below 1, and a lower bound is divided by it. The
largest share at which `attack` still refutes the bound says how close its tests get.

Run this with `python -O`, as `make mutate` does. That removes the tests' plain
assertions, so a test cannot catch a mutant by restating its formula.
"""

import argparse
import bisect
import functools
import json
import re
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from _pytest.runner import runtestprotocol

from attack import Refuted
from mathofml import bounds

THEOREMS = Path(__file__).parents[1] / "theorems"
RECORD = THEOREMS / "closeness.json"
SHARES = [*(1 / 10**k for k in range(8, 2, -1)), *(k / 100 for k in range(1, 100))]


def overclaim(side, value, share):
    """The value of a bound on that side of the truth, made too strong."""
    if side == "both":
        return overclaim("lower", value[0], share), overclaim("upper", value[1], share)
    return value + np.abs(value) * (1 / share - 1 if side == "lower" else share - 1)


class Mutants:
    """A pytest plugin that reruns the tests of one bound at a time, with it mutated."""

    def __init__(self, names, confirm):
        self.confirm = confirm
        self.called, self.mutant, self.error = set(), (None, 1), None
        self.functions = {
            name: getattr(bounds, name) for name in names or bounds.__all__
        }
        self.record = json.loads(RECORD.read_text()) if names or confirm else {}
        for name, function in self.functions.items():
            setattr(bounds, name, self.watched(name, function))

    def watched(self, name, function):
        @functools.wraps(function)
        def bound(*args, **kwargs):
            self.called.add(name)
            value, (mutant, share) = function(*args, **kwargs), self.mutant
            return overclaim(function.side, value, share) if name == mutant else value

        return bound

    def pytest_runtest_makereport(self, call):
        if call.excinfo:
            self.error = call.excinfo.value

    def failure(self, test, name=None, share=1):
        """The exception that a test ends with, if any."""
        self.called, self.mutant, self.error = set(), (name, share), None
        runtestprotocol(test, log=False)
        return self.error

    def refutes(self, test, name, share):
        return isinstance(self.failure(test, name, share), Refuted)

    def survey(self, tests):
        """For each bound, the tests that call it."""
        callers = defaultdict(list)
        for test in tests:
            if error := self.failure(test):
                pytest.exit(f"{test.nodeid} fails with no mutation: {error!r}", 1)
            for name in self.called:
                callers[name].append(test)
        return callers

    def measure(self, name, tests):
        """The largest share that is refuted, and the tests that refute it."""

        def survives(share):
            return not any(self.refutes(test, name, share) for test in tests)

        # Many bounds are attained, so the mildest mutant goes first.
        tight = not survives(SHARES[-1])
        caught = len(SHARES) if tight else bisect.bisect(SHARES, False, key=survives)
        share = SHARES[caught - 1] if caught else 0
        found = [t.nodeid for t in tests if caught and self.refutes(t, name, share)]
        return {"share": share, "tests": found}

    def recheck(self, name, tests):
        """The recorded entry, if the first of its tests still refutes that share."""
        entry = self.record.get(name, {"share": 0, "tests": []})
        first = [test for test in tests if test.nodeid in entry["tests"][:1]]
        holds = any(self.refutes(test, name, entry["share"]) for test in first)
        return entry if holds else {"share": 0, "tests": []}

    def pytest_runtestloop(self, session):
        if session.testsfailed:
            pytest.exit("the tests could not be collected", 1)
        tests = [test for test in session.items if test.get_closest_marker("theorem")]
        callers = {} if self.confirm else self.survey(tests)
        for name in sorted(self.functions):
            if self.confirm:
                entry = self.recheck(name, tests)
            else:
                entry = self.record[name] = self.measure(name, callers[name])
            by = dict.fromkeys(re.split(r"::|\[", test)[1] for test in entry["tests"])
            report = ", ".join(by) or "NOT CAUGHT"
            print(f"{name:40}{entry['share']:8g}  {report}", flush=True)
            session.testsfailed += not by
        if not self.confirm:
            RECORD.write_text(json.dumps(self.record, indent=1, sort_keys=True) + "\n")
        print(f"{session.testsfailed} of {len(self.functions)} mutants survive")
        return True


def main():
    parser = argparse.ArgumentParser(description="Test the theorem tests.")
    parser.add_argument("names", nargs="*", help="bounds to measure (default: all)")
    parser.add_argument("--confirm", action="store_true", help="only check the record")
    arguments = parser.parse_args()
    if __debug__:
        parser.error("run this with python -O")
    if unknown := set(arguments.names) - set(bounds.__all__):
        parser.error(f"mathofml.bounds has no {', '.join(sorted(unknown))}")
    options = ["-qq", "--assert=plain", "--tb=no", "--disable-warnings"]
    plugin = Mutants(arguments.names, arguments.confirm)
    wanted = re.compile(rf"bounds\.({'|'.join(plugin.functions)})\b")
    files = sorted(THEOREMS.glob("test_*.py"))
    files = [str(f) for f in files if wanted.search(f.read_text(encoding="utf-8"))]
    return pytest.main([*(files or [str(THEOREMS)]), *options], plugins=[plugin])


if __name__ == "__main__":
    sys.exit(main())
