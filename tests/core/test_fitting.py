"""`fit` is gradient descent, and it ends on the closed form's bits. [FIT-1] [FIT-2]"""

import math
import random
from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

import gdref
from gdref import fitting
from gdref._leaps import Leap
from gdref.exact import Ratio
from gdref.moments import gram_of

from .strategies import FLOATS, MODEST, NUMBERS, SMALL, SPARSE, tables, vectors

RNG = random.Random(0)


def outcome(solve, xs, ys):
    try:
        line, refusal = solve(xs, ys), None
    except gdref.PrecisionLost as lost:
        line, refusal = lost.result, str(lost)
    return repr((line.w, line.b, line.cost, line.r_squared, line.dependent, refusal))


def assert_same_bits(xs, ys):
    assert outcome(gdref.fit, xs, ys) == outcome(gdref.least_squares, xs, ys)


@given(tables(MODEST, SMALL, FLOATS, SPARSE, NUMBERS, rows=(1, 9)))
def test_it_has_the_closed_form_s_bits(table):
    assert_same_bits(*table)


@given(
    tables(SMALL, rows=(5, 8), features=(3, 3)),
    vectors(st.sampled_from([0, Fraction(1, 3), 1 + Fraction(1, 2**53), Fraction(3, 2**1075)]), 4),
    st.sampled_from([1, Fraction(1, 10**9), Fraction(1, 10**40)]),
    st.sampled_from([0, 17 * 10**17]),
)
def test_zeros_and_ties_whatever_the_condition_number(table, theta, gap, offset):
    xs = [[a, a + gap * b, offset + c] for a, b, c in table[0]]
    assert_same_bits(xs, [sum(t * x for t, x in zip(theta, [*row, 1])) for row in xs])


def test_an_intercept_of_zero_against_nanoseconds():
    xs = [[17 * 10**17 + 10**9 * i + i * i, i % 3] for i in range(9)]
    line = gdref.fit(xs, [t + 2 * x for t, x in xs])
    assert repr((line.w, line.b)) == "([1.0, 2.0], 0.0)"


@pytest.mark.parametrize("degree", [2, 4, 7])
def test_polynomials_in_years(degree):
    xs = [[year**k for k in range(1, degree + 1)] for year in range(2000, 2020)]
    assert_same_bits(xs, [RNG.gauss(0, 1) for _ in xs])


@pytest.mark.parametrize("size, wanted", [(2, 1), (2, 64), (3, 100), (12, 50)])
def test_k_squarings_equal_2_to_the_k_single_steps(size, wanted):
    bits, alpha = 100, Fraction(1, 97)
    columns = [[RNG.randint(-2, 2) for _ in range(size)] for _ in range(size)]
    hessian = [[sum(a * b for a, b in zip(p, q)) for q in columns] for p in columns]
    start_gradient = [RNG.randint(1, 9) for _ in range(size)]

    walked = [[Fraction(0)] * size]
    for _ in range(2 * wanted):
        w = walked[-1]
        gradient = [
            g + sum(h * v for h, v in zip(row, w)) for g, row in zip(start_gradient, hessian)
        ]
        walked.append([v - alpha * slope for v, slope in zip(w, gradient)])

    fixed = [[h << bits for h in row] for row in hessian]
    leap = Leap(fixed, bits, Ratio(1, 97), wanted, accuracy=80)
    path = dict(leap.path([g << bits for g in start_gradient]))
    assert {2**k for k in range(leap.squarings + 1)} <= set(path)
    assert wanted <= leap.steps == max(path) < 2 * wanted
    for steps, move in path.items():
        assert max(abs(Fraction(v, 2**bits) - w) for v, w in zip(move, walked[steps])) < 2**-70


def test_its_path_is_that_of_descend_on_z_scores():
    xs = [[RNG.gauss(5, 1) + i / 3, RNG.gauss(0, 30) + 9 * i, RNG.random()] for i in range(30)]
    ys = [sum(row) + RNG.gauss(0, 1) for row in xs]
    line, scaler = gdref.fit(xs, ys), gdref.z_score(xs)
    path = dict(fitting.path(gram_of(xs, ys)))
    assert {0, 1, 2, 4, 8} <= set(path) and max(path) <= line.steps
    for steps, theta in [*path.items(), (line.steps, [*line.w, line.b])]:
        settings = {"alpha": line.alpha, "steps": steps, "b": math.fsum(ys) / len(ys)}
        scaled = scaler.transform(xs)
        run = gdref.descend(scaled, ys, **settings)
        w, b = scaler.unscale(run.w, run.b)
        assert [*w, b] == pytest.approx(theta, rel=1e-11)


def test_its_steps_and_rate():
    for xs in [0.1, 0.7, 1.9, 2.3], [17 * 10**11 + k for k in (1, 2, 4, 9)], [1e15, 1e15 + 4] * 2:
        one = gdref.fit(xs, [1.5, 0.25, 4.5, 5.25])
        assert (one.alpha, one.steps) == (1, 1)
    assert gdref.fit([1, 2, 3], [5, 6, 5]).steps == gdref.fit([4, 4], [1, 2]).steps == 0
    for gap in 1, 1e-3, 1e-9:
        xs = [[i, i + gap * RNG.gauss(0, 1)] for i in range(20)]
        scaled = gdref.z_score(xs).transform(xs)
        steps = gdref.fit(xs, [RNG.random() for _ in xs]).steps
        assert 10 < steps / gdref.condition_number(scaled) < 200


@pytest.mark.parametrize(
    "features, condition, refused",
    [(200, 2**53 - 1, False), (200, 2**54, True), (2000, 256, False), (2000, 257, True)],
)
def test_the_limit_of_work(features, condition, refused):
    if refused:
        with pytest.raises(gdref.NotConverged):
            fitting.check_work(features, Ratio(condition))
    else:
        fitting.check_work(features, Ratio(condition))


def test_a_refusal_carries_the_condition_number(monkeypatch):
    monkeypatch.setattr(fitting, "MAX_WORK", 1)
    xs = [[0, 0], [999, 999], [1, 2]]
    with pytest.raises(gdref.NotConverged, match="condition number.*least_squares") as caught:
        gdref.fit(xs, [1, 2, 4])
    wanted = gdref.condition_number(gdref.z_score(xs).transform(xs))
    assert caught.value.condition_number == pytest.approx(wanted, rel=1e-9)
