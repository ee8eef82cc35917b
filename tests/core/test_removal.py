"""Rows can be taken out of `Moments` again, exactly. [ROUND-5]"""

import itertools
import math
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

import gdref
from gdref import Moments, _possible
from gdref._arrays import float16
from gdref._wide import is_wide_possible

from .strategies import FLOATS, MODEST, NUMBERS, SMALL, tables
from .test_moments import outcome

IMPOSSIBLE = "these sums are impossible"
SOLVERS = [
    gdref.fit,
    gdref.least_squares,
    gdref.max_learning_rate,
    gdref.condition_number,
    lambda moments: gdref.descend(moments, alpha=0.01, steps=3),
]


def moments_of(rows):
    return Moments([x for x, _ in rows], [y for _, y in rows])


@given(tables(FLOATS, MODEST, NUMBERS, rows=(1, 9)), st.randoms(use_true_random=False))
def test_any_adds_and_removals_leave_the_moments_of_the_rows_that_remain(table, rng):
    moments, kept, gone = Moments(), [], []
    for row in zip(*table):
        moments.add(*row)
        kept.append(row)
        while kept and rng.random() < 0.3:
            gone.append(kept.pop(rng.randrange(len(kept))))
            moments.remove(*gone[-1])
    fresh = moments_of(kept)
    for rest in moments, Moments(*table) - moments_of(gone):
        assert rest == fresh and rest.features == fresh.features
        assert rest.to_text() == fresh.to_text()  # which holds the allowance for rounding too
        for solve in SOLVERS:
            assert outcome(solve, rest) == outcome(solve, fresh)


def test_an_outlier_takes_its_allowance_for_rounding_with_it():
    rows = [([c, c * 1.8 + 32], c * c) for c in (3.1, 7.7, 12.4, 15.9)]
    moments = moments_of([*rows, ([1e18, -1e18], 1e18)])
    moments.remove([1e18, -1e18], 1e18)
    assert gdref.fit(moments) == gdref.fit(moments_of(rows))
    assert gdref.fit(moments).dependent == [1]


@pytest.mark.parametrize(
    "reading",
    [lambda i: 5e-324 if i == 9 else i / 7, lambda i: Fraction(1, 10**6 + i)],
    ids=["a tiny value", "ever new denominators"],
)
def test_the_sums_do_not_grow_with_the_rows_that_have_passed(reading):
    rows = [([reading(i), i % 5], reading(i)) for i in range(1000)]
    window = moments_of(rows[:4])
    for old, new in zip(rows, rows[4:]):
        window.add(*new)
        window.remove(*old)
    assert len(pickle.dumps(window)) < 1.5 * len(pickle.dumps(moments_of(rows[-4:])))


@pytest.mark.parametrize(
    "xs, ys, x, y, message",
    [
        ([], [], 1, 2, IMPOSSIBLE),  # a negative count
        ([1], [2], 1, 3, IMPOSSIBLE),  # sums with no rows
        ([1, 2, 3], [2, 4, 7], 9, 4, IMPOSSIBLE),  # a negative variance
        ([1, 2, 3, 4], [1, 2, 3, 4], 2, 3, IMPOSSIBLE),  # a correlation above 1
        ([0, 4], [0, 0], 2, 0, IMPOSSIBLE),  # one row that varies
        ([0, 0, 6], [0, 6, 0], 2, 2, IMPOSSIBLE),  # two rows that are on no line
        ([1, 2, 1e18], [2, 4, 7], 10**18, 7, "same types"),
        ([1, 2, Fraction(1, 2)], [2, 4, 7], 0.5, 7, "same types"),
        ([1, 2], [2, 4], [1, 2], 2, "length of xs row to remove must be 1, not 2"),
        ([1, 2], [2, 4], math.nan, 2, "xs row to remove, column 0 must be a finite"),
        ([1, 2], [2, 4], 1, None, "ys row to remove must be a finite"),
    ],
)
def test_a_refused_removal_changes_nothing(xs, ys, x, y, message):
    moments = Moments(xs, ys)
    with pytest.raises(gdref.InvalidInput, match=message):
        moments.remove(x, y)
    with pytest.raises(gdref.InvalidInput):
        moments - Moments([x], [y])
    assert moments.to_text() == Moments(xs, ys).to_text()


