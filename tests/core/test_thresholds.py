"""Each threshold of the status and of ROUND-4, from both sides."""

import math
import random
import sys
from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

import gdref
from gdref import _sweep
from gdref._arrays import float32
from gdref._precision import blame, helpful_offset
from gdref.exact import Vector
from gdref.moments import gram_of

from ..support import run, vendor_with_floats_of
from . import oracle
from .strategies import SMALL, tables

XS, YS = [1, 2, 3, 4, 5], [5, 7, 9, 11, 13]
HAIR = Fraction(1, 10**9)


def status_at(xs, ys, w, b):
    return gdref.descend(xs, ys, w=w, b=b, alpha=1e-40, steps=0).status


def below(alpha):
    return math.nextafter(alpha, 0)


def above(alpha):
    return math.nextafter(alpha, math.inf)


@pytest.mark.parametrize("share, status", [(0.999, "converged"), (1.001, "max_steps")])
@pytest.mark.parametrize("direction", [(0, 1), (1, -3)], ids=["steep", "along the valley"])
@pytest.mark.parametrize("ys", [YS, [6, 5, 11, 9, 14]], ids=["on a line", "scattered"])
def test_converged_means_within_the_stated_tolerance(ys, direction, share, status):
    """[STOP-2]"""
    unit_excess = sum((direction[0] * x + direction[1]) ** 2 for x in XS)
    move = share * math.sqrt(oracle.variation(ys) / 2**40 / unit_excess)
    assert status_at(XS, ys, [2 + move * direction[0]], 3 + move * direction[1]) == status


@pytest.mark.parametrize("ys", [[-1, -1, 1, 1], [-1, 1, -1, 1]], ids=["on a line", "scattered"])
def test_exactly_at_the_tolerance_is_converged(ys):
    xs = [-1, -1, 1, 1]
    w = gdref.least_squares(xs, ys).w
    assert status_at(xs, ys, w, 2.0**-20) == "converged"
    assert status_at(xs, ys, w, above(2.0**-20)) == "max_steps"


@pytest.mark.parametrize("bits, edge", [(24, 2.0**-9), (22, 2.0**-7)])
def test_the_tolerance_follows_narrow_floats(tmp_path, bits, edge):
    vendor_with_floats_of(bits, tmp_path / "narrow")
    code = f"""
import narrow
for b in {edge}, {edge * 1.001}:
    print(narrow.descend([-1, 1], [-1, 1], w=1, b=b, alpha=0.1, steps=0).status)
"""
    assert run(sys.executable, "-c", code, cwd=tmp_path).stdout.split() == [
        "converged",
        "max_steps",
    ]


@pytest.mark.parametrize("y, edge", [(2**30, 2.0**30 + 2**10), (0, 2.0**-20)])
def test_the_tolerance_for_a_constant_y(y, edge):
    assert status_at(XS, [y] * 5, [0], edge) == "converged"
    assert status_at(XS, [y] * 5, [0], above(edge)) == "max_steps"


@pytest.mark.parametrize("kind, last_bit", [(float, 2.0**-52), (float32, 2.0**-23)])
def test_converged_allows_for_y_s_last_bit_and_no_more(kind, last_bit):
    ys = [kind(1.5 + k * last_bit) for k in (-1, 1, 1, -1)]
    assert status_at([1, 2, 3, 4], ys, [0], 1.5 + last_bit) == "converged"
    assert status_at([1, 2, 3, 4], ys, [0], 1.5 + 2 * last_bit) == "max_steps"


@pytest.mark.parametrize("fraction", [0, 0.25])
def test_a_large_offset_in_y_hides_no_slope(fraction):
    ys = [1.7e15 + 2 * i + fraction for i in range(5)]
    assert gdref.descend(XS, ys, b=1.7e15, alpha=1e-9, steps=1).status == "max_steps"


@pytest.mark.parametrize("convention", ["half_mse", "sse"])
@pytest.mark.parametrize("xs", [XS, [-2, 2], [-0.5, 0.5], [[1, 9], [-3, 2], [5, -4]], [0, 0]])
def test_alpha_at_the_limit_is_diverged_and_just_below_it_is_not(xs, convention):
    """[RATE-1] [STOP-2]"""
    limit = gdref.max_learning_rate(xs, convention=convention)
    for alpha, status in (limit, "diverged"), (below(limit), "max_steps"):
        settings = {"alpha": alpha, "steps": 0, "convention": convention}
        update = "SIMULTANEOUS".lower()  # as from a command line: equal, but another object
        assert gdref.descend(xs, YS[: len(xs)], update=update, **settings).status == status


def sweep_status(xs, alpha, convention="half_mse"):
    settings = {"alpha": alpha, "steps": 0, "convention": convention, "update": "sequential"}
    return gdref.descend(xs, range(7, 7 + len(xs)), **settings).status


