import copy
import pickle
import random
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

import gdref
from gdref import Moments
from gdref._totals import Totals

from .strategies import FLOATS, MODEST, NUMBERS, tables


def outcome(function, *arguments, **options):
    try:
        return repr(function(*arguments, **options))
    except gdref.GdrefError as error:
        return str(error)


@given(
    tables(FLOATS, MODEST, NUMBERS, rows=(1, 9)),
    st.randoms(use_true_random=False),
    st.integers(0, 9),
)
def test_row_order_and_chunking_change_no_bit(table, rng, cut):
    """[ROUND-2]"""
    rows = list(zip(*table))
    rng.shuffle(rows)
    streamed = Moments()
    for row in rows[cut:]:
        streamed.add(*row)
    parts = pickle.loads(pickle.dumps(streamed)) + Moments(
        [x for x, _ in rows[:cut]], [y for _, y in rows[:cut]]
    )
    assert parts == Moments(*table)
    for function in gdref.least_squares, gdref.fit:
        assert outcome(function, parts) == outcome(function, *table)
    assert gdref.descend(parts, alpha=0.01, steps=3) == gdref.descend(*table, alpha=0.01, steps=3)
    assert gdref.condition_number(parts) == gdref.condition_number(table[0])
    assert gdref.max_learning_rate(parts) == gdref.max_learning_rate(table[0])


def test_many_batches_add_up_to_the_row_by_row_gradient():
    rng = random.Random(1)
    xs = [[rng.gauss(0, 10 ** (i // 500)), rng.randrange(9)] for i in range(2000)]
    ys = [rng.random() for _ in xs]
    streamed = Moments()
    for row in zip(xs, ys):
        streamed.add(*row)
    assert streamed == Moments(xs, ys) == Moments(iter(xs), iter(ys)) != Moments(xs[1:], ys[1:])
    run = gdref.descend(streamed, w=[0.1, 0.2], b=0.3, alpha=1e-7, steps=1)
    assert (run.w, run.b) == gdref.simultaneous_step(xs, ys, [0.1, 0.2], 0.3, 1e-7)


def test_a_stream_needs_memory_that_does_not_grow():
    def peak(m):
        tracemalloc.start()
        Moments(([i / 7, i % 5] for i in range(m)), (i / 3 for i in range(m)))
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(20_000) < 1.2 * peak(2_000)


def test_a_stream_may_reuse_its_row():
    def rows():
        row = [0, 0]
        for i in range(5):
            row[:] = i, i * i
            yield row

    assert Moments(rows(), range(5)) == Moments([[i, i * i] for i in range(5)], range(5))


@pytest.mark.parametrize(
    "x, y", [([1, float("nan")], 1), ([1], 1), ([1, 2], None), ("12", 1), ([], 1)]
)
def test_a_refused_row_loses_nothing(x, y):
    moments = Moments([[1, 2]], [3])
    moments.add([4, 5], 6)
    with pytest.raises(gdref.InvalidInput, match="row 2"):
        moments.add(x, y)
    assert moments == Moments([[1, 2], [4, 5]], [3, 6])


def test_sums_and_copies_are_independent_of_their_sources():
    first = Moments([1], [2])
    first.add(3, 4)
    for other in first + Moments(), copy.copy(first):
        other.add(5, 6)
        assert other == Moments([1, 3, 5], [2, 4, 6])
    assert first == Moments([1, 3], [2, 4])


def test_it_tells_its_rows_and_features():
    moments = Moments()
    assert (moments.rows, moments.features) == (0, 0) and moments != Moments([1], [2])
    for rows in 1, 2, 3:
        moments.add([rows, 0.5], 1)
        assert (moments.rows, moments.features) == (rows, 2)
    assert repr(moments) == "<Moments: rows=3, features=2>"


def test_sum_needs_no_start():
    assert sum([Moments([1], [2]), Moments([3], [4])]) == Moments([1, 3], [2, 4])


def test_threads_lose_no_row():
    shared, rows = (
        Moments(),
        [([i / 7, i % 5], Fraction(i) if i % 99 else 0.5) for i in range(3000)],
    )
    rows += [([i / 3, 1], i) for i in range(9000)]

    def add_all(_):
        for x, y in rows:
            shared.add(x, y)
        return shared.rows

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(3) as pool:
            assert max(pool.map(add_all, range(3))) == 3 * len(rows)
    finally:
        sys.setswitchinterval(interval)
    assert shared == Moments(*zip(*rows * 3))


def test_one_tiny_value_widens_no_other_column():
    def peak(first):
        xs = [[Decimal(i * i * (j + 1) % 97) / 8 for j in range(150)] for i in range(1, 4)]
        xs[0][0] = Decimal(first)
        tracemalloc.start()
        moments = pickle.loads(pickle.dumps(Moments(xs, [1, 2, 4])))
        gdref.fit(moments)
        gdref.descend(moments, alpha=1e-9, steps=1)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak("1e-999") < 1.5 * peak("0.1")


def test_a_wide_row_widens_the_sums_once(monkeypatch):
    calls, widened = [], Totals.widened
    monkeypatch.setattr(Totals, "widened", lambda *both: calls.append(1) or widened(*both))
    Moments().add([0.1] * 50, 0.1)
    assert len(calls) == 1
