"""The specification's worked examples, and small inputs that established tools get wrong."""

import csv

import pytest

import gdref

XS, YS = [1, 2, 3, 4, 5], [5, 7, 9, 11, 13]


def half_sse(alpha, steps, **options):
    return gdref.descend(XS, YS, alpha=alpha, steps=steps, convention="half_sse", **options)


def test_a_thousand_small_steps_stop_short():
    assert half_sse(0.001, 0).cost == 222.5
    assert (half_sse(0.001, 1).w, half_sse(0.001, 1).b) == ([0.155], 0.045)
    run = half_sse(0.001, 1000)
    assert (round(run.w[0], 10), round(run.b, 10)) == (2.2701316223, 2.0247391312)
    assert run.status == "max_steps"


def test_the_two_updates_have_different_limits():
    assert half_sse(0.035, 1000).status == "diverged"
    assert half_sse(0.035, 1000, update="sequential").status == "converged"


@pytest.mark.parametrize(
    "alpha, stable", [(0.036, 1), (0.0399, 1), (0.0401, 0), (0.199, 0), (0.21, 1), (0.219, 0)]
)
def test_sequential_is_stable_below_1_25th_and_again_past_1_5th(alpha, stable):
    """[SEQ-2]"""
    assert half_sse(alpha, 2, update="sequential").status == ("max_steps" if stable else "diverged")
    run = half_sse(alpha, 5000, update="sequential")
    assert run.status == "converged" if stable else run.cost > 1e6


@pytest.mark.parametrize("update", ["simultaneous", "sequential"])
def test_exactly_at_the_limit_is_diverged(update):
    assert gdref.descend([-1, 1], [0, 1], alpha=2, steps=3, update=update).status == "diverged"


def test_trying_intercepts_only_brackets_the_best():
    data = [0.5, 2.3, 2.9], [1.4, 1.9, 3.2]
    best = gdref.best_intercept(*data, [0.64])
    assert best == pytest.approx(0.950666666666666667, rel=1e-15)
    assert all(gdref.cost(*data, [0.64], k / 4) > gdref.cost(*data, [0.64], best) for k in range(8))


def test_zero_slope_stays():
    assert gdref.minimize(lambda p: [2 * (p[0] - 5)], [5], alpha=0.1, steps=9).point == [5]


def test_the_course_exercise(data):
    with open(data / "tables" / "ex1data1.txt") as file:
        xs, ys = zip(*(map(float, row) for row in csv.reader(file)))
    assert gdref.cost(xs, ys, [0], 0) == 32.07273387745567
    run, best = gdref.descend(xs, ys, alpha=0.01, steps=1500), gdref.least_squares(xs, ys)
    assert (round(run.w[0], 4), round(run.b, 4)) == (1.1664, -3.6303)
    assert (round(best.w[0], 5), round(best.b, 5)) == (1.19303, -3.89578)


@pytest.mark.parametrize("solve", [gdref.fit, gdref.least_squares])
@pytest.mark.parametrize(
    "xs, ys, w, b",
    [
        (
            [(1e7, 1), (3e7, 0), (4e7, 0), (6e7, 1), (8e7, 1), (9e7, 0)],
            [26, 8, 9, 31, 33, 14],
            [1e-7, 20],
            5,
        ),
        (
            [1700000000 + 60 * i for i in range(5)],
            [10 + 3 * i for i in range(5)],
            [0.05],
            -84999990,
        ),
        ([0.1, 0.1, 0.1], [1, 2, 4], [0], 7 / 3),
        ([100, 200, 300, 400, 500], [210, 410, 610, 810, 1010], [2], 10),
        ([(1, 5), (2, 3), (4, 4), (7, 1)], [3, 6, 12, 21], [3, 0], 0),
    ],
)
def test_small_inputs(solve, xs, ys, w, b):
    line = solve(xs, ys)
    assert (line.w, line.b) == (w, b)


def test_small_inputs_to_scalers():
    assert gdref.z_score([0.1] * 3).transform([0.1] * 3) == [0, 0, 0]
    tiny = [1e-16, 2e-16, 4e-16]
    assert gdref.min_max(tiny).transform(tiny) == pytest.approx([0, 1 / 3, 1], rel=2**-52, abs=0)
    times = [1_700_000_000 * 10**9 + k for k in (0, 2)]
    assert gdref.z_score(times).transform(times) == [-1, 1]
