"""`check(...)` from a notebook or a test, and the black box through it."""

import random
import statistics
import sys

import pytest
from hypothesis.configuration import set_hypothesis_home_dir, storage_directory

import gdref
from gdref.conformance import check
from gdref.conformance.cases.gentle import gentle_cases
from gdref.conformance.protocol import flattened
from gdref.conformance.settings import Declaration

from ..subjects.gallery import GALLERY
from ..subjects.routine import Routine

RIGHT = Routine()


def test_a_report_is_ok_or_not_and_displays_as_text(capsys):
    def chatty(xs, ys, w, b):
        print("computing")
        return 2 * RIGHT.cost(xs, ys, w, b)

    right, wrong = check(cost=chatty, convention="mse"), check(cost=chatty)
    assert (right.ok, bool(right), wrong.ok, bool(wrong)) == (True, True, False, False)
    assert repr(right) == str(right) and "Declared: convention='mse'" in repr(right)
    assert repr(wrong).startswith("MISTAKE other-convention")
    assert "check(cost=..., convention='mse')" in repr(wrong)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    "keywords, words",
    [
        ({"decend": RIGHT.descend}, "Is it descend?"),
        ({"descend": 3}, "must be a function"),
        ({}, "none of the operations"),
        ({"cost": RIGHT.cost, "convention": "MSE"}, "convention must be one of"),
        ({"cost": RIGHT.cost, "digits": 0}, "digits must be a whole number, 1 or more"),
        ({"cost": RIGHT.cost, "seed": "3"}, "seed must be a whole number, 0 or more, not '3'"),
        ({"cost": RIGHT.cost, "only": 3}, "only must be a name or a list of them"),
        ({"cost": RIGHT.cost, "start": 1}, "start must be two numbers"),
        ({"cost": RIGHT.cost, "start": [1, 1e6 + 1]}, "of at most 1000000 in size"),
        ({"cost": RIGHT.cost, "start": (1, 1e6), "zero_start": True}, "not both"),
        ({"cost": RIGHT.cost, "min_step": -1}, "min_step must be a finite number above 0"),
        ({"cost": RIGHT.cost, "min_features": 3, "max_features": 2}, "must not be above"),
        ({"cost": RIGHT.cost, "min_features": 21}, "at most 20"),
        ({"cost": RIGHT.cost, "fit": RIGHT.least_squares}, "only with a tolerance"),
        ({"cost": RIGHT.cost, "tolerance": 0.1}, "does not offer"),
        ({"cost": RIGHT.cost, "require": "descend"}, "does not offer descend"),
        ({"cost": RIGHT.cost, "skip": ["COST-1", "COST-3"]}, "nothing was checked"),
        ({"cost": RIGHT.cost, "only": "STOP-2"}, "under these declarations"),
    ],
)
def test_a_call_that_would_check_too_little_is_an_error(keywords, words):
    with pytest.raises(gdref.GdrefError) as caught:
        check(**keywords)
    assert words in str(caught.value)


def test_the_users_hypothesis_folder_stays_as_it_was_set(tmp_path):
    set_hypothesis_home_dir(tmp_path)
    try:
        assert check(cost=RIGHT.cost, seed=12345).ok  # a new seed, so that it draws
        folder = storage_directory()
        assert getattr(folder, "path", folder) == tmp_path
    finally:
        set_hypothesis_home_dir(None)


@pytest.mark.parametrize(
    "predict, words",
    [
        (lambda xs, w, b: (x[99] for x in xs), "IndexError: list index out of range"),
        (lambda xs, w, b: (float("one") for x in xs), "ValueError: could not convert"),
        (lambda xs, w, b: sys.exit(3), "SystemExit: 3"),
        (lambda xs, w, b: set(RIGHT.predict(xs, w, b)), "which is not all numbers"),
    ],
)
def test_an_error_in_a_function_or_in_what_it_returns_is_a_finding(predict, words):
    report = check(predict=predict)
    assert not report.ok and words in report.text


