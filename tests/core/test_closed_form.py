import math
import random
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

import gdref
from gdref._arrays import float16, float32
from gdref._cholesky import NormalEquations
from gdref.moments import gram_of

from . import nist, oracle
from .oracle import rounded
from .strategies import FLOATS, MODEST, NUMBERS, SMALL, SPARSE, tables

RNG = random.Random(0)
A, B = ([round(RNG.uniform(-5, 35), 1) for _ in range(20)] for _ in "ab")
YS = [RNG.gauss(0, 1) for _ in A]


def solved(*arguments, **options):
    try:
        return gdref.least_squares(*arguments, **options)
    except gdref.PrecisionLost as lost:
        return lost.result


def assert_exact(xs, ys, intercept=True):
    theta, dependent = oracle.least_squares(xs, ys, intercept)
    line = solved(xs, ys, intercept=intercept)
    assert repr([*line.w, line.b]) == repr(list(map(rounded, theta)))
    assert line.dependent == dependent
    return line


@given(tables(FLOATS, SPARSE, NUMBERS, MODEST, SMALL, rows=(1, 7), features=(1, 4)), st.booleans())
def test_it_is_the_exact_solution_rounded_once(table, intercept):
    """[LSQ-1] [LSQ-2] [LSQ-4]"""
    xs, ys = table
    line = assert_exact(xs, ys, intercept)
    if all(map(math.isfinite, [*line.w, line.b])):
        assert line.cost == rounded(oracle.cost(xs, ys, line.w, line.b))
        total = oracle.variation(ys) if intercept else sum(Fraction(y) ** 2 for y in ys)
        error = oracle.cost(xs, ys, line.w, line.b, "sse")
        assert line.r_squared == (rounded(1 - error / total) if total else None)


@given(
    tables(MODEST, rows=(4, 8), features=(2, 2)),
    st.integers(35, 60),
    st.randoms(use_true_random=False),
)
def test_columns_at_the_edge_of_dependence(table, bits, rng):
    xs, ys = table
    assert_exact([[a, b, (a - 3 * b) * (1 + rng.uniform(-1, 1) * 2.0**-bits)] for a, b in xs], ys)


@pytest.mark.parametrize("nudge", [0, Fraction(1, 10**400), Fraction(-1, 10**400)])
@pytest.mark.parametrize(
    "tie", [1 + Fraction(1, 2**53), 1 + Fraction(3, 2**53), Fraction(3, 2**1075)]
)
def test_ties_and_zeros_beside_a_weight_that_never_ends(tie, nudge):
    xs = [[RNG.randrange(10**9) for _ in range(3)] for _ in range(8)]
    line = assert_exact(xs, [(tie + nudge) * a + Fraction(c, 3) for a, _, c in xs])
    assert (line.w, line.b) == ([float(tie + nudge), 0, 1 / 3], 0)


def test_more_columns_than_one_pack_holds():
    xs = [[RNG.randint(-9, 9) * 10 ** (j % 4) for j in range(27)] for _ in range(30)]
    assert_exact(xs, [RNG.randint(-99, 99) for _ in xs])


@pytest.mark.parametrize(
    "columns, dependent",
    [
        ([A, [0.1] * 20], [1]),
        ([A, A], [1]),
        ([[int(i % 3 == k) for i in range(20)] for k in range(3)], [2]),
        ([[i % 3 == k for i in range(20)] for k in range(3)], [2]),
        ([[3 * i for i in range(20)], A, list(range(20))], [2]),
        ([A[:3], B[:3], YS[3:6], YS[6:9]], [2, 3]),
        ([A, [c * 1.8 + 32 for c in A]], [1]),
        ([A, B, [a - b for a, b in zip(A, B)]], [2]),
        ([A, [float(f"{x / 3:.15g}") for x in A]], [1]),
        ([A, [Decimal(f"{x / 3:.15g}") for x in A]], [1]),
        ([[1.7e12 + i for i in range(20)]], []),
        ([[1_700_000_000 * 10**9 + i for i in range(20)]], []),
        ([A, [x * 1e-300 for x in B]], []),
        ([[1.7e15 + i for i in range(20)]], []),
        ([[2.0**52 - 1 - i for i in range(20)]], []),
        ([[-(2.0**52) + 1 + i for i in range(20)]], []),
        ([[2.0**52 + i for i in range(20)]], [0]),
        ([[2.0**52 - i % 2 for i in range(20)]], [0]),
        ([[1.7e15 + i + 0.5 for i in range(20)]], [0]),
        ([[(int, float)[i % 2](17 * 10**14 + i) for i in range(20)]], []),
        ([[Decimal(17 * 10**17 + i) for i in range(20)]], []),
        ([[Decimal(f"{17 * 10**14 + i}.00") for i in range(20)]], []),
        ([[Decimal(f"{17 * 10**14 + i}e3") for i in range(20)]], [0]),
    ],
)
def test_dependent_columns(columns, dependent):
    """[LSQ-2]"""
    line = assert_exact(list(zip(*columns)), YS[: len(columns[0])])
    assert line.dependent == dependent
    assert all(line.w[j] == 0 for j in dependent)

    streamed = gdref.Moments()
    for x, y in zip(zip(*columns), YS):
        streamed += gdref.Moments([x], [y])
    assert solved(streamed) == line


