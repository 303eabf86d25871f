"""PEPit as a judge: the exact worst case of a method over a class of functions."""

import numpy as np
from PEPit import PEP

ACCURACY = 1e-5  # relative, of the semidefinite solver


def worst_case(kind, measure, start=None, **constants):
    """The largest value of `measure(f, x1, minimiser)` over f of that kind.

    `measure` writes the method out on PEPit's symbols and returns its error, or a list
    of errors of which the least counts. `start(f, x1, minimiser)` is held at 1 or less,
    and is by default the squared distance from x1 to the minimiser.

    The result is an interval, as `attack` takes it, that allows for the solver's error.
    """
    problem = PEP()
    f = problem.declare_function(kind, **constants)
    minimiser, x1 = f.stationary_point(), problem.set_initial_point()
    size = start(f, x1, minimiser) if start else (x1 - minimiser) ** 2
    problem.set_initial_condition(size <= 1)
    errors = measure(f, x1, minimiser)
    for error in errors if isinstance(errors, list) else [errors]:
        problem.set_performance_metric(error)
    value = problem.solve(verbose=0, solver="CLARABEL")
    return value * (1 - ACCURACY), value * (1 + ACCURACY)


def intervals(cases):
    """Gather the results of `worst_case` into one pair (lows, highs)."""
    return tuple(np.transpose(list(cases)))


def within(b):
    """A `start` for `worst_case` that holds x1 within b of the minimiser."""
    return lambda f, x1, minimiser: (x1 - minimiser) ** 2 / b**2


def matches(truth, value):
    """Whether the intervals of `truth` are centred on `value`, so that it is tight."""
    return np.allclose(np.mean(truth, axis=0), value, rtol=1e-4, atol=0)
