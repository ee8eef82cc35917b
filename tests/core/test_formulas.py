"""Every formula equals the oracle's exact value, rounded once. [ROUND-1]"""

import math
from fractions import Fraction

import pytest
from hypothesis import assume, given, strategies as st

import gdref

from . import oracle
from .oracle import rounded
from .strategies import CONVENTIONS, FLOATS, MODEST, NUMBERS, SPARSE, UPDATES, problems, tables

ANY = problems(FLOATS, SPARSE, NUMBERS)
ALPHAS = st.floats(1e-300, 10)


def same(actual, wanted):
    return repr(actual) == repr(wanted)  # unlike ==, this tells -0.0 from 0.0, and 1 from 1.0


@given(ANY)
def test_predict(problem):
    """[MODEL-1]"""
    xs, _, w, b = problem
    assert same(gdref.predict(xs, w, b), list(map(rounded, oracle.predictions(xs, w, b))))


@given(ANY, CONVENTIONS)
def test_cost(problem, convention):
    """[COST-1] [COST-2]"""
    assert same(
        gdref.cost(*problem, convention=convention), rounded(oracle.cost(*problem, convention))
    )


@given(ANY, CONVENTIONS)
def test_gradient(problem, convention):
    """[GRAD-1]"""
    *dw, db = map(rounded, oracle.gradient(*problem, convention))
    assert same(gdref.gradient(*problem, convention=convention), (dw, db))


@given(ANY)
def test_best_intercept(problem):
    """[LSQ-3]"""
    xs, ys, w, _ = problem
    assert same(gdref.best_intercept(xs, ys, w), rounded(-oracle.mean(oracle.errors(xs, ys, w, 0))))


@given(ANY, ALPHAS, CONVENTIONS)
def test_simultaneous_step(problem, alpha, convention):
    """[STEP-1]"""
    xs, ys, w, b = problem
    *new_w, new_b = oracle.step(xs, ys, list(map(rounded, [*w, b])), alpha, convention)
    assert same(gdref.simultaneous_step(*problem, alpha, convention=convention), (new_w, new_b))


@given(problems(FLOATS, MODEST, NUMBERS), ALPHAS, CONVENTIONS)
def test_sequential_step(problem, alpha, convention):
    """[SEQ-1]"""
    xs, ys, w, b = problem
    try:
        point = oracle.step(xs, ys, list(map(rounded, [*w, b])), alpha, convention, "sequential")
    except OverflowError:
        point = [math.inf]
    if all(map(math.isfinite, point)):
        result = gdref.sequential_step(*problem, alpha, convention=convention)
        assert same(result, (point[:-1], point[-1]))
    else:
        with pytest.raises(gdref.InvalidInput, match="float range"):
            gdref.sequential_step(*problem, alpha, convention=convention)


@given(problems(FLOATS, MODEST, NUMBERS), ALPHAS, CONVENTIONS, UPDATES, st.integers(0, 5))
def test_the_moments_route_equals_the_row_by_row_route(problem, alpha, convention, update, steps):
    """[LOOP-1] [ROUND-3] [STOP-3]"""
    xs, ys, w, b = problem
    seen, update = [], update.upper().lower()  # as from a command line: another object
    settings = {"alpha": alpha, "steps": steps, "convention": convention, "update": update}
    run = gdref.descend(xs, ys, w=w, b=b, on_step=seen.append, **settings)

    path = [list(map(rounded, [*w, b]))]
    for _ in range(steps):
        try:
            point = oracle.step(xs, ys, path[-1], alpha, convention, update)
        except OverflowError:
            break
        if not all(map(math.isfinite, point)):
            break
        path.append(point)
    wanted = [
        (k, p[:-1], p[-1], rounded(oracle.cost(xs, ys, p[:-1], p[-1], convention)))
        for k, p in enumerate(path)
    ]
    assert same([(s.step, s.w, s.b, s.cost) for s in seen], wanted[1:])
    assert same((run.steps, run.w, run.b, run.cost), wanted[-1])
    assert run.steps == steps or run.status in ("diverged", "converged")
    assert run == gdref.descend(gdref.Moments(xs, ys), w=w, b=b, **settings)


@given(
    tables(FLOATS, SPARSE, NUMBERS),
    st.sampled_from(["z_score", "min_max", "mean_normalization"]),
    st.integers(0, 1),
)
def test_scalers(table, kind, ddof):
    """[SCALE-1] [SCALE-2] [SCALE-3] [SCALE-4]"""
    xs, _ = table
    assume(len(xs) > ddof)
    scaler = gdref.z_score(xs, ddof=ddof) if kind == "z_score" else getattr(gdref, kind)(xs)
    scaled = list(zip(*scaler.transform(xs)))
    for j, column in enumerate(zip(*xs)):
        column, spread = list(map(Fraction, column)), scaler.spreads[j]
        center = min(column) if kind == "min_max" else oracle.mean(column)
        assert same(scaler.centers[j], rounded(center))
        if len(set(column)) == 1:
            assert spread == 1
        elif kind != "z_score":
            assert spread == rounded(max(column) - min(column))
        elif spread < 1.7e308:
            assert oracle.is_nearest_root(spread, oracle.variation(column) / (len(xs) - ddof))
        if 0 < spread < math.inf:
            assert same(scaled[j], tuple(rounded((x - center) / Fraction(spread)) for x in column))


def test_a_spread_outside_the_float_range_still_scales():
    assert gdref.min_max([-1.7e308, 1.7e308]).transform([-1.7e308, 0, 1.7e308]) == [0, 0.5, 1]
    assert gdref.z_score([0, 5e-324]).transform([0, 5e-324]) == [-1, 1]


def test_a_deviation_on_a_tie_rounds_to_even_and_one_just_past_it_does_not():
    tie = 2**53 + 1
    assert gdref.z_score([-tie, tie]).spreads == [2.0**53]
    assert gdref.z_score([-tie, tie + Fraction(1, 10**60)]).spreads == [2.0**53 + 2]


@given(problems(MODEST), st.sampled_from([gdref.z_score, gdref.min_max, gdref.mean_normalization]))
def test_scaling_inverts(problem, make):
    """[SCALE-5]"""
    xs, _, w, b = problem
    scaler = make(xs)
    for row, back in zip(xs, scaler.inverse_transform(scaler.transform(xs))):
        assert back == pytest.approx(row, rel=0, abs=20 * 2**-52)  # the values lie within ±10
    own_w, _ = scaler.unscale(w, b)
    assert own_w == [rounded(Fraction(v) / Fraction(s)) for v, s in zip(w, scaler.spreads)]


def test_ddof_is_taken_from_the_rows_and_must_leave_one():
    """[SCALE-1]"""
    xs = [-6, 0, 0, 0, 0, 0, 0, 0, 0, 6]
    assert [gdref.z_score(xs, ddof=ddof).spreads for ddof in (2, 8)] == [[3], [6]]
    assert gdref.z_score([-6, 6, 0], ddof=2).spreads == [math.sqrt(72)]
    for ddof in 10, 11:
        with pytest.raises(gdref.InvalidInput, match="ddof must be below the number of rows"):
            gdref.z_score(xs, ddof=ddof)
