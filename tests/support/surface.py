"""The public functions of the package, and the laws that each of them must keep.

`tests/package/test_surface.py` tries every function on the calls in its docstring.
A file in `tests/package/laws/` adds, as a list `SUBJECTS`, what a docstring cannot
say: how to draw a random problem, and how the answer moves with the units.
"""

import contextlib
import copy
import dataclasses
import doctest
import importlib
import inspect
import io
import pkgutil
import re
import runpy
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

import mathofml

SEEDS = range(4)
FACTORS = [3.7e-12, 0.013, 61.0, 2.9e12]  # a change of units; none is a power of 2
EXTREME = 100  # no argument and no result is rescaled by much more than 10 to this


def public_modules():
    """Each module that has names for readers."""
    found = pkgutil.walk_packages(mathofml.__path__, "mathofml.")
    modules = [importlib.import_module(m.name) for m in found if "._" not in m.name]
    return [m for m in [mathofml, *modules] if getattr(m, "__all__", None)]


def public_functions():
    """Each function for readers, by the name of its module and its own."""
    values = [getattr(m, name) for m in public_modules() for name in m.__all__]
    return {full_name(value): value for value in values if inspect.isfunction(value)}


def type_names():
    """Each name that the package gives to a type, with the files that define it."""
    found = defaultdict(list)
    for file in Path(mathofml.__path__[0]).rglob("*.py"):
        text = file.read_text(encoding="utf-8")
        for match in re.finditer(r"^class (\w+)|^([A-Z][a-z]\w*) = ", text, re.M):
            found[match[1] or match[2]].append(file.name)
    return found


def full_name(function):
    return f"{function.__module__}.{function.__name__}".removeprefix("mathofml.")


def documented_calls(function):
    """The arguments, by name, of each call that the function's examples make."""
    calls = []

    def record(*args, **kwargs):
        arguments = inspect.signature(function).bind(*args, **kwargs).arguments
        arguments = copy.deepcopy(arguments)
        result = function(*args, **kwargs)
        calls.append(arguments)
        return result

    names = vars(sys.modules[function.__module__]) | {function.__name__: record}
    with contextlib.redirect_stdout(io.StringIO()):
        for example in doctest.DocTestParser().get_examples(function.__doc__):
            if not example.exc_msg:
                exec(example.source, names)
    return calls


@dataclasses.dataclass(frozen=True)
class Law:
    """What a change of units does.

    `change(arguments, c, rng)` returns the arguments in units that differ by the factor
    c, and a function that takes their answer back to the old units.
    """

    name: str
    change: Callable
    factors: Sequence[float] = tuple(FACTORS)


def scaling(result=0, **powers):
    """Multiply each named argument by c to its power: the answer gains c ** result.

    For an answer that is a tuple, `result` may be a tuple of powers.
    """

    def change(arguments, c, rng):
        moved = {k: np.multiply(arguments[k], c**p) for k, p in powers.items()}

        def undo(answer):
            if isinstance(result, tuple):
                return [part / c**p for part, p in zip(answer, result, strict=True)]
            return np.divide(answer, c**result) if result else answer

        return arguments | moved, undo

    extreme = 1.3 * 10 ** (
        EXTREME / np.abs([*np.ravel(result), *powers.values()]).max()
    )
    return Law("+".join(powers), change, [*FACTORS, extreme, 1 / extreme])


def one_column(name="X", undo=lambda answer, s: answer, **others):
    """Multiply one column of a matrix by c. The vector s holds each column's factor.

    `undo(answer, s)` is the answer in the old units: `w * s` for weights. Each of the
    `others` is a function `(value, s)` that changes another argument to match.
    """

    def change(arguments, c, rng):
        s = np.ones(np.shape(arguments[name])[-1])
        s[rng.integers(len(s))] = c
        moves = {name: np.multiply, **others}
        moved = {key: move(arguments[key], s) for key, move in moves.items()}
        return arguments | moved, lambda answer: undo(answer, s)

    return Law(f"a column of {name}", change)


@dataclasses.dataclass(frozen=True)
class Subject:
    """A public function, and what the tests need to know about it.

    `units` lists its laws, or says in a sentence why it has none. `draw(rng)` returns
    random arguments by name; without it the laws use the calls in the docstring.
    `view(answer)` turns an answer into the numbers to compare, if it is a function or
    has an arbitrary part. `certify(arguments, answer)` asserts what the answer claims
    of itself, with arithmetic of its own, and runs on every answer that a test gets.
    `tol` is the error allowed, as a share of the largest entry of each array.
    """

    function: Callable
    units: Sequence[Law] | str = ()
    draw: Callable | None = None
    view: Callable = lambda answer: answer
    certify: Callable = lambda arguments, answer: None
    tol: float = 1e-8

    def drawn(self):
        if self.draw is None:
            return documented_calls(self.function)
        return [self.draw(np.random.default_rng(seed)) for seed in SEEDS]

    def calls(self):
        return self.drawn() + (documented_calls(self.function) if self.draw else [])

    def answer(self, arguments, **forms):
        """Call the function, with some of the arguments given in other `forms`."""
        answer = self.function(**copy.deepcopy(arguments) | forms)
        self.certify(arguments, answer)
        return self.view(answer)


def subjects():
    """One or more for every public function, with no laws if no file gives it any."""
    files = sorted((Path(__file__).parents[1] / "package/laws").glob("*.py"))
    listed = [s for file in files for s in runpy.run_path(str(file))["SUBJECTS"]]
    missing = set(public_functions().values()) - {s.function for s in listed}
    return listed + [Subject(function) for function in sorted(missing, key=full_name)]


def assert_same(actual, expected, tol):
    """Compare two answers part by part, each array relative to its own size."""
    if dataclasses.is_dataclass(expected):
        actual, expected = vars(actual), vars(expected)
    if isinstance(expected, dict):
        actual, expected = list(actual.items()), list(expected.items())
    assert not callable(expected), "give this subject a `view`"
    if isinstance(expected, (tuple, list)):
        for part, wanted in zip(actual, expected, strict=True):
            assert_same(part, wanted, tol)
    elif np.asarray(expected).dtype.kind in "biuf":
        assert np.shape(actual) == np.shape(expected)
        expected = np.asarray(expected, dtype=float)
        size = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        np.testing.assert_allclose(actual, expected, rtol=0, atol=tol * size)
    else:
        assert actual == expected
