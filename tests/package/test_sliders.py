import re

import matplotlib.pyplot as plt
import numpy as np
import pytest

from mathofml.sliders import slider


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def line(slope):
    ax = plt.figure(layout="constrained").subplots()
    ax.plot([0, 1], [0, slope])
    return {"top": slope}


def test_only_the_start_is_drawn_until_the_frames_are_wanted():
    drawn = []
    made = slider("a", np.arange(3), 1)(lambda a: drawn.append(a) or line(a))
    assert drawn == [1] and len(plt.get_fignums()) == 1
    assert made.readings["top"].tolist() == [0, 1, 2]
    assert len(plt.get_fignums()) == 1
    assert made(7) == {"top": 7}


def test_the_axes_stay_in_place_when_their_labels_grow():
    frames = slider("a", [1, 100_000], 1)(line).frames
    boxes = {re.search(r"<clipPath.*?(<rect.*?>)", f.svg, re.S)[1] for f in frames}
    assert len(boxes) == 1 and frames[0].svg != frames[1].svg


@pytest.mark.parametrize(
    ("values", "start", "draw", "cause"),
    [
        ([1], 1, line, "from 2 to 40"),
        (range(41), 1, line, "from 2 to 40"),
        ([2, 1], 1, line, "must increase"),
        ([1, 2], 3, line, "start must be one"),
        ([1, 2], 1, lambda a: None, "must return its readings"),
        ([1, 2], 1, lambda a: {"a": a}, "must draw one figure"),
        ([1, 2], 1, lambda a: line(a) | {"b": np.nan}, "b must be finite"),
        ([1, 2], 1, lambda a, r=np.random.default_rng(0): line(r.random()), "same"),  # noqa: B008
    ],
)
def test_a_misuse_is_named(values, start, draw, cause):
    with pytest.raises(ValueError, match=cause):
        slider("a", values, start)(draw).readings  # noqa: B018