@pytest.mark.parametrize("module", ["numpy_version", "scipy_like.costs"])
def test_a_users_module_with_a_librarys_name_in_its_own_is_checked(module):
    def cost(xs, ys, w, b):
        return 0.0

    cost.__module__ = module
    assert not check(predict=RIGHT.predict, cost=cost).ok


def own_descent(routine):
    def fit(xs, ys):
        start = random.Random(len(xs))
        w = [start.gauss(0, 1) for _ in xs[0]]
        return routine.descend(xs, ys, w, start.random(), alpha=0.01, steps=1000)

    return fit


@pytest.mark.parametrize("name", ["mse", "sse", "w-then-b"])
def test_a_black_box_may_take_any_path(name):
    report = check(fit=own_descent(GALLERY[name][0]), tolerance=0.001)
    assert report.ok and "not the steps that it took" in str(report)


@pytest.mark.parametrize("features", [1, 2, 9])
def test_the_usual_settings_come_close_on_gentle_data(features):
    limits = {"min_features": features, "max_features": features}
    assert check(fit=own_descent(RIGHT), tolerance=0.001, **limits).ok


def test_gentle_data_is_stable_under_every_convention():
    for features in range(1, 4):
        for case in gentle_cases(Declaration(min_features=features)):
            assert gdref.max_learning_rate(case.xs, convention="sse") > 0.01


def shifted(by):
    def fit(xs, ys):
        w, b = RIGHT.least_squares(xs, ys)
        return w, b + by * statistics.pstdev(ys)

    return fit


def test_the_tolerance_is_in_deviations_of_y():
    assert check(fit=shifted(0.0099), tolerance=0.01).ok
    assert "by 0.0101 times y's standard" in str(check(fit=shifted(0.0101), tolerance=0.01))


def through_the_origin(xs, ys):
    return gdref.least_squares(xs, ys, intercept=False).w, 0


def left_centred(xs, ys):
    return RIGHT.least_squares(xs, ys)[0], RIGHT.mean(ys)


@pytest.mark.parametrize(
    "fit, words",
    [
        (through_the_origin, "Its intercept is exactly 0"),
        (left_centred, "the best line is"),
        (
            lambda xs, ys: RIGHT.descend(xs, ys, [0] * len(xs[0]), 0, 0.01, 200),
            "not have converged",
        ),
        (own_descent(GALLERY["first-row"][0]), "the best line is"),
        (lambda xs, ys: RIGHT.least_squares(xs[:64], ys[:64]), "the best line is"),
        (lambda xs, ys: [min(v, 100) for v in flattened(RIGHT.least_squares(xs, ys))], "100"),
        (
            lambda xs, ys: flattened(RIGHT.least_squares(xs, ys))[:4] + [0] * (len(xs[0]) - 3),
            "0, 0",
        ),
        (lambda xs, ys: ([float("nan")] * len(xs[0]), 0), "nan"),
    ],
)
def test_a_black_box_that_ends_elsewhere_fails(fit, words):
    report = check(fit=fit, tolerance=0.01)
    assert not report.ok and words in str(report)


@pytest.mark.parametrize(
    "own, works",
    [
        ({"alpha": 0.01}, True),
        ({"steps": 700}, True),
        ({"alpha": 1e-4}, False),
        ({"steps": 3}, False),
    ],
)
def test_the_black_box_is_suggested_where_it_would_pass(own, works):
    def descend(**given):
        return RIGHT.descend(**given | own)

    def fit(xs, ys):
        return descend(xs=xs, ys=ys, w=[0.0], b=0.0, alpha=0.01, steps=1000)

    advice = "in place of descend, with tolerance=0.01"
    assert (advice in str(check(descend=descend, max_features=1))) == works
    assert check(fit=fit, tolerance=0.01, max_features=1).ok == works


def test_the_black_box_is_not_suggested_for_a_wrong_formula():
    assert "tolerance" not in str(check(descend=GALLERY["ascent"][0].descend))
