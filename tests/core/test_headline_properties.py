"""The headline properties of gradient descent, each as one Hypothesis test."""

import math

import pytest
from hypothesis import assume, given, strategies as st

import gdref

from . import oracle
from .strategies import CONVENTIONS, MODEST, SMALL, problems, tables

SCALERS = st.sampled_from([gdref.z_score, gdref.min_max, gdref.mean_normalization])


@given(problems(SMALL), st.floats(1e-9, 1e9), CONVENTIONS)
def test_zero_step_at_a_minimum(problem, alpha, convention):
    """[STEP-3] Each row appears twice, as far above the line as below it, so the line is best."""
    xs, gaps, w, b = problem
    ys = [f + sign * gap for sign in (1, -1) for f, gap in zip(oracle.predictions(xs, w, b), gaps)]
    for step in gdref.simultaneous_step, gdref.sequential_step:
        assert step(xs * 2, ys, w, b, alpha, convention=convention) == (w, b)


@given(problems(SMALL, rows=(4, 8), features=(1, 2)), st.floats(0.1, 0.9), CONVENTIONS)
def test_convergence_on_convex_data(problem, share, convention):
    """[RATE-1] [RATE-4] From any start, at any α below the limit, as quickly as theory says."""
    xs, ys, w, b = problem
    condition = gdref.condition_number(xs)
    assume(condition < 100)
    alpha = share * gdref.max_learning_rate(xs, convention=convention)
    shrink = max(abs(1 - 2 * share), abs(1 - 2 * share / condition), 0.5)  # each step, at worst
    steps = math.ceil(math.log(1e-12) / math.log(shrink))
    run = gdref.descend(xs, ys, w=w, b=b, alpha=alpha, steps=steps, convention=convention)
    best, _ = oracle.least_squares(xs, ys)
    assert math.dist([*run.w, run.b], best) < 1e-10
    assert run.status == "converged"


@given(tables(st.integers(1, 9)), st.floats(1.01, 10), CONVENTIONS)
def test_divergence_at_large_alpha(table, share, convention):
    """[RATE-1] With positive data, a start at zero has error along the steepest direction."""
    xs, ys = table
    alpha = share * gdref.max_learning_rate(xs, convention=convention)
    run = gdref.descend(xs, ys, alpha=alpha, steps=2000, convention=convention)
    assert run.cost > 1e20 and run.status == "diverged"


@given(problems(SMALL, features=(1, 1)), st.booleans())
def test_sequential_is_not_simultaneous(problem, centred):
    """[SEQ-3] They give b the same step only if x is centred, or if w does not move."""
    xs, ys, w, b = problem
    if centred:
        xs, ys = xs + [[-x] for (x,) in xs], ys * 2
    w_together, b_together = gdref.simultaneous_step(xs, ys, w, b, alpha=0.25)
    w_in_turn, b_in_turn = gdref.sequential_step(xs, ys, w, b, alpha=0.25)
    assert w_together == w_in_turn
    assert (b_together == b_in_turn) == (sum(x for (x,) in xs) == 0 or w_together == w)


@given(problems(MODEST), SCALERS)
def test_scaling_keeps_the_predictions(problem, make_scaler):
    """[SCALE-5] A line on scaled features, once unscaled, predicts the same on the originals."""
    xs, _, scaled_w, scaled_b = problem
    scaler = make_scaler(xs)
    wanted = gdref.predict(scaler.transform(xs), scaled_w, scaled_b)
    w, b = scaler.unscale(scaled_w, scaled_b)
    rounding = 4 * 2**-52 * (20 * sum(map(abs, w)) + abs(b))  # the features lie within ±10
    assert gdref.predict(xs, w, b) == pytest.approx(wanted, rel=0, abs=rounding)
