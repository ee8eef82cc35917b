"""[INPUT-1]"""

import copy
import math
import pickle
from array import array
from collections import UserDict, namedtuple
from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from types import MappingProxyType

import pytest

import gdref

XS, YS = [[1.0, 2.0], [2.0, 1.0], [4.0, 4.5]], [1.0, 2.0, 4.0]
WITH_YS = {
    "cost": lambda xs, ys: gdref.cost(xs, ys, [1, 2], 3),
    "gradient": lambda xs, ys: gdref.gradient(xs, ys, [1, 2], 3),
    "simultaneous_step": lambda xs, ys: gdref.simultaneous_step(xs, ys, iter([1, 2]), 3, 0.1),
    "sequential_step": lambda xs, ys: gdref.sequential_step(xs, ys, iter([1, 2]), 3, 0.1),
    "best_intercept": lambda xs, ys: gdref.best_intercept(xs, ys, [1, 2]),
    "descend": lambda xs, ys: gdref.descend(xs, ys, alpha=0.1, steps=3),
    "fit": gdref.fit,
    "least_squares": gdref.least_squares,
}
EVERY = WITH_YS | {
    "predict": lambda xs, _: gdref.predict(xs, [1, 2], 3),
    "max_learning_rate": lambda xs, _: gdref.max_learning_rate(xs),
    "condition_number": lambda xs, _: gdref.condition_number(xs),
    "z_score": lambda xs, _: gdref.z_score(xs).spreads,
    "min_max": lambda xs, _: gdref.min_max(xs).spreads,
    "transform": lambda xs, _: gdref.mean_normalization(XS).transform(xs),
}
BAD = [
    math.nan,
    math.inf,
    "1",
    b"1",
    None,
    1j,
    [1],
    Decimal("NaN"),
    Decimal("sNaN"),
    Decimal("-Inf"),
]
HUGE = [
    Decimal("1e999999999"),
    Decimal("1e-999999999"),
    Decimal("1." + "1" * 10**6),
    1 << 40000,
    Fraction(1, 1 << 40000),
]


@pytest.mark.parametrize("call", EVERY.values(), ids=EVERY)
def test_bad_xs_are_refused_by_place(call):
    for value in BAD + HUGE:
        with pytest.raises(
            gdref.InvalidInput, match="xs row 2, column 1 (must be a finite|is past)"
        ):
            call([*XS[:2], [4.0, value]], YS)
    for xs, message in [
        ([[1, 2], [3], [4, 5]], "length of xs row 1 must be 2, not 1"),
        ([[1, 2], 3, [4, 5]], "length of xs row 1 must be 2, not 1"),
        ([[], [], []], "length of xs row 0"),
        (None, "xs must be a sequence"),
        ("123", "xs must be a sequence"),
        ({1, 2, 3}, "xs must be a sequence.*A set has no order"),
        (frozenset({1, 2, 3}), "xs must be a sequence.*A set has no order"),
        (dict(enumerate(XS)), "xs must be a sequence.*Pass its values"),
        (MappingProxyType(dict(enumerate(XS))), "xs must be a sequence.*Pass its values"),
        (UserDict(enumerate(XS)), "xs must be a sequence.*Pass its values"),
        ([UserDict(enumerate(row)) for row in XS], "xs row 0 must be.*Pass its values"),
    ]:
        with pytest.raises(gdref.InvalidInput, match=message):
            call(xs, YS)
    with pytest.raises(gdref.InvalidInput, match="xs has no rows"):
        call([], [])


@pytest.mark.parametrize("call", WITH_YS.values(), ids=WITH_YS)
def test_bad_ys_are_refused_by_place(call):
    for value in BAD + HUGE:
        with pytest.raises(gdref.InvalidInput, match="ys row 1 "):
            call(XS, [1.0, value, 4.0])
    with pytest.raises(gdref.InvalidInput, match="differ in length: ys has no row 2"):
        call(XS, YS[:2])
    with pytest.raises(gdref.InvalidInput, match="differ in length: xs has no row 3"):
        call(iter(XS), iter(YS + [1]))


