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
def test_the_selfcheck_passes_in_its_heap_and_names_the_floats(board, build):
    bits, has_subnormals = BUILDS[build]
    output = output_of(build, board, SELFCHECK, heap="112K")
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
@pytest.mark.parametrize(
    "word, outputs",
    [
        ("range(3600)", ["warming by 0.36 degrees an hour"]),
        ("remove(", ["warming by 0.60 degrees a minute"]),
        ("from_text(", ["100 readings so far", "200 readings so far"]),
        ("START", ["170.00"]),
    ],
)
def test_the_examples(board, build, word, outputs):
    [example] = [s for s in blocks(ROOT / "docs" / "vendoring.md", "python") if word in s]
    (board / "moments.txt").write_text("gdref-moments 1 1:0", encoding="utf-8")  # cut short
    for output in outputs:
        assert output_of(build, board, example, heap="72K").splitlines()[-1] == output


# Eighths are exact in all floats. They may have been rounded, though, so they have an allowance.
READINGS = "[[i / 8, 1_700_000_000 + i * i] for i in range(9)], [i * i % 7 - 3 for i in range(9)]"


@pytest.mark.parametrize("build", [DESKTOP, *BUILDS])
def test_a_board_s_text_opens_on_a_desktop_with_the_board_s_allowance(board, build):
    script = f"""
from gdref import Moments
print(Moments({READINGS}).to_text())
print(Moments([[c, c * 1.8 + 32] for c in (3.1, 7.7, 12.4, 15.9)], [1, 2, 3, 4]).to_text())
print(Moments([1, 2, 3**999], [-5, 7, 9]).to_text())
"""
    readings, temperatures, ints = output_of(build, board, script).splitlines()
    here = gdref.Moments(*eval(READINGS))
    assert gdref.Moments.from_text(readings) == here
    assert (readings == here.to_text()) == (build == DESKTOP)
    assert gdref.fit(gdref.Moments.from_text(temperatures)).dependent == [1]
    assert ints == gdref.Moments([1, 2, 3**999], [-5, 7, 9]).to_text()


@pytest.mark.parametrize("build", [DESKTOP, *BUILDS])
def test_a_desktop_s_text_opens_on_a_board_with_the_desktop_s_allowance(board, build):
    script = """
import gdref
moments = gdref.Moments.from_text({text!r})
print(moments.to_text())
print(gdref.least_squares(moments).dependent)
try:
    gdref.Moments.from_text({text!r}[:-1])
except gdref.InvalidInput as error:
    print(error)
"""
    for gap, dependent in (0, "[1]"), (1e-9, "[]"):  # a board's own allowance would hide that gap
        xs = [[c, c * 1.8 + 32 + gap * c * c] for c in (3.1, 7.7, 12.4, 15.9)]
        text = gdref.Moments(xs, [0] * 4).to_text()
        lines = output_of(build, board, script.format(text=text)).splitlines()
        assert lines == [text, dependent, "the text is cut short or damaged"]


@pytest.mark.parametrize("build", BUILDS)
def test_a_window_equals_its_rows_after_outliers_have_left(board, build):
    """[ROUND-5]"""
    script = """
import gdref
def row(i):
    return [i / 7, {50: 1e18, 70: 1e-37}.get(i, i * i % 11 / 3)], i % 5 / 9
window = gdref.Moments()
for i in range(3000):
    window.add(*row(i))
    if i >= 20:
        window.remove(*row(i - 20))
fresh = gdref.Moments(*zip(*map(row, range(2980, 3000))))
print(window.to_text() == fresh.to_text(), gdref.fit(window) == gdref.fit(fresh))
print((window - fresh).rows)
"""
    assert output_of(build, board, script, heap="72K") == "True True\n0\n"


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
