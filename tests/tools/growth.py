"""Time each kind of call at a usual size and at ten times it, for benchmark.py."""

import random
import time

import gdref

RNG = random.Random(0)
SHAPES = {
    "10,000 × 5": (10_000, 5),
    "100,000 × 5": (100_000, 5),
    "2,000 × 20": (2_000, 20),
    "2,000 × 200": (2_000, 200),
    "30 × 60": (30, 60),
    "30 × 600": (30, 600),
}


def table(m, n):
    rows = [[RNG.gauss(3, 2) for _ in range(n + 1)] for _ in range(m)]
    return [row[:-1] for row in rows], [row[-1] for row in rows], [RNG.random() for _ in range(n)]


def stream(xs, ys, _):
    moments = gdref.Moments()
    for x, y in zip(xs, ys):
        moments.add(x, y)
    return moments.rows


CALLS = {
    "gradient": lambda xs, ys, w: gdref.gradient(xs, ys, w, 1),
    "z_score, transform": lambda xs, ys, w: gdref.z_score(xs).transform(xs),
    "Moments": lambda xs, ys, w: gdref.Moments(xs, ys),
    "Moments.add": stream,
    "descend, 100 steps": lambda xs, ys, w: gdref.descend(xs, ys, alpha=1e-4, steps=100),
    "least_squares": lambda xs, ys, w: gdref.least_squares(xs, ys),
    "fit": lambda xs, ys, w: gdref.fit(xs, ys),
    "max_learning_rate": lambda xs, ys, w: gdref.max_learning_rate(xs),
}


def milliseconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return f"{(time.process_time() - start) * 1e3:,.0f}"


def growth():
    tables = [table(*shape) for shape in SHAPES.values()]
    yield ["rows × features", *SHAPES]
    for name, call in CALLS.items():
        yield [name, *(milliseconds(call, *data) for data in tables)]