@pytest.mark.parametrize("call", EVERY.values(), ids=EVERY)
def test_any_iterable_serves_and_none_is_changed(call):
    xs, ys = copy.deepcopy((XS, YS))
    wanted = call(xs, ys)
    assert (xs, ys) == (XS, YS)
    assert call((iter(row) for row in XS), iter(YS)) == wanted
    assert call(tuple(array("d", row) for row in XS), array("d", YS)) == wanted
    assert call([list(map(Decimal, row)) for row in XS], map(Fraction, YS)) == wanted


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"alpha": 0}, "alpha must be above 0"),
        ({"alpha": -1}, "alpha must be above 0"),
        ({"alpha": math.nan}, "alpha must be a finite number"),
        ({"alpha": 10**5000}, "alpha must be in the float range"),
        ({"steps": -1}, "steps must be a whole number"),
        ({"steps": 1.5}, "steps must be a whole number"),
        ({"min_step": -1}, "min_step must be above 0"),
        ({"w": [1]}, "length of w must be 2, not 1"),
        ({"w": 1}, "length of w must be 2, not 1"),
        ({"w": [1, "2"]}, r"w\[1\] must be a finite number, not '2'"),
        ({"b": None}, "b must be a finite number"),
        ({"convention": "rmse"}, "convention must be half_mse or mse or half_sse or sse"),
        ({"w": {1, 2}}, "w must be a list of 2 numbers.*A set has no order"),
        ({"steps": -(10**5000)}, "steps must be a whole number"),
        ({"min_step": [0.1, 0.2]}, "min_step must be a finite number"),
        ({"on_step": []}, "on_step must be a function"),
        ({"on_step": 5}, "on_step must be a function"),
        ({"convention": ["mse"]}, "convention must be"),
        ({"update": "batch"}, "update must be simultaneous or sequential"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(gdref.InvalidInput, match=message):
        gdref.descend(XS, YS, **{"alpha": 0.1, "steps": 1, **settings})


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: gdref.fit(gdref.Moments()), "xs has no rows"),
        (lambda: gdref.fit(XS), "ys must be a sequence"),
        (lambda: gdref.fit(gdref.Moments(XS, YS), YS), "ys must be left out"),
        (lambda: gdref.Moments(XS, YS) + gdref.Moments(YS, YS), "features must be 2, not 1"),
        (lambda: gdref.fit([[1.5] * 2001], [1]), "features must be at most 2000"),
        (lambda: gdref.fit([1.0] * 1500 + [None], [1] * 1501), "xs row 1500 "),
        (lambda: gdref.Moments() + 1, "right side of [+] must be Moments, not 1"),
        (lambda: 1 + gdref.Moments(), "left side of [+] must be Moments, not 1"),
        (lambda: gdref.Moments().add([1.5] * 2001, 1), "features must be at most 2000"),
        (lambda: gdref.least_squares(XS, YS, intercept="no"), "intercept must be True or False"),
        (lambda: gdref.fit([date(2020, 1, 1)], [1]), "xs row 0 must be.*Divide times by a unit"),
        (lambda: gdref.fit([1], [timedelta(1)]), "ys row 0 must be.*Divide times by a unit"),
        (lambda: gdref.fit(XS, XS), "length of ys row 0 must be 1, not 2"),
        (lambda: gdref.predict([1650, 3], [1, 2], 0), "xs must be a list of rows"),
        (lambda: gdref.predict([1650, 3, 5], [1, 2], 0), "length of w must be 1, not 2"),
        (lambda: gdref.minimize([1], [0], alpha=1, steps=1), "gradient must be a function"),
        (lambda: gdref.minimize(list, [0], alpha=1, steps=1, on_step=[]), "on_step must be a"),
        (lambda: gdref.Moments(XS, YS).add({"a": 1, "b": 2}, 1), "xs row 3 .*Pass its values"),
        (lambda: gdref.least_squares(XS, YS, intercept=Decimal("sNaN")), "True or False"),
        (lambda: gdref.least_squares(XS, YS, intercept=2), "True or False"),
        (lambda: gdref.minimize(lambda _: [Decimal("sNaN")], 1, alpha=1, steps=1), "a finite"),
        (lambda: gdref.z_score([1], ddof=1), "ddof must be below the number of rows"),
        (
            lambda: gdref.z_score([Fraction(1, 2**9999 + k) for k in range(99)]),
            "common denominator",
        ),
        (lambda: gdref.minimize(lambda p: [1, 2], [0], alpha=1, steps=1), "length of gradient"),
        (
            lambda: gdref.minimize(lambda p: [math.nan], [0], alpha=1, steps=1),
            r"gradient\[0\] must be a finite",
        ),
    ],
)
def test_other_refusals(call, message):
    with pytest.raises(gdref.InvalidInput, match=message):
        call()