@pytest.mark.parametrize(
    "alpha, convention, status",
    [
        (below(1), "half_mse", "diverged"),
        (1, "half_mse", "diverged"),
        (above(1), "half_mse", "max_steps"),
        (0.039999999996, "half_sse", "max_steps"),
        (below(0.04), "half_sse", "max_steps"),
        (0.04, "half_sse", "diverged"),  # the float is a little over 1/25
        (below(12 / 55), "half_sse", "max_steps"),
        (above(12 / 55), "half_sse", "diverged"),
    ],
)
@pytest.mark.parametrize("xs", [XS, [[x, 0] for x in XS]], ids=["alone", "with a dependent column"])
def test_the_sweep_s_boundaries(xs, alpha, convention, status):
    """[SEQ-2]"""
    assert sweep_status(xs, alpha, convention) == status


def is_stable(hessian, alpha):
    """By the Schur-Cohn test of the sweep's characteristic polynomial, in Fractions."""
    size = len(hessian)
    sweep = [[Fraction(i == k) for k in range(size)] for i in range(size)]
    for j, row in enumerate(hessian):
        sweep[j] = [
            v - alpha * sum(map(lambda h, r: h * r[k], row, sweep)) for k, v in enumerate(sweep[j])
        ]

    # Faddeev and LeVerrier's recurrence, from the highest power down.
    polynomial, power = [1], sweep
    for k in range(1, size + 1):
        polynomial.append(-sum(power[i][i] for i in range(size)) / k)
        shifted = [
            [v + polynomial[-1] * (i == j) for j, v in enumerate(r)] for i, r in enumerate(power)
        ]
        power = [[sum(a * b for a, b in zip(r, c)) for c in zip(*shifted)] for r in sweep]
    while len(polynomial) > 1:
        ratio = polynomial[-1] / polynomial[0]
        if abs(ratio) >= 1:
            return False
        polynomial = [a - ratio * b for a, b in zip(polynomial, polynomial[::-1])][:-1]
    return True


@given(tables(SMALL, rows=(4, 6)), st.floats(0.95, 1.5) | st.sampled_from([1, 2]))
def test_the_sweep_s_status_agrees_with_exact_algebra(table, share):
    """[SEQ-2]"""
    xs = [[x + 3 for x in row] for row in table[0]]
    if gdref.condition_number(xs) < math.inf:
        hessian = oracle.hessian(xs)
        alpha = float(Fraction(share) * 2 / max(row[j] for j, row in enumerate(hessian)))
        wanted = "max_steps" if is_stable(hessian, Fraction(alpha)) else "diverged"
        assert sweep_status(xs, alpha) == wanted


@pytest.mark.parametrize("gaps, status", [([-1, 1], "max_steps"), ([-2, 0, 0, 2], "diverged")])
def test_a_sweep_that_swells_before_it_settles(gaps, status):
    """At α = 1 the eigenvalue is 1 − var(x), however large x is."""
    assert sweep_status([17 * 10**8 + gap for gap in gaps], 1) == status


@pytest.mark.parametrize("rows", [20, 60], ids=["dependent", "independent"])
def test_floats_judge_a_wide_sweep_as_fixed_point_does(rows, monkeypatch):
    rng = random.Random(rows)
    xs = [[rng.random() for _ in range(_sweep.MANY_FEATURES)] for _ in range(rows)]
    alphas = 2.01, 3, 5.6, 5.9
    statuses = [sweep_status(xs, alpha) for alpha in alphas]
    monkeypatch.setattr(_sweep, "MANY_FEATURES", math.inf)
    assert statuses == [sweep_status(xs, alpha) for alpha in alphas]
    assert set(statuses) == {"max_steps", "diverged"}


def is_refused(xs, ys, solve=gdref.least_squares, **options):
    try:
        solve(xs, ys, **options)
    except gdref.PrecisionLost:
        return True
    return False


@pytest.mark.parametrize("solve", [gdref.least_squares, gdref.fit])
@pytest.mark.parametrize("move, refused", [(1 - HAIR, False), (1, False), (1 + HAIR, True)])
def test_a_line_is_refused_when_rounding_moves_it_by_over_one_percent(solve, move, refused):
    """[ROUND-4] y's standard deviation is 100, and rounding b moves each prediction by `move`."""
    assert is_refused([-1, 1], [2**60 + move + gap for gap in (-100, 100)], solve) == refused


@pytest.mark.parametrize("share, refused", [(1 - HAIR, False), (1 + HAIR, True)])
def test_a_line_is_refused_only_when_it_moves_by_more_than_y_s_last_bit(share, refused):
    """[ROUND-4] The slope is one last bit, and b lies that share of y's rounding from a float."""
    last_bit = Fraction(1, 2**52)
    b = -1000 + share * Fraction(3, 2) * last_bit
    center = (Fraction(3, 2) - b) / last_bit
    assert is_refused([center - 1, center + 1], [1.5 - 2**-52, 1.5 + 2**-52]) == refused


