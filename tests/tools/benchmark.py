"""Measure and print the tables of docs/performance.md. Run by `tox -e benchmark`.

Given that page's path, it also puts each table in the place of the one under the same heading.
"""

import math
import os
import platform
import random
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from decimal import Decimal
from fractions import Fraction
from functools import partial
from importlib.metadata import version
from operator import mul
from pathlib import Path

import numpy as np

import gdref
from tests.tools.digits import accuracy
from tests.tools.growth import growth

SMALL_ALPHA = 1e-4  # at which no run here reaches a fixed point
LEAST_TURNS, LEAST_SECONDS, ENOUGH_SECONDS = 3, 0.2, 3  # for each side of a race
NOT_RUN = "–"
# The child reports its own peak, in KB. Unlike getrusage, it leaves out the parent's.
COMMAND = """
import re, sys
from gdref.cli.main import main
assert main(sys.argv[1:]) == 0
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1], file=sys.stderr)
"""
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


def numpy_loop(xs, ys, steps, alpha):
    x = np.asfortranarray(np.column_stack([np.array(xs), np.ones(len(xs))]))
    y, theta, rate, transposed = np.array(ys), np.zeros(x.shape[1]), alpha / len(ys), x.T
    for _ in range(steps):
        theta -= rate * (transposed @ (x @ theta - y))
    return theta


def numpy_on_moments(xs, ys, steps, alpha):
    x = np.column_stack([np.array(xs), np.ones(len(xs))])
    xtx, xty = x.T @ x, x.T @ np.array(ys)
    theta, rate = np.zeros(x.shape[1]), alpha / len(ys)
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


def row_loop(xs, ys, steps, alpha):
    w, b = [0.0] * len(xs[0]), 0.0
    for _ in range(steps):
        dw, db = loop_gradient(xs, ys, w, b)
        w, b = [w_j - alpha * d for w_j, d in zip(w, dw)], b - alpha * db
    return w, b


def one_feature_loop(xs, ys, steps, alpha):
    pairs, w, b = [(x, y) for (x,), y in zip(xs, ys)], 0.0, 0.0
    for _ in range(steps):
        dw = db = 0.0
        for x, y in pairs:
            error = w * x + b - y
            dw += error * x
            db += error
        w, b = w - alpha * dw / len(ys), b - alpha * db / len(ys)
    return w, b


def fraction_sums(xs, ys):
    columns = [list(map(Fraction, column)) for column in [*zip(*xs), [1] * len(ys), ys]]
    return [[sum(map(mul, a, b)) for b in columns[: i + 1]] for i, a in enumerate(columns)]


def descend(xs, ys, steps, alpha):
    return gdref.descend(xs, ys, alpha=alpha, steps=steps)


