"""Time gdref beside its peers, from plain lists. Run by `tox -e benchmark`."""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from decimal import Decimal
from fractions import Fraction
from operator import mul
from pathlib import Path

import numpy as np

import gdref

ALPHA = 1e-4  # so small that no run here reaches a fixed point
PANDAS = """
import sys
import pandas
from sklearn.linear_model import LinearRegression
table = pandas.read_csv(sys.argv[1])
print(LinearRegression().fit(table.iloc[:, :-1], table.iloc[:, -1]).coef_)
"""


def table(m, n):
    rng = random.Random(m + n)
    xs = [[rng.gauss(3, 2) for _ in range(n)] for _ in range(m)]
    return xs, [sum(row) + rng.gauss(5, 1) for row in xs]


def numpy_loop(xs, ys, steps):
    x = np.asfortranarray(np.column_stack([np.array(xs), np.ones(len(xs))]))
    y, theta, rate, transposed = np.array(ys), np.zeros(x.shape[1]), ALPHA / len(ys), x.T
    for _ in range(steps):
        theta -= rate * (transposed @ (x @ theta - y))
    return theta


def numpy_on_moments(xs, ys, steps):
    x = np.column_stack([np.array(xs), np.ones(len(xs))])
    xtx, xty = x.T @ x, x.T @ np.array(ys)
    theta, rate = np.zeros(x.shape[1]), ALPHA / len(ys)
    for _ in range(steps):
        theta -= rate * (xtx @ theta - xty)
    return theta


def numpy_lstsq(xs, ys):
    return np.linalg.lstsq(np.column_stack([np.array(xs), np.ones(len(xs))]), np.array(ys))


def loop_gradient(xs, ys, w, b):
    dw, db = [0.0] * len(w), 0.0
    for row, y in zip(xs, ys):
        error = sum(map(mul, w, row)) + b - y
        db += error
        for j, x in enumerate(row):
            dw[j] += error * x
    return [d / len(ys) for d in dw], db / len(ys)


def loop_predict(xs, w, b):
    return [sum(map(mul, w, row)) + b for row in xs]


def plain_predict(xs, w, b):
    return [sum(w_j * x for w_j, x in zip(w, row)) + b for row in xs]


def plain_cost(xs, ys, w, b):
    return sum((p - y) ** 2 for p, y in zip(plain_predict(xs, w, b), ys)) / (2 * len(ys))


def loop_cost(xs, ys, w, b):
    total = 0.0
    for row, y in zip(xs, ys):
        error = sum(map(mul, w, row)) + b - y
        total += error * error
    return total / (2 * len(ys))


def row_loop(xs, ys, steps):
    w, b = [0.0] * len(xs[0]), 0.0
    for _ in range(steps):
        dw, db = loop_gradient(xs, ys, w, b)
        w, b = [w_j - ALPHA * d for w_j, d in zip(w, dw)], b - ALPHA * db
    return w, b


def one_feature_loop(xs, ys, steps):
    pairs, w, b = [(x, y) for (x,), y in zip(xs, ys)], 0.0, 0.0
    for _ in range(steps):
        dw = db = 0.0
        for x, y in pairs:
            error = w * x + b - y
            dw += error * x
            db += error
        w, b = w - ALPHA * dw / len(ys), b - ALPHA * db / len(ys)
    return w, b


def fraction_sums(xs, ys):
    columns = [list(map(Fraction, column)) for column in [*zip(*xs), [1] * len(ys), ys]]
    return [[sum(map(mul, a, b)) for b in columns[: i + 1]] for i, a in enumerate(columns)]


def descend(xs, ys, steps):
    return gdref.descend(xs, ys, alpha=ALPHA, steps=steps)


