"""What holds for gdref beyond the properties that gdref/conformance asks of everyone."""

import cProfile
import math
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import assume, given, strategies as st

import gdref
from gdref.derivatives import slope_from_sums
from gdref.descent import repeat_until_settled
from gdref.mse import J_from_sums

from . import oracle
from .strategies import CONVENTIONS, FLOATS, MODEST, SMALL, UPDATES, problems, tables

XS, YS = [1, 2, 3, 4, 5], [5, 7, 9, 11, 13]
NEARLY = Fraction(1, 10**12)


@given(tables(MODEST))
def test_the_step_is_within_rounding_at_other_minima(table):
    line, alpha = gdref.least_squares(*table), gdref.max_learning_rate(table[0]) / 2
    assume(not line.dependent)
    w, b = gdref.simultaneous_step(*table, line.w, line.b, alpha)
    # alpha·H has norm 1, so the step is no longer than the point's rounding, and is then rounded.
    assert math.dist([*w, b], [*line.w, line.b]) <= math.hypot(*map(math.ulp, [*line.w, line.b]))


@given(tables(FLOATS, MODEST, SMALL, features=(1, 5)), CONVENTIONS)
def test_the_learning_rate_limit_is_2_over_the_largest_eigenvalue(table, convention):
    """[RATE-1]"""
    limit = gdref.max_learning_rate(table[0], convention=convention)
    assume(limit > 1e-300)
    hessian, largest = oracle.hessian(table[0], convention), 2 / Fraction(limit)
    assert oracle.exceeds_every_eigenvalue(largest * (1 + NEARLY), hessian)
    assert not oracle.exceeds_every_eigenvalue(largest * (1 - NEARLY), hessian)


@given(
    tables(MODEST, SMALL, rows=(2, 7)),
    st.sampled_from([1, 1e-9, 1e30, 1e-140]),
    st.sampled_from([0, 10**9]),
)
def test_the_condition_number(table, scale, offset):
    """[SCALE-6]"""
    xs = [[(row[0] + offset) * scale, *row[1:]] for row in table[0]]
    condition = gdref.condition_number(xs)
    if oracle.least_squares(xs, table[1])[1]:
        assert condition == math.inf
        return
    negated = [[-value for value in row] for row in oracle.hessian(xs)]
    smallest = 2 / Fraction(gdref.max_learning_rate(xs)) / Fraction(condition)
    assert oracle.exceeds_every_eigenvalue(-smallest * (1 - NEARLY), negated)
    assert not oracle.exceeds_every_eigenvalue(-smallest * (1 + NEARLY), negated)


@given(problems(MODEST, SMALL), st.floats(0.01, 3), st.sampled_from([0, 3, 400]), UPDATES)
def test_status_tells_the_truth(problem, share, steps, update):
    """[STOP-2] [SEQ-2]"""
    xs, ys, w, b = problem
    hessian = oracle.hessian(xs)
    limit = gdref.max_learning_rate(xs)
    if update == "sequential":
        limit = float(2 / max(row[j] for j, row in enumerate(hessian)))
    run = gdref.descend(xs, ys, w=w, b=b, alpha=share * limit, steps=steps, update=update)

    *best_w, best_b = oracle.least_squares(xs, ys)[0]
    excess = oracle.cost(xs, ys, run.w, run.b, "sse") - oracle.cost(xs, ys, best_w, best_b, "sse")
    size = oracle.variation(ys) or sum(Fraction(y) ** 2 for y in ys) or len(ys)
    noise = Fraction(oracle.rounded_squares(ys), 2**104)
    if excess <= Fraction(size, 2**40) + noise:
        assert run.status == "converged"
    elif share < 1 or update == "simultaneous":
        assert run.status == ("diverged" if share * limit >= limit else "max_steps")
    elif len(w) == 1 and hessian[0][0] != hessian[0][1] ** 2:
        # The sweep is a 2-by-2 matrix, whose eigenvalues follow from its trace and determinant.
        (p, q), (_, r) = ([Fraction(share * limit) * value for value in row] for row in hessian)
        determinant, trace = (1 - p) * (1 - r), 2 - p - r + q * q
        margin = min(1 - abs(determinant), 1 + trace + determinant)
        assert run.status == ("max_steps" if margin > 0 else "diverged")