def processor_time():
    """This process's, and that of its children that have ended."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def needs_another(turns):
    is_few = len(turns) < LEAST_TURNS or sum(turns) < LEAST_SECONDS
    return is_few and sum(turns) < ENOUGH_SECONDS


def race(ours, peers, *arguments):
    """A cell for each side, with the least time of turns taken in rotation. A peer may be None."""
    times = {side: [] for side in [ours, *peers] if side}
    while waiting := [side for side, turns in times.items() if needs_another(turns)]:
        for side in waiting:
            start = processor_time()
            side(*arguments)
            times[side].append(processor_time() - start)
    our_time = min(times[ours])

    def cell(peer):
        least = min(times[peer])
        return f"{rounded(least * 1e3, 3)} ({rounded(least / our_time, 2)}×)"

    return [rounded(our_time * 1e3, 3), *(cell(peer) if peer else NOT_RUN for peer in peers)]


def rounded(value, digits):
    decimals = max(0, digits - 1 - math.floor(math.log10(value)))
    return f"{value:,.{decimals}f}"


def only(wanted, peers):
    return [peer if peer in wanted else None for peer in peers.values()]


def machine():
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    libraries = ["NumPy", "SciPy", "pandas", "scikit-learn"]
    yield ["processor", "cores", "system", platform.python_implementation(), *libraries]
    hardware = [processor[1] if processor else platform.machine(), str(os.cpu_count())]
    yield [*hardware, platform.system(), platform.python_version(), *map(version, libraries)]


def descents():
    peers = {
        "NumPy loop": numpy_loop,
        "NumPy on moments": numpy_on_moments,
        "Python row loop": row_loop,
        "Python loop for one feature": one_feature_loop,
    }
    yield ["`descend`: rows × features, steps", "gdref", *peers]
    for m, n, steps, alpha, loops in [
        (100_000, 1, 10_000, SMALL_ALPHA, []),
        (100_000, 10, 10_000, SMALL_ALPHA, []),
        (10_000, 5, 10_000, SMALL_ALPHA, []),
        (1_000, 1, 10_000, SMALL_ALPHA, [row_loop, one_feature_loop]),
        (47, 2, 1_500, SMALL_ALPHA, [row_loop]),
        (47, 2, 100_000, 0.05, []),
        (1_000, 100, 100, SMALL_ALPHA, [row_loop]),
        (30, 600, 100, SMALL_ALPHA, [row_loop]),
    ]:
        job = f"{m:,} × {n}, {steps:,}" + ("" if alpha == SMALL_ALPHA else ", which settles")
        rivals = only([numpy_loop, numpy_on_moments, *loops], peers)
        yield [job, *race(descend, rivals, *table(m, n), steps, alpha)]


def closed_forms():
    peers = {
        "`numpy.linalg.lstsq`": numpy_lstsq,
        "`statistics.linear_regression`": statistics.linear_regression,
        "the sums alone, in `Fraction`": fraction_sums,
        "`Moments` alone": gdref.Moments,
    }
    yield ["`least_squares`: rows × features", "gdref", *peers]
    for m, n, others in [
        (100_000, 1, [statistics.linear_regression]),
        (100_000, 10, []),
        (442, 10, [fraction_sums]),
        (1_000, 100, []),
    ]:
        xs, ys = table(m, n)
        xs = [x for (x,) in xs] if n == 1 else xs
        rivals = only([numpy_lstsq, gdref.Moments, *others], peers)
        yield [f"{m:,} × {n}", *race(gdref.least_squares, rivals, xs, ys)]


def fits():
    yield ["from moments", "`fit`", "`least_squares`"]
    for n, gap in (2, 1), (2, 1e-12), (10, 1e-6), (50, 1), (50, 1e-6), (50, 1e-12):
        xs, ys = table(200, n)
        moments = gdref.Moments([[*row[:-1], row[0] + gap * row[-1]] for row in xs], ys)
        job = f"{n} features, κ ≈ {4 / gap**2:.0e}".replace("e+00", "")
        yield [job, *race(gdref.fit, [gdref.least_squares], moments)]


def single_calls():
    xs, ys = table(20_000, 10)
    line = [0.1 * j + 0.3 for j in range(10)], 0.7
    yield ["20,000 × 10", "gdref", "float loop with `map`", "float loop with a generator"]
    yield ["`predict`", *race(gdref.predict, [loop_predict, plain_predict], xs, *line)]
    yield ["`cost`", *race(gdref.cost, [loop_cost, plain_cost], xs, ys, *line)]
    yield ["`gradient`", *race(gdref.gradient, [loop_gradient, None], xs, ys, *line)]


def kinds_of_number():
    xs, ys = table(20_000, 10)

    def summing(kind):
        data = [[kind(f"{x:.4f}") for x in row] for row in xs], [kind(f"{y:.4f}") for y in ys]
        return lambda: gdref.Moments(*data)

    yield ["20,000 × 10", "`float`", "`Decimal`", "`Fraction`"]
    yield ["`Moments`", *race(summing(float), [summing(Decimal), summing(Fraction)])]


def removals():
    def calling(*methods):
        def side(full, xs, ys):
            moments = full + gdref.Moments()
            for x, y in zip(xs, ys):
                for method in methods:
                    method(moments, x, y)
            return moments.rows  # which sums up any rows that are waiting

        return side

    add, remove = gdref.Moments.add, gdref.Moments.remove
    yield ["1,000 rows: features", "`add`", "`remove`", "the two in turn"]
    for n in 1, 10, 50:
        data, peers = table(1_000, n), [calling(remove), calling(add, remove)]
        yield [str(n), *race(calling(add), peers, gdref.Moments(*data), *data)]


def window_errors():
    """The slope of the last 60 readings, from sums that have had every row added and removed."""
    width = 60
    yield ["readings that have passed", "gdref", "five running sums in floats"]
    for count, outlier in (1_000, None), (1_000_000, None), (1_000, 1e18):
        rng = random.Random(0)
        rows = [(i / 10, 20 + i / 1000 + rng.gauss(0, 0.1)) for i in range(count)]
        if outlier:
            rows[100] = rows[100][0], outlier
        moments, sums = gdref.Moments(), [0.0] * 5
        for i, row in enumerate(rows):
            moments.add(*row)
            sums = running_sums(sums, *row, sign=1)
            if i >= width:
                moments.remove(*rows[i - width])
                sums = running_sums(sums, *rows[i - width], sign=-1)
        exact = [0] * 5
        for row in rows[-width:]:
            exact = running_sums(exact, *map(Fraction, row), sign=1)
        wanted = float(slope_of(*exact))
        slopes = gdref.least_squares(moments).w[0], slope_of(*sums)
        job = f"{count:,}" + (", one of them 10¹⁸" if outlier else "")
        yield [job, *(f"{abs(slope / wanted - 1):.1g}" for slope in slopes)]


def running_sums(sums, x, y, sign):
    return [total + sign * term for total, term in zip(sums, [1, x, y, x * x, x * y])]


def slope_of(m, x, y, xx, xy):
    return (m * xy - x * y) / (m * xx - x * x)


def commands():
    def python(script, *words, out=os.devnull):
        with open(out, "w") as file:
            command = [sys.executable, "-c", script, *words]
            return subprocess.run(command, stdout=file, stderr=subprocess.PIPE, check=True).stderr

    def row(job, words, peer=None, out=os.devnull):
        peaks = []
        ours, theirs = race(lambda: peaks.append(int(python(COMMAND, *words, out=out))), [peer])
        return [job, ours, theirs, f"{max(peaks) / 1024:.0f}"]

    yield ["command, rows × features", "gdref", "pandas with scikit-learn", "gdref's peak MB"]
    with tempfile.TemporaryDirectory() as folder:
        path, model = Path(folder, "table.csv"), Path(folder, "model.json")
        for m, n in (1_000, 3), (100_000, 3), (1_000_000, 3), (2_000, 200):
            values = np.random.default_rng(m).normal(3, 2, (m, n + 1))
            names = ",".join(f"x{j}" for j in range(n + 1))
            np.savetxt(path, values, "%.4f", ",", header=names, comments="")
            pandas = partial(python, PANDAS, path)
            yield row(f"`fit` {m:,} × {n}", ["fit", path, "--json"], pandas, out=model)
            yield row(f"`predict` {m:,} × {n}", ["predict", model, path])
            if m == 100_000:
                scaling = "--alpha 0.1 --steps 99 --scale z-score".split()
                yield row(f"`fit --scale` {m:,} × {n}", ["fit", path, *scaling], pandas)


TABLES = {
    "Method": machine,
    "Descent": descents,
    "The closed form": closed_forms,
    "Descent with `fit`": fits,
    "Single calls": single_calls,
    "Kinds of number": kinds_of_number,
    "Removing rows": removals,
    "A sliding window": window_errors,
    "The commands": commands,
    "Growth": growth,
    "Accuracy": accuracy,
}


def as_markdown(rows):
    header, *body = (f"| {' | '.join(row)} |\n" for row in rows)
    return "".join([header, "|---" * len(rows[0]) + "|\n", *body])


def with_table(page, heading, markdown):
    found = re.search(rf"^## {heading}\n(?:(?![|#]).*\n)*((?:\|.*\n)+)", page, re.M)
    return page[: found.start(1)] + markdown + page[found.end(1) :]


if __name__ == "__main__":
    for heading, measure in TABLES.items():
        if rows := list(measure()):
            print(f"## {heading}\n\n{as_markdown(rows)}", flush=True)
            for path in map(Path, sys.argv[1:]):
                page = with_table(path.read_text(encoding="utf-8"), heading, as_markdown(rows))
                path.write_text(page, encoding="utf-8")
