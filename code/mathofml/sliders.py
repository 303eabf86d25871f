"""Figures with one number that the reader can move.

The site shows such a figure with a slider. In a notebook, call it with another value.
"""

import io
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

from mathofml.inputs import Array, require

__all__ = ["Drawing", "Slider", "slider"]

Drawing = Callable[[Any], Mapping[str, float]]  # draws at a value, and gives readings
MOST = 40  # values of one slider, since each is a picture that the site must hold


class Frame(NamedTuple):
    """The figure at one value, and the numbers that are shown beside it."""

    value: float
    readings: dict[str, float]
    svg: str


class Slider:
    """A figure as a function of one number. Call it to draw the figure at any value.

    Attributes
    ----------
    label
        The name of the number.
    values
        The positions of the slider.
    start
        The value at which the figure is printed.
    """

    def __init__(
        self, draw: Drawing, label: str, values: list[Any], start: Any
    ) -> None:
        self.label, self.values, self.start = label, values, start
        self._draw = draw

    def __call__(self, value: Any) -> dict[str, float]:
        """Draw the figure, and return its readings."""
        readings = self._draw(value)
        require(
            isinstance(readings, Mapping) and len(readings) > 0,
            "the function under @slider must return its readings, by name",
        )
        for name, number in readings.items():
            require(np.isfinite(number), f"the reading {name} must be finite")
        return {name: float(number) for name, number in readings.items()}

    @property
    def readings(self) -> dict[str, Array]:
        """Each reading, with an entry for each of the values."""
        names = self.frames[0].readings
        return {k: np.array([f.readings[k] for f in self.frames]) for k in names}

    @cached_property
    def frames(self) -> list[Frame]:
        """The figure at each of the values, all with the layout that the start has."""
        model, first = self._figure(self.start)
        model.draw_without_rendering()
        frames = [self._frame(value, model) for value in self.values]
        again = frames[self.values.index(self.start)].readings
        require(
            again == first,
            "the function under @slider must give the same readings each time: "
            "make its random draws outside it",
        )
        return frames

    def _figure(self, value: Any) -> tuple[Figure, dict[str, float]]:
        before = set(plt.get_fignums())
        readings = self(value)
        opened = [plt.figure(n) for n in plt.get_fignums() if n not in before]
        for figure in opened:
            plt.close(figure)
        require(len(opened) == 1, "the function under @slider must draw one figure")
        return opened[0], readings

    def _frame(self, value: Any, model: Figure) -> Frame:
        figure, readings = self._figure(value)
        # Axes that stay in place let the eye follow the curves.
        with plt.rc_context({"figure.constrained_layout.use": False}):
            figure.set_layout_engine(None)
        for ax, fixed in zip(figure.axes, model.axes, strict=True):
            ax.set_position(fixed.get_position(original=True))
        for text, placed in zip(figure.texts, model.texts):
            text.set_position(placed.get_position())
        file = io.StringIO()
        figure.savefig(file, format="svg", dpi=200, metadata={"Date": None})
        return Frame(float(value), readings, file.getvalue())


def slider(
    label: str, values: Iterable[Any], start: Any
) -> Callable[[Drawing], Slider]:
    """Make a function of one number into a figure with a slider, and draw it once.

    The function draws one new figure, and returns the numbers to show beside it, by
    name. It should fix the limits of its axes, and must draw no random numbers.

    Parameters
    ----------
    label
        The name of the number, in plain text.
    values
        From 2 to 40 positions for the slider, in increasing order.
    start
        The one of them at which the figure is drawn first, and printed.

    Examples
    --------
    >>> @slider("number of tosses n", [10, 100, 1000], start=100)
    ... def tail(n):
    ...     u = np.linspace(0, 0.5)
    ...     plt.figure().gca().plot(u, np.exp(-2 * n * u**2))
    ...     return {"bound at u = 0.1": np.exp(-2 * n * 0.1**2)}
    >>> tail.readings["bound at u = 0.1"].round(3)
    array([0.819, 0.135, 0.   ])
    >>> plt.close()
    """
    positions = np.asarray(list(values)).tolist()
    require(2 <= len(positions) <= MOST, f"values must hold from 2 to {MOST} numbers")
    require(all(a < b for a, b in pairwise(positions)), "values must increase")
    require(start in positions, f"start must be one of the values, got {start!r}")

    def make(draw: Drawing) -> Slider:
        made = Slider(draw, label, positions, start)
        made(start)
        return made

    return make
