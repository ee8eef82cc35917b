"""Correct digits in the worst coefficient of each NIST set, beside other libraries."""

import json
import math
import os
from fractions import Fraction
from pathlib import Path

import numpy as np
import scipy.linalg
import sklearn
from sklearn.linear_model import LinearRegression

import gdref


def exact(xs, ys, intercept):
    line = gdref.least_squares(xs, ys, intercept=intercept)
    return line.w + [line.b] * intercept


def through(lstsq):
    return lambda xs, ys, intercept: lstsq(np.array([row + [1] * intercept for row in xs]), ys)[0]


def scikit_learn(xs, ys, intercept):
    model = LinearRegression(fit_intercept=intercept).fit(xs, ys)
    return [*model.coef_] + [model.intercept_] * intercept


def digits(solve, number, entry):
    xs = [list(map(number, row)) for row in entry["x"]]
    if entry["degree"]:
        xs = [[x**k for k in range(1, entry["degree"] + 1)] for (x,) in xs]
    found = solve(xs, list(map(number, entry["y"])), entry["intercept"])
    certified = entry["certified"]["w"] + [entry["certified"]["b"]] * entry["intercept"]
    error = max(abs(Fraction(a) / Fraction(b) - 1) for a, b in zip(found, certified))
    return f"{0 - math.log10(min(max(error, 1e-15), 1)):.1f}"


if not os.environ.get("GDREF_DATA"):
    print("\nSet GDREF_DATA for the NIST table.")
    raise SystemExit
sets = json.loads(Path(os.environ["GDREF_DATA"], "nist", "strd.json").read_text())
solvers = {
    "gdref, `Fraction` inputs": (exact, Fraction),
    "gdref, floats": (exact, float),
    f"SciPy {scipy.__version__} (gelsy)": (
        through(lambda x, y: scipy.linalg.lstsq(x, y, lapack_driver="gelsy")),
        float,
    ),
    f"NumPy {np.__version__}": (through(np.linalg.lstsq), float),
    f"scikit-learn {sklearn.__version__}": (scikit_learn, float),
}
print("\n| set | " + " | ".join(solvers) + " |\n" + "|---" * (len(solvers) + 1) + "|")
for name, entry in sets.items():
    print(f"| {name} | " + " | ".join(digits(*solver, entry) for solver in solvers.values()) + " |")
