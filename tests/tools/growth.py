"""Time every public function and `gdref fit`, at a usual size and at ten times it."""

import random
import subprocess
import sys
import tempfile
import time
from decimal import Decimal
from pathlib import Path

import gdref

RNG = random.Random(0)
SHAPES = {
    "10,000 × 5": (10_000, 5, "floats"),
    "100,000 × 5": (100_000, 5, "floats"),
    "2,000 × 20": (2_000, 20, "floats"),
    "2,000 × 200": (2_000, 200, "floats"),
    "30 × 60": (30, 60, "floats"),
    "30 × 600": (30, 600, "floats"),
    "10,000 × 5, wide": (10_000, 5, "wide"),
    "100,000 × 5, wide": (100_000, 5, "wide"),
    "10,000 × 5, `Decimal`": (10_000, 5, "decimals"),
    "100,000 × 5, `Decimal`": (100_000, 5, "decimals"),
}


def table(m, n, kind):
    rows = [[RNG.gauss(3, 2) for _ in range(n + 1)] for _ in range(m)]
    if kind == "wide":
        rows = [[row[0] * 10.0 ** RNG.randint(-300, 300), *row[1:]] for row in rows]
    if kind == "decimals":
        rows = [[Decimal(f"{x:.4f}") for x in row] for row in rows]
    return [row[:-1] for row in rows], [row[-1] for row in rows], [RNG.random() for _ in range(n)]


def stream(xs, ys, _):
    moments = gdref.Moments()
    for x, y in zip(xs, ys):
        moments.add(x, y)


CALLS = {
    "predict": lambda xs, ys, w: gdref.predict(xs, w, 1),
    "cost": lambda xs, ys, w: gdref.cost(xs, ys, w, 1),
    "gradient": lambda xs, ys, w: gdref.gradient(xs, ys, w, 1),
    "best_intercept": gdref.best_intercept,
    "simultaneous_step": lambda xs, ys, w: gdref.simultaneous_step(xs, ys, w, 1, 1e-4),
    "sequential_step": lambda xs, ys, w: gdref.sequential_step(xs, ys, w, 1, 1e-4),
    "z_score, transform": lambda xs, ys, w: gdref.z_score(xs).transform(xs),
    "min_max": lambda xs, ys, w: gdref.min_max(xs),
    "mean_normalization": lambda xs, ys, w: gdref.mean_normalization(xs),
    "Moments": lambda xs, ys, w: gdref.Moments(xs, ys),
    "Moments.add": stream,
    "descend, 100 steps": lambda xs, ys, w: gdref.descend(xs, ys, alpha=1e-4, steps=100),
    "least_squares": lambda xs, ys, w: gdref.least_squares(xs, ys),
    "fit": lambda xs, ys, w: gdref.fit(xs, ys),
    "max_learning_rate": lambda xs, ys, w: gdref.max_learning_rate(xs),
    "condition_number": lambda xs, ys, w: gdref.condition_number(xs),
}
# The child reports its own peak, in KB. Unlike getrusage, it leaves out the parent's.
COMMAND = """
import re, sys
from gdref.cli.main import main
assert main(sys.argv[1:]) == 0
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def milliseconds(function, *arguments):
    start = time.perf_counter()
    try:
        function(*arguments)
        mark = ""
    except gdref.GdrefError:
        mark = " (refused)"
    return f"{(time.perf_counter() - start) * 1e3:,.0f}{mark}"


tables = [table(*shape) for shape in SHAPES.values()]
print("\n| ms | " + " | ".join(SHAPES) + " |\n" + "|---" * (len(SHAPES) + 1) + "|")
for name, call in CALLS.items():
    times = (milliseconds(call, *data) for data in tables)
    print(f"| {name} | " + " | ".join(times) + " |", flush=True)

bowl = lambda: gdref.minimize(lambda point: point, [1.0] * 5, alpha=1e-4, steps=10_000)
print(f"\nminimize, 5 parameters: {milliseconds(bowl)} ms for 10,000 steps")

print("\n| `gdref fit`, rows × columns | seconds | peak MB |\n|---|---|---|")
with tempfile.TemporaryDirectory() as folder:
    for m, n, flags in (
        (100_000, 4, ""),
        (1_000_000, 4, ""),
        (2_000, 201, ""),
        (100_000, 4, "--alpha 0.1 --steps 99 --scale z-score"),
    ):
        path = Path(folder, "table.csv")
        with path.open("w") as file:
            for _ in range(m):
                print(*(f"{RNG.gauss(3, 2):.4f}" for _ in range(n)), sep=",", file=file)
        start = time.perf_counter()
        output = subprocess.check_output(
            [sys.executable, "-c", COMMAND, "fit", path, *flags.split()]
        )
        elapsed, peak = time.perf_counter() - start, int(output.split()[-1]) / 1024
        print(f"| {m:,} × {n}{' with `--scale`' * bool(flags)} | {elapsed:.1f} | {peak:.0f} |")