def processor_time():
    """This process's, and that of its children that have ended."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def race(work, against, ours, theirs, *arguments):
    """Print the least processor time of each, from turns taken alternately for a second or more."""
    best, turns, deadline = {ours: 1e9, theirs: 1e9}, 0, processor_time() + 1
    while turns < 3 or processor_time() < deadline:
        for function in best:
            start = processor_time()
            function(*arguments)
            best[function] = min(best[function], processor_time() - start)
        turns += 1
    ratio = best[theirs] / best[ours]
    verdict = f"{ratio:.3g}× faster" if ratio >= 1 else f"{1 / ratio:.3g}× its time"
    times = f"{best[ours] * 1e3:,.1f} | {best[theirs] * 1e3:,.1f}"
    print(f"| {work} | {against} | {times} | {verdict} |", flush=True)


def race_descents():
    for m, n, steps, theirs, against in [
        (100_000, 1, 10_000, numpy_loop, "NumPy loop"),
        (100_000, 10, 10_000, numpy_loop, "NumPy loop"),
        (10_000, 5, 10_000, numpy_loop, "NumPy loop"),
        (47, 2, 1_500, numpy_loop, "NumPy loop"),
        (1_000, 100, 100, numpy_loop, "NumPy loop"),
        (100_000, 10, 10_000, numpy_on_moments, "NumPy on moments"),
        (1_000, 1, 10_000, row_loop, "Python row loop"),
        (1_000, 1, 10_000, one_feature_loop, "Python loop for one feature only"),
        (30, 600, 100, row_loop, "Python row loop"),
    ]:
        race(f"`descend` {m:,} × {n}, {steps:,}", against, descend, theirs, *table(m, n), steps)

    def settling(steps):
        return lambda xs, ys: gdref.descend(xs, ys, alpha=0.05, steps=steps)

    work = "`descend` 47 × 2, 300,000, which settles"
    race(work, "its first 3,000 steps", settling(300_000), settling(3_000), *table(47, 2))


def race_closed_forms():
    rows, targets = table(100_000, 1)
    flat = [x for (x,) in rows]
    for against, theirs, xs, ys in [
        ("`statistics.linear_regression`", statistics.linear_regression, flat, targets),
        ("the sums in `Fraction`", fraction_sums, *table(442, 10)),
        ("`Moments` alone", gdref.Moments, *table(1_000, 100)),
        ("`numpy.linalg.lstsq`", numpy_lstsq, *table(100_000, 10)),
    ]:
        shape = f"{len(xs):,} × {np.size(xs[0])}"
        race(f"`least_squares` {shape}", against, gdref.least_squares, theirs, xs, ys)


def race_fits():
    for n, gap in (2, 1), (2, 1e-12), (10, 1e-6), (50, 1), (50, 1e-6), (50, 1e-12):
        xs, ys = table(200, n)
        moments = gdref.Moments([[*row[:-1], row[0] + gap * row[-1]] for row in xs], ys)
        work = f"`fit` from moments, {n} features, κ ≈ {4 / gap**2:.0e}".replace("e+00", "")
        race(work, "`least_squares`", gdref.fit, gdref.least_squares, moments)


def race_kinds_of_number():
    xs, ys = table(10_000, 5)

    def summing(kind):
        data = [[kind(f"{x:.4f}") for x in row] for row in xs], [kind(f"{y:.4f}") for y in ys]
        return lambda: gdref.Moments(*data)

    for kind in Decimal, Fraction:
        race(
            f"`Moments` 10,000 × 5 of `{kind.__name__}`", "of floats", summing(kind), summing(float)
        )


def race_single_calls():
    xs, ys = table(20_000, 10)
    line = [0.1 * j + 0.3 for j in range(10)], 0.7
    for ours, theirs, against, data in [
        (gdref.cost, plain_cost, "float loop with a generator", (xs, ys)),
        (gdref.predict, plain_predict, "float loop with a generator", (xs,)),
        (gdref.gradient, loop_gradient, "float loop with `map`", (xs, ys)),
        (gdref.cost, loop_cost, "float loop with `map`", (xs, ys)),
        (gdref.predict, loop_predict, "float loop with `map`", (xs,)),
    ]:
        race(f"`{ours.__name__}` 20,000 × 10", against, ours, theirs, *data, *line)


def race_commands():
    def running(*words):
        return lambda path: subprocess.check_output([sys.executable, *words, path])

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for m in 1_000, 100_000, 1_000_000:
            xs, ys = table(m, 3)
            np.savetxt(path, np.column_stack([xs, ys]), "%.4f", ",", header="a,b,c,y", comments="")
            ours, theirs = running("-m", "gdref", "fit"), running("-c", PANDAS)
            race(f"`gdref fit` {m:,} × 3", "pandas with scikit-learn", ours, theirs, path)


if __name__ == "__main__":
    print(f"Python {sys.version.split()[0]}, NumPy {np.__version__}\n")
    print("| work (rows × features, steps) | against | gdref, ms | other, ms | result |")
    print("|---|---|---|---|---|")
    race_descents()
    race_closed_forms()
    race_fits()
    race_kinds_of_number()
    race_single_calls()
    race_commands()