@pytest.mark.parametrize("share, refused", [(1, False), (1 + HAIR, True)])
def test_a_move_of_exactly_y_s_rounding_is_no_loss(share, refused):
    """Only the first target has any rounding, and b's is spread over four rows."""
    ys = [2.0**51 - 0.5, 2**51, 2**51, 2**51]
    b = -(2**60) + share * Fraction(ys[0]) / 2**53
    center = 8 * (oracle.mean(ys) - b)
    assert is_refused([center - 3, center + 1, center + 1, center + 1], ys) == refused


def test_without_an_intercept_the_measure_is_still_y_s_deviation():
    """[ROUND-4]"""
    xs = [[1, 1700000000123456789 + 7 * i] for i in range(5)]
    assert is_refused(xs, [1000005 + 2 * i for i in range(5)], intercept=False)
    assert not is_refused([[3], [3]], [1, 1], intercept=False)


def test_an_intercept_alone_can_be_lost():
    assert is_refused([1, 1, 1], [2**200, 2**200 + 1, 2**200 + 1])


def lost(xs, ys):
    with pytest.raises(gdref.PrecisionLost) as caught:
        gdref.least_squares(xs, ys)
    return caught.value.column, caught.value.offset, str(caught.value)


@pytest.mark.parametrize("nudge, column", [(0, None), (HAIR, 0)])
def test_a_feature_is_blamed_when_its_term_is_over_half_of_y(nudge, column):
    data = gram_of([1 + nudge, 2], [2, 4])
    assert blame([1.0], Vector([1, 0]), data)[0] == (data.y if column is None else column)


@pytest.mark.parametrize("w", [(1, 1, 1), (0, Fraction(1, 8), 1), (64, Fraction(1, 8), -3)])
def test_the_feature_with_the_largest_term_is_blamed(w):
    xs = [[2**70 + 9 * i, 2**80 + i * i, 2**75 + i % 2] for i in range(5)]
    ys = [sum(a * (x - first) for a, x, first in zip(w, row, xs[0])) / Fraction(3) for row in xs]
    assert lost(xs, ys)[:2] == (1, 2**80 + 6)


def test_a_larger_column_is_not_blamed_for_a_smaller_term():
    xs = [[2**70 + 9 * i, 2**80 + i * i] for i in range(5)]
    assert lost(xs, [Fraction(3 * i, 2**12) + Fraction(i * i, 3 * 2**30) for i in range(5)])[0] == 0


def test_a_weight_that_underflows_is_blamed_with_no_offset():
    assert lost([1e300 * (1000 + i) for i in range(3)], [1e-300, 2e-300, 3e-300])[:2] == (0, None)


def test_ys_are_blamed_however_many_features_there_are():
    xs = [[i] + [0] * 300 for i in range(9)]
    column, _, message = lost(xs, [2**62 + 300 + 7 * i for i in range(9)])
    assert column is None and message.endswith("from ys")


def test_a_line_that_overflows_has_the_worst_cost_and_r_squared():
    with pytest.raises(gdref.PrecisionLost) as caught:
        gdref.least_squares([1e-300, 2e-300], [1e300, 2e300])
    assert (caught.value.result.cost, caught.value.result.r_squared) == (math.inf, -math.inf)


@pytest.mark.parametrize(
    "center, gap, offset",
    [
        (Fraction(21, 2), 1, 10.5),  # a deviation of 1 or less needs the fraction too
        (Fraction(21, 2), 1 + HAIR, 10),
        (Fraction(995, 100), 1, 9.95),  # the root mean square is ten deviations, and a little more
        (Fraction(994, 100), 1, None),
        (2**53 - Fraction(3, 2), Fraction(1, 2), 2.0**53 - 2),
        (2**53 + Fraction(7, 2), Fraction(1, 2), 2**53 + 3),
        (2**53, Fraction(1, 2), 2.0**53),
        (2**1030, 1, None),
    ],
)
def test_the_offset_is_the_mean_where_that_helps(center, gap, offset):
    assert repr(helpful_offset(gram_of([center - gap, center + gap], [0, 0]), 0)) == repr(offset)


def test_a_run_that_could_still_use_a_dependent_column_has_not_converged():
    """[STOP-2] Both lines beat the closed form, which takes x for a constant."""
    xs, ys = [2.0**52 + k for k in range(3)], [0, 1, 2]
    assert status_at(xs, ys, [1], -(2**52)) == "converged"
    assert status_at(xs, ys, [1.5], -1.5 * 2**52) == "max_steps"


def test_a_mean_of_exactly_ten_deviations_in_root_mean_square_is_no_offset():
    assert helpful_offset(gram_of([33 + k for k in (-4, -4, -1, 1, 4, 4)], [0] * 6), 0) is None
