"""Plausible wrong answers to the exercise on the opening page."""

import numpy as np


def one_tail(u, delta):
    return np.ceil(np.log(1 / delta) / (2 * u**2))


def rounded(u, delta):
    return round(np.log(2 / delta) / (2 * u**2))


def not_squared(u, delta):
    return np.ceil(np.log(2 / delta) / (2 * u))


WRONG = {"ex-enough-tosses": [one_tail, rounded, not_squared]}