@pytest.mark.parametrize("share, dependent", [(0.99, [0]), (1.01, [])])
@pytest.mark.parametrize("kind, tau", [(Decimal, 2**-47), (float32, 2**-21), (float16, 2**-9)])
def test_a_column_is_constant_when_it_varies_by_less_than_tau(kind, tau, share, dependent):
    """[LSQ-2]"""
    xs = [kind(Decimal("1.5") * (1 + sign * Decimal(share * tau))) for sign in (1, -1)]
    assert solved(xs, [1, 2]).dependent == dependent


@pytest.mark.parametrize("solve", [gdref.least_squares, gdref.fit])
class TestLinesThatFloatsCannotHold:
    """[ROUND-4]"""

    def test_the_offset_that_it_names_mends_the_fit(self, solve):
        xs = [[i % 3, 1_700_000_000_123_456_789 + 7 * i] for i in range(20)]
        ys = [0.3 * i + i % 3 for i in range(20)]
        with pytest.raises(
            gdref.PrecisionLost, match=r"subtract 1700000000123456\d+ from xs column 1"
        ) as caught:
            solve(xs, ys)
        lost = caught.value
        assert lost.column == 1 and lost.result.w == pytest.approx([1, 0.3 / 7], rel=1e-14)
        assert solve([[a, t - lost.offset] for a, t in xs], ys).r_squared == 1

    def test_it_names_ys(self, solve):
        with pytest.raises(gdref.PrecisionLost, match="from ys"):
            solve(range(9), [2**62 + 300 + 7 * i for i in range(9)])

    @pytest.mark.parametrize("x, y", [(1e-300, 1e300), (1e300, 1e-300)])
    def test_a_weight_outside_the_float_range(self, solve, x, y):
        with pytest.raises(gdref.PrecisionLost, match="rescale or drop xs column 0"):
            solve([x, 2 * x, 4 * x], [y, 2 * y, 4 * y])

    def test_y_s_own_rounding_is_no_loss(self, solve):
        assert solve([1, 2, 3], [0.3, 0.1 + 0.2, 0.3]).b == 0.3
        assert solve([1, 2, 3], [Fraction(1, 3)] * 3).r_squared is None


@pytest.mark.parametrize("name", nist.NAMES)
def test_nist_to_14_digits(data, name):
    given = nist.read(data, name)
    line = gdref.least_squares(given.xs, given.ys, intercept=given.intercept)
    found = [*line.w, line.b] if given.intercept else line.w
    assert found == pytest.approx(list(map(float, given.certified)), rel=1e-14, abs=0)
    assert line.r_squared == pytest.approx(float(given.r_squared), rel=1e-12)


@pytest.mark.parametrize("number", [Fraction, float])
@pytest.mark.parametrize("name", nist.NAMES)
def test_descent_has_the_closed_form_s_bits_on_nist(data, name, number):
    given = nist.read(data, name, number)
    line, best = gdref.fit(given.xs, given.ys), gdref.least_squares(given.xs, given.ys)
    assert repr((line.w, line.b)) == repr((best.w, best.b)) and line.dependent == []


def test_a_column_s_regression_on_the_kept_ones_is_estimated_closely():
    xs = [[10**9 + i, i * i / 1024, i**3] for i in range(9)]
    data = gram_of(xs, range(9))
    equations = NormalEquations(data)
    assert all(map(equations.keep_if_independent, (data.ones, 0, 1)))
    coefficients, rss = equations.estimate(2)
    line = gdref.least_squares([row[:2] for row in xs], [row[2] for row in xs])
    assert [coefficients[k].round() for k in (0, 1, data.ones)] == pytest.approx([*line.w, line.b])
    assert rss.round() == pytest.approx(2 * 9 * line.cost)
