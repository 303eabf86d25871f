"""The Rademacher complexity of a set T in ℝⁿ, exactly and by simulation.

Rad(T) = E sup_{v ∈ T} ⟨ε, v⟩ / n, with no absolute value (``def-rademacher``). The set
may be infinite, so it is described by a function ``supremum(signs)``, which takes a
k × n array of signs and returns the k suprema of ⟨ε, v⟩ over T, one for each row ε.
`supremum_over` makes that function for a finite set.
"""

from collections.abc import Callable
from typing import Annotated

import numpy as np

from mathofml.inputs import (
    Array,
    Axes,
    Count,
    Generator,
    Given,
    as_points,
    checked,
    require,
    require_room,
)

__all__ = [
    "FiniteSet",
    "Supremum",
    "complexity_draws",
    "exact_complexity",
    "supremum_over",
]

FiniteSet = Annotated[Given, Axes("mn")]  # m vectors of length n, as rows
Supremum = Callable[[Array], Array]  # k rows of signs ↦ k suprema

MAX_EXACT_N = 20
BATCH = 256  # sign vectors held in memory at once


@checked
def supremum_over(T: FiniteSet) -> Supremum:
    """Return the function ε ↦ max_v ⟨ε, v⟩, where v runs over the rows of `T`.

    Parameters
    ----------
    T
        The vectors of the set, as the rows of an m × n array.

    Examples
    --------
    >>> supremum_over([[1, 0], [0, 2]])(np.array([[1, 1], [1, -1]]))
    array([2., 1.])
    """
    n = T.shape[1]

    def supremum(signs: Array) -> Array:
        require(n in np.shape(signs), f"n must be {n}, the length of a row of T")
        return np.max(as_points("signs", signs, n) @ T.T, axis=-1)

    return supremum


@checked
def exact_complexity(supremum: Supremum, n: Count) -> float:
    """Return Rad(T) by averaging over all 2ⁿ vectors of signs (``def-rademacher``).

    The work doubles with each coordinate, so n above 20 raises ``ValueError`` at once.

    Parameters
    ----------
    supremum
        The function that describes T, such as ``supremum_over(T)``.
    n
        The length of the vectors of T.

    Examples
    --------
    >>> exact_complexity(supremum_over([[1, 0], [0, 1]]), n=2)
    0.25
    """
    require(n <= MAX_EXACT_N, f"n must be at most {MAX_EXACT_N}: use complexity_draws")
    total = 0.0
    for start in range(0, 2**n, BATCH):
        numbers = np.arange(start, min(start + BATCH, 2**n))
        digits = (numbers[:, None] >> np.arange(n)) & 1  # each number in binary
        total += np.sum(_evaluate(supremum, 2.0 * digits - 1) / 2**n)
    return total / n


@checked
def complexity_draws(
    supremum: Supremum, n: Count, rng: Generator, repetitions: Count = 1000
) -> Array:
    """Return independent draws of sup_v ⟨ε, v⟩ / n, each of which has mean Rad(T).

    `mathofml.simulation.mean_and_error` turns them into an estimate of the complexity
    (``def-rademacher``) and its standard error.

    Parameters
    ----------
    supremum
        The function that describes T, such as ``supremum_over(T)``.
    n
        The length of the vectors of T.
    rng
        The source of the random draws.
    repetitions
        The number of draws.

    Examples
    --------
    >>> def cube(signs):
    ...     return np.abs(signs).sum(axis=1)
    >>> complexity_draws(cube, 500, np.random.default_rng(0), repetitions=3)
    array([1., 1., 1.])
    """
    require_room("n", min(BATCH, repetitions) * n)
    require_room("repetitions", repetitions)
    draws = []
    for start in range(0, repetitions, BATCH):
        shape = min(BATCH, repetitions - start), n
        signs = rng.choice(np.array([-1.0, 1.0]), size=shape)
        draws.append(_evaluate(supremum, signs) / n)
    return np.concatenate(draws)


def _evaluate(supremum: Supremum, signs: Array) -> Array:
    require(callable(supremum), "supremum must be a function, such as supremum_over(T)")
    values = np.asarray(supremum(signs))
    require(
        values.shape == (len(signs),)
        and values.dtype.kind in "biuf"
        and np.isfinite(values).all(),
        "supremum must return one finite number for each row of signs",
    )
    return values.astype(float)