def test_just_past_the_limit_it_has_diverged_though_the_cost_still_falls():
    limit, costs = gdref.max_learning_rate(XS), []
    run = gdref.descend(
        XS, YS, w=[2.8], alpha=limit * 1.0001, steps=10, on_step=lambda s: costs.append(s.cost)
    )
    assert costs == sorted(costs, reverse=True) and run.status == "diverged"
    assert gdref.descend(XS, YS, alpha=limit * 0.999, steps=20_000).status == "converged"
    assert gdref.descend(XS, YS, alpha=limit * 1.001, steps=20_000).cost > 1e30


def test_a_diverging_run_returns_its_last_finite_parameters():
    """[STOP-3]"""
    run = gdref.descend(XS, YS, alpha=1, steps=10_000)
    assert run.status == "diverged" and run.cost == math.inf and 1e306 < abs(run.w[0]) < math.inf
    assert math.isinf(gdref.simultaneous_step(XS, YS, run.w, run.b, 1)[0][0])


@given(tables(SMALL, rows=(2, 6)))
def test_a_tiny_alpha_is_slow_and_is_not_called_converged(table):
    """[STOP-1]"""
    start = gdref.cost(*table, [0] * len(table[0][0]), 0)
    assume(start > 1.01 * gdref.least_squares(*table).cost)
    slow = gdref.descend(*table, alpha=1e-12, steps=100)
    assert slow.status == "max_steps" and start * (1 - 1e-7) < slow.cost < start
    stopped = gdref.descend(*table, alpha=1e-12, steps=100, min_step=1e-6)
    assert (stopped.status, stopped.steps) == ("small_step", 1)


def test_min_step_stops_at_the_first_small_step():
    path = [[0.0, 0.0]]
    run = gdref.descend(
        XS, YS, alpha=0.1, steps=10**6, min_step=1e-3, on_step=lambda s: path.append([*s.w, s.b])
    )
    moves = [max(abs(a - b) for a, b in zip(*pair)) for pair in pairwise(path)]
    assert len(moves) == run.steps and moves[-1] < 1e-3 <= min(moves[:-1])


@pytest.mark.parametrize("y", [0, 7, 0.1])
def test_constant_y_can_converge(y):
    assert gdref.descend(XS, [y] * 5, w=[1], alpha=0.1, steps=2000).status == "converged"


@given(st.floats(0.01, 2), st.sampled_from([-1, 1]))
def test_a_non_convex_cost_ends_in_the_minimum_on_the_start_s_side(distance, side):
    """[ANY-1]"""
    search = gdref.minimize(
        lambda p: [4 * p[0] * (p[0] ** 2 - 1)], [side * distance], alpha=0.05, steps=500
    )
    assert search.point == pytest.approx([side], rel=1e-15) and search.status == "max_steps"


@pytest.mark.parametrize(
    "slope", [lambda x: x**3, lambda x: x * x * x, lambda x: 2 * x * x * x - x * x * x]
)
def test_minimize_says_diverged_on_overflow(slope):
    search = gdref.minimize(lambda point: [slope(point[0])], [10], alpha=1, steps=100)
    assert search.status == "diverged" and math.isfinite(search.point[0])


def test_minimize_is_the_same_loop_as_descend():
    def gradient(point):
        dw, db = gdref.gradient(XS, YS, point[:-1], point[-1])
        point.clear()  # a careless callback must not disturb the run
        return [*dw, db]

    visits, settings = [], {"alpha": 0.1, "steps": 500, "min_step": 0.01}
    search = gdref.minimize(gradient, [0, 0], on_step=visits.append, **settings)
    run = gdref.descend(XS, YS, **settings)
    assert (search.point, search.steps, search.status) == ([*run.w, run.b], run.steps, "small_step")
    assert (visits[-1].step, visits[-1].point) == (run.steps, search.point)


@given(
    tables(SMALL, rows=(3, 8), features=(1, 1)), st.sampled_from([(1000, 0), (1, 500), (0.001, 0)])
)
def test_scaling_cuts_the_steps_on_badly_scaled_data(table, distortion):
    """[SCALE-6]"""
    assume(
        not gdref.least_squares(*table).dependent
        and (gdref.least_squares(*table).r_squared or 0) > 0.01
    )
    assume(abs(gdref.least_squares(*table).b) > 0.5)
    xs, ys = [x * distortion[0] + distortion[1] for (x,) in table[0]], table[1]

    def status(xs, steps):
        return gdref.descend(xs, ys, alpha=gdref.max_learning_rate(xs) / 2, steps=steps).status

    assert status(gdref.z_score(xs).transform(xs), 1) == "converged"
    assert status(xs, 200) == "max_steps"


