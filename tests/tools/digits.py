"""Correct digits in the worst coefficient of each NIST set, beside other libraries."""

import math
import os
import sys
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
import scipy.linalg
from sklearn.linear_model import LinearRegression

import gdref
from tests.core import nist


def exact(xs, ys, intercept):
    line = gdref.least_squares(xs, ys, intercept=intercept)
    return [*line.w, line.b]


def descent(xs, ys, intercept):
    if not intercept:
        return None  # `fit` always has one
    line = gdref.fit(xs, ys)
    return [*line.w, line.b]


def through(lstsq):
    return lambda xs, ys, intercept: lstsq(np.array([[*x, 1] if intercept else x for x in xs]), ys)[
        0
    ]


def scikit_learn(xs, ys, intercept):
    model = LinearRegression(fit_intercept=intercept).fit(xs, ys)
    return [*model.coef_, model.intercept_]


def digits(solve, number, name):
    given = nist.read(Path(os.environ["GDREF_DATA"]), name, number)
    found = solve(given.xs, given.ys, given.intercept)
    if found is None:
        return "–"
    error = max(abs(Fraction(a) / b - 1) for a, b in zip(found, given.certified))
    return f"{0 - math.log10(min(max(error, 1e-15), 1)):.1f}"


SOLVERS = {
    "`least_squares`, `Fraction`s": (exact, Fraction),
    "`fit`, `Fraction`s": (descent, Fraction),
    "`least_squares`, floats": (exact, float),
    "`fit`, floats": (descent, float),
    "SciPy (gelsy)": (through(partial(scipy.linalg.lstsq, lapack_driver="gelsy")), float),
    "NumPy": (through(np.linalg.lstsq), float),
    "scikit-learn": (scikit_learn, float),
}


def accuracy():
    if not os.environ.get("GDREF_DATA"):
        print("Set GDREF_DATA for the table of accuracy.", file=sys.stderr)
        return
    yield ["set", *SOLVERS]
    for name in nist.NAMES:
        yield [name, *(digits(*solver, name) for solver in SOLVERS.values())]
