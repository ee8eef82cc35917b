"""Time each kind of call, `gdref fit` and `gdref predict`, at a usual size and at ten times it."""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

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
# The child reports its own peak, in KB. Unlike getrusage, it leaves out the parent's.
COMMAND = """
import re, sys
from gdref.cli.main import main
assert main(sys.argv[1:]) == 0
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def milliseconds(function, *arguments):
    start = time.process_time()
    function(*arguments)
    return f"{(time.process_time() - start) * 1e3:,.0f}"


tables = [table(*shape) for shape in SHAPES.values()]
print("\n| ms | " + " | ".join(SHAPES) + " |\n" + "|---" * (len(SHAPES) + 1) + "|")
for name, call in CALLS.items():
    times = (milliseconds(call, *data) for data in tables)
    print(f"| {name} | " + " | ".join(times) + " |", flush=True)


def measure(label, *words):
    start = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", COMMAND, *words])
    elapsed, peak = time.perf_counter() - start, int(output.splitlines()[-1]) / 1024
    print(f"| {label} | {elapsed:.1f} | {peak:.0f} |", flush=True)
    return output.splitlines()[0]


print("\n| command, rows × columns | seconds | peak MB |\n|---|---|---|")
with tempfile.TemporaryDirectory() as folder:
    path, model = Path(folder, "table.csv"), Path(folder, "model.json")
    for m, n in (100_000, 4), (1_000_000, 4), (2_000, 201):
        with path.open("w") as file:
            for _ in range(m):
                print(*(f"{RNG.gauss(3, 2):.4f}" for _ in range(n)), sep=",", file=file)
        model.write_bytes(measure(f"`fit` {m:,} × {n}", "fit", path, "--json"))
        measure(f"`predict` {m:,} × {n}", "predict", model, path)
        if m == 100_000:
            scaling = "--alpha 0.1 --steps 99 --scale z-score".split()
            measure(f"`fit --scale` {m:,} × {n}", "fit", path, *scaling)
