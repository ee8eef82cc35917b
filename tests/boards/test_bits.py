"""On each kind of float, results are exact and rounded once to the floats that it has. [ROUND-1]"""

import ast
import math
import random
import shutil
from fractions import Fraction

import pytest

import gdref

from ..core import oracle
from ..pages import blocks
from ..support import ROOT, vendor, vendor_one_file
from .firmware import BUILDS, DESKTOP, output_of

SELFCHECK = "import selfcheck; selfcheck.run()"
# Numbers cross as a significand and an exponent, so that no decimal is parsed or printed.
SOLVE = """
from math import frexp, isfinite, ldexp
import gdref

def show(value):
    fraction, exponent = frexp(value)
    last = max(exponent, -125) - BITS
    return (int(ldexp(fraction, exponent - last)), last) if isfinite(value) else str(value)

for case in CASES:
    *rows, (*w, b) = [[ldexp(*pair) for pair in row] for row in case]
    xs, ys = [row[:-1] for row in rows], [row[-1] for row in rows]
    dw, db = gdref.gradient(xs, ys, w, b)
    values = gdref.predict(xs, w, b) + gdref.predict(xs[:1], w, b) + dw + [db]
    values.append(gdref.descend(xs, ys, w=w, b=b, alpha=1, steps=0).cost)
    for solve in gdref.least_squares, gdref.fit:
        try:
            line = solve(xs, ys)
        except gdref.PrecisionLost as lost:
            line = lost.result
        values += line.w + [line.b]
    print([line.dependent, [show(value) for value in values]])
"""


def nearest(value, bits, has_subnormals):
    size, smallest_normal = abs(value), Fraction(1, 2**126)
    if size < smallest_normal and not has_subnormals:
        unit = smallest_normal
    else:
        unit = smallest_normal / 2 ** (bits - 1)
        while size >= unit * 2**bits:
            unit *= 2
    rounded = round(value / unit) * unit  # a Fraction rounds its ties to even
    return rounded if abs(rounded) < 2**128 else math.inf if value > 0 else -math.inf


@pytest.mark.parametrize("build", BUILDS)
def test_results_agree_with_the_oracle(board, build):
    bits, has_subnormals = BUILDS[build]
    rng, cases = random.Random(0), []
    for _ in range(300):
        places = [rng.choice([0, 0, 0, -62, -64, -120, 62]) - bits for _ in range(3)]
        digits = lambda: rng.choice([1, -1]) * rng.randrange(2 ** (bits - 1), 2**bits)
        cases.append([[(digits(), p + rng.randrange(4)) for p in places] for _ in range(6)])
    output = output_of(build, board, f"BITS = {bits}\nCASES = {cases}\n{SOLVE}").splitlines()

    assert len(output) == len(cases)
    sizes = []
    for case, text in zip(cases, output):
        *rows, (*w, b) = [[digits * Fraction(2) ** place for digits, place in row] for row in case]
        xs, ys = [row[:-1] for row in rows], [row[-1] for row in rows]
        predictions, (theta, _) = oracle.predictions(xs, w, b), oracle.least_squares(xs, ys)
        exact = [*predictions, predictions[0], *oracle.gradient(xs, ys, w, b)]
        exact += [oracle.cost(xs, ys, w, b), *theta, *theta]
        dependent, shown = ast.literal_eval(text)
        found = [float(v) if isinstance(v, str) else v[0] * Fraction(2) ** v[1] for v in shown]
        assert (dependent, found) == ([], [nearest(v, bits, has_subnormals) for v in exact])
        sizes += map(abs, exact)
    assert max(sizes) > 2**128 and any(2**-127 < size < 2**-126 for size in sizes)


@pytest.mark.parametrize("build", BUILDS)
def test_the_selfcheck_passes_in_96k_and_names_the_floats(board, build):
    bits, has_subnormals = BUILDS[build]
    output = output_of(build, board, SELFCHECK, heap="96K")
    assert f"passed with {bits}-bit" in output and ("flushes" not in output) == has_subnormals


@pytest.mark.parametrize("build", [DESKTOP, *BUILDS])
def test_the_selfcheck_passes_from_source_under_another_name(tmp_path, build):
    vendor(tmp_path / "vendor" / "lines")
    shutil.copy(ROOT / "tests" / "selfcheck.py", tmp_path)
    vendor_one_file(tmp_path / "whole.py")
    vendor_one_file(tmp_path / "small.py", "--board")
    for name in "vendor.lines", "whole", "small":
        script = f"import selfcheck; selfcheck.run({name!r})"
        assert "checks passed" in output_of(build, tmp_path, script)


@pytest.mark.parametrize("build", BUILDS)
def test_descent_can_reach_the_tolerance_of_its_floats(board, build):
    script = "import gdref\nfor steps in 30, 2000: print(gdref.descend(%s, steps=steps).status)"
    problem = "[1, 2, 3, 4, 5], [5.1, 6.8, 9.3, 10.9, 13.2], alpha=0.1"
    assert output_of(build, board, script % problem).split() == ["max_steps", "converged"]


@pytest.mark.parametrize("build", BUILDS)
def test_a_refused_row_is_named_and_loses_nothing(board, build):
    script = """
import gdref
moments, unordered = gdref.Moments([[1, 2.5]], [[3]]), {"a": 1, "b": 2}.values()
for x, y in ([1], 1), ([1, float("nan")], 1), ([1e-9, 2], None), (unordered, 1), ([1, 2], [1, 2]):
    try:
        moments.add(x, y)
    except gdref.InvalidInput as error:
        print(error)
print(moments, moments == gdref.Moments([(True, 2.5)], [3.0]))
"""
    assert output_of(build, board, script).splitlines() == [
        "the length of xs row 1 must be 2, not 1",
        "xs row 1, column 1 must be a finite int or float, not nan",
        "ys row 1 must be a finite int or float, not None",
        "xs row 1 must be a list of 2 numbers, not dict_values([1, 2])",
        "the length of ys row 1 must be 1, not 2",
        "<Moments: rows=1, features=2> True",
    ]


@pytest.mark.parametrize("build", BUILDS)
def test_the_sensor_example(board, build):
    [example] = [s for s in blocks(ROOT / "docs" / "vendoring.md", "python") if "sensor" in s]
    assert output_of(build, board, example, heap="64K") == "warming by 0.36 degrees an hour\n"


@pytest.mark.parametrize("build", BUILDS)
def test_a_scaler_comes_on_board_as_it_prints(board, build):
    rows = [[1_700_000_001, 0.5], [1_700_000_003, 2.5], [1_700_000_009, 1.0]]
    script = f"from gdref import Scaler\nprint({gdref.min_max(rows)}.transform({rows}))"
    assert output_of(build, board, script) == "[[0.0, 0.0], [0.25, 1.0], [1.0, 0.25]]\n"


def test_mappings_and_sets_are_refused_and_a_centre_prints_as_a_float(board):
    script = """
import collections, gdref
keys = {1: 7, 2: 9}
for xs in keys, collections.OrderedDict(keys), keys.keys(), set(keys), frozenset(keys):
    try:
        gdref.fit(xs, [3, 5])
    except gdref.InvalidInput as error:
        print(str(error).split(",")[0])
print(gdref.min_max([1700000001, 1700000061]))
"""
    *refusals, scaler = output_of("micropython-short", board, script).splitlines()
    assert refusals == ["xs must be a sequence in order"] * 5
    assert scaler == "Scaler(centers=[1.7e+09], spreads=[60.0])"