def test_errors_are_value_errors_and_cross_processes():
    with pytest.raises(ValueError) as caught:
        gdref.fit([2**70 + 7 * i for i in range(5)], [0.1, 0.2, 0.3, 0.4, 0.6])
    lost = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(lost, gdref.GdrefError) and lost.result == caught.value.result


def test_results_are_immutable():
    for result, name in (gdref.fit(XS, YS), "b"), (gdref.z_score(XS), "centers"):
        with pytest.raises(AttributeError):
            setattr(result, name, 0)


@pytest.mark.parametrize("kind", [float, int, Decimal, Fraction])
def test_a_bad_value_is_found_in_a_column_of_its_own_type(kind):
    for value in BAD + HUGE:
        if type(value) is kind:
            with pytest.raises(gdref.InvalidInput, match="xs row 1 (must be a finite|is past)"):
                gdref.min_max([kind(1), value])


def test_the_size_limit_from_both_sides():
    largest = (1 << 32768) - 1
    for value in largest, Fraction(largest), Fraction(1, largest):
        assert gdref.Moments([value], [1]).rows == 1
    for value in largest + 1, Fraction(-largest - 1), Fraction(1, largest + 1):
        with pytest.raises(gdref.InvalidInput, match="size limit"):
            gdref.Moments([value], [1])


@pytest.mark.parametrize("call", WITH_YS.values(), ids=WITH_YS)
def test_ys_may_be_a_column_and_a_dict_s_views_have_an_order(call):
    assert call(XS, [[y] for y in YS]) == call(XS, YS)
    table = dict(zip(map(tuple, XS), YS))
    assert call(table.keys(), table.values()) == call(XS, YS)


def test_a_number_serves_as_w_for_one_feature():
    assert gdref.predict([1, 2], 2, 3) == [5, 7]
    assert gdref.min_max([0, 4]).unscale(2, 3) == ([0.5], 3)
    for step in gdref.simultaneous_step, gdref.sequential_step:
        assert step(YS, YS, 2, 3, 0.1) == step(YS, YS, [2], 3, 0.1)
    assert gdref.descend(YS, YS, w=2, alpha=1, steps=0).w == [2]


def test_an_array_of_32_bit_floats_keeps_its_allowance():
    rows = [array("f", [c, c * 1.8 + 32]) for c in (3.1, 7.7, 12.4, 15.9)]
    for given in rows, map(memoryview, rows):
        assert gdref.least_squares(given, [1, 2, 3, 4]).dependent == [1]


def test_a_method_named_format_does_not_hide_an_array_s_type():
    class Array:  # as in pyarrow 12 to 21
        type = "float"

        def format(self): ...

        def to_pylist(self):
            return [2.0**23 + k for k in range(4)]

    assert gdref.least_squares(Array(), range(4)).dependent == [0]
    assert gdref.least_squares(Array().to_pylist(), range(4)).dependent == []


def test_a_row_s_fields_may_have_any_name():
    row = namedtuple("row", "columns tolist")
    assert gdref.fit([row(*x) for x in XS], YS) == gdref.fit(XS, YS)