@pytest.mark.parametrize("update", ["simultaneous", "sequential"])
@pytest.mark.parametrize("alpha", [0.1, 0.16, 0.169])
def test_skipping_the_settled_part_of_a_run_changes_no_bit(alpha, update):
    ys, path = [0.3, 1.1, 0.2, 1.9, 2.3], []
    settings = {"alpha": alpha, "update": update}
    gdref.descend(XS, ys, steps=9000, on_step=path.append, **settings)
    for steps in 119, 120, 121, 240, 8998, 8999, 9000:
        run, step = gdref.descend(XS, ys, steps=steps, **settings), path[steps - 1]
        assert (run.steps, run.w, run.b, run.cost) == (steps, step.w, step.b, step.cost)


@pytest.mark.parametrize("steps, w", [(10**30, 0), (10**30 + 1, 2)])
def test_a_run_that_goes_round_ends_where_its_last_step_does(steps, w):
    run = gdref.descend([-1, 1], [-1, 1], alpha=2, steps=steps)
    assert (run.w, run.steps, run.status) == ([w], steps, "diverged")


def test_a_run_may_stop_on_the_last_step_of_a_lap():
    path = [[0.0, 0.0]]
    gdref.descend(XS, YS, alpha=0.01, steps=240, on_step=lambda s: path.append([*s.w, s.b]))
    for last in 120, 121, 240:
        move = max(abs(a - b) for a, b in zip(path[last], path[last - 1]))
        run = gdref.descend(XS, YS, alpha=0.01, steps=999, min_step=move * 1.000001)
        assert (run.steps, run.status) == (last, "small_step")


@given(problems(MODEST, FLOATS, rows=(1, 2), features=(5, 6)), st.floats(1e-9, 1), UPDATES)
def test_with_more_features_than_rows_the_bits_are_the_same(problem, alpha, update):
    """[ROUND-3]"""
    xs, ys, w, b = problem
    streamed = gdref.Moments()
    for row in zip(xs, ys):
        streamed.add(*row)
    settings = {"w": w, "b": b, "alpha": alpha, "steps": 3, "update": update}
    assert gdref.descend(xs, ys, **settings) == gdref.descend(streamed, **settings)


@pytest.mark.parametrize("kind", [int, Fraction])
def test_minimize_says_diverged_when_an_exact_gradient_outgrows_floats(kind):
    search = gdref.minimize(lambda point: [kind(point[0]) ** 3], [10], alpha=1, steps=100)
    assert search.status == "diverged" and math.isfinite(search.point[0])


def test_a_move_of_exactly_min_step_is_not_small():
    """[STOP-1]"""
    for min_step, steps in (0.5, 3), (math.nextafter(0.5, 1), 1), (0, 3):
        assert gdref.minimize(lambda _: 1, 0, alpha=0.5, steps=3, min_step=min_step).steps == steps


@pytest.mark.parametrize("period", [1, 2, 3, 5, 6, 7])
@pytest.mark.parametrize("steps", [1000, 1001, 1002, 1090])
def test_laps_are_skipped_whole_whatever_the_period(period, steps):
    step, seen = lambda theta: [(theta[0] + 1) % period], {}
    end = repeat_until_settled(step, [0.0], steps, 0, after_step=seen.__setitem__)
    assert end == ([steps % period], steps, "max_steps")
    assert all(theta == [taken % period] for taken, theta in seen.items())
    assert len(seen) == (steps if period == 7 else 120 + steps % 120)


@pytest.mark.parametrize("first", [-1, 0, 1])
def test_a_nan_after_the_first_step_is_divergence_wherever_that_step_went(first):
    slopes = iter([first, math.nan])
    search = gdref.minimize(lambda _: next(slopes), [0], alpha=1, steps=5)
    assert (search.point, search.steps, search.status) == ([-first], 1, "diverged")


@pytest.mark.parametrize("update", ["simultaneous", "sequential"])
@pytest.mark.parametrize("xs", [XS, [list(range(i, i + 40)) for i in XS]], ids=["tall", "wide"])
def test_each_step_and_the_cost_enter_the_modules_that_a_reader_is_sent_to(xs, update):
    def calls(steps):
        with cProfile.Profile() as profile:
            gdref.descend(xs, YS, alpha=1e-9, steps=steps, update=update)
        counts = {entry.code: entry.callcount for entry in profile.getstats()}
        return counts[slope_from_sums.__code__], counts[J_from_sums.__code__]

    (slopes_in_one, costs), (slopes_in_two, _) = calls(1), calls(2)
    assert slopes_in_two - slopes_in_one == gdref.Moments(xs, YS).features + 1 and costs > 0