def test_the_largest_allowance_for_rounding_may_remain():
    rest = Moments([float16(0.5), 1], [1, 2]) - Moments([1], [2])
    assert rest == Moments([0.5], [1])


def test_only_moments_can_be_taken_away_and_the_result_is_new():
    moments = Moments([1, 2], [3, 4])
    with pytest.raises(gdref.InvalidInput, match="right side of - must be Moments, not 1"):
        moments - 1
    (moments - Moments()).remove(1, 3)
    assert moments.rows == 2 and moments - moments == Moments()


def test_the_last_removal_must_leave_nothing():
    moments = Moments([[1, 1], [-1, -1]], [0, 0])
    moments.remove([1, -1], 0)  # each feature alone could have been in a row
    with pytest.raises(gdref.InvalidInput, match=IMPOSSIBLE):
        moments.remove([-1, 1], 0)


@pytest.mark.parametrize("n", [2, 10, 11, 40])
@pytest.mark.parametrize("m", [5, 60])
def test_sums_that_are_impossible_only_together_never_give_a_line(n, m):
    rng = random.Random(n)
    xs = [[rng.random() for _ in range(n - 1)] for _ in range(m)]
    xs, ys = [[*x, x[0]] for x in xs], [rng.random() for _ in xs]
    assert gdref.fit(Moments(xs, ys) - Moments(xs[:1], ys[:1])) == gdref.fit(xs[1:], ys[1:])

    moments = Moments(xs, ys)
    moments.remove([*xs[0][:-1], math.nextafter(xs[0][0], 1)], ys[0])  # the copy is a bit off
    grown = pickle.loads(pickle.dumps(moments))
    grown.add(xs[0], ys[0])
    for doubtful in moments, grown, Moments(xs, ys) + moments, Moments.from_text(moments.to_text()):
        for solve in SOLVERS:
            with pytest.raises(gdref.InvalidInput, match=IMPOSSIBLE):
                solve(doubtful)


def determinant(matrix):
    if not matrix:
        return 1
    minors = ([row[:j] + row[j + 1 :] for row in matrix[1:]] for j in range(len(matrix)))
    return sum((-1) ** j * matrix[0][j] * determinant(minor) for j, minor in enumerate(minors))


@given(tables(SMALL, st.integers(0, 1), rows=(1, 7)), st.integers(0, 1), st.integers(0, 5))
def test_both_checks_agree_with_the_principal_minors(table, removed, m):
    rows = [[*x, y] for x, y in zip(*table)]
    signs = [-1] * removed + [1] * len(rows)
    columns = range(len(rows[0]))
    sums = [[sum(s * r[i] * r[j] for s, r in zip(signs, rows)) for j in columns] for i in columns]
    subsets = [kept for k in columns for kept in itertools.combinations(columns, k + 1)]
    minors = {kept: determinant([[sums[i][j] for j in kept] for i in kept]) for kept in subsets}
    wanted = all(minor == 0 or (minor > 0 and len(kept) <= m) for kept, minor in minors.items())
    triangle = [row[: i + 1] for i, row in enumerate(sums)]
    assert _possible.is_possible(triangle, m) == is_wide_possible(triangle, m) == wanted


@pytest.mark.parametrize("determinant", [-1, 0, 1])
@pytest.mark.parametrize("size", [3, 2**31, 2**64, 10**500], ids=int.bit_length)
def test_both_checks_see_the_least_miss_in_the_largest_sums(size, determinant):
    triangle = [[1], [size, size**2 + determinant]]
    for check in _possible.is_possible, is_wide_possible:
        assert check(triangle, 2) == (determinant >= 0)
        assert check(triangle, 1) == (determinant == 0)


def test_threads_may_add_and_remove_at_once():
    shared = Moments([1], [2])

    def slide(start):
        for i in range(start, start + 1500):
            shared.add(i / 7, i)
            shared.remove(i / 7, i)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(slide, [0, 2000, 4000]))
    assert shared == Moments([1], [2])
