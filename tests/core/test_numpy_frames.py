"""Labels that contradict positions are refused, by the package and by its one file. [INPUT-1]"""

import copy
import importlib
import io
import json
import pickle
import re
from collections import deque

import pytest

from ..support import vendor_one_file

pandas = pytest.importorskip("pandas", reason="needs pandas: see `tox -e numpy`")
COLUMNS = {"a": [1, 2, 4, 7, 3], "b": [0.5, 9, 1, 0, 6], "c": [2, 2, 5, 1, 8]}
XS, YS = list(zip(COLUMNS["a"], COLUMNS["b"])), [3, 6, 8, 1, 2]


@pytest.fixture(scope="module", params=["gdref", "one_file"])
def gdref(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("vendored")
    vendor_one_file(folder / "one_file.py")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield importlib.import_module(request.param)


@pytest.fixture(params=["pandas", "polars"])
def frame(request):
    """A frame with these names, which by default hold their own columns."""
    library = pytest.importorskip(request.param, reason="see `tox -e numpy`")
    return lambda names, holding=None: library.DataFrame(
        {name: list(map(float, COLUMNS[key])) for name, key in zip(names, holding or names)}
    )


def every_w(gdref, xs):
    steps, moments = [], gdref.Moments(xs, YS)
    yield gdref.descend(xs, YS, alpha=0.01, steps=2, on_step=steps.append).w
    yield steps[0].w
    for solve in gdref.fit, gdref.least_squares:
        yield solve(xs, YS).w
        yield solve(gdref.Moments(XS, YS) + moments).w
        yield solve(sum([moments, gdref.Moments(XS, YS)])).w
        yield solve(moments - gdref.Moments(XS[:1], YS[:1])).w
    for step in gdref.simultaneous_step, gdref.sequential_step:
        yield step(xs, YS, [1, 2], 3, 0.01)[0]
    for scale in gdref.z_score, gdref.min_max, gdref.mean_normalization:
        yield scale(xs).unscale([1, 2], 3)[0]


def uses_of_w(gdref):
    return [
        lambda xs, w: gdref.predict(xs, w, 1),
        lambda xs, w: gdref.predict(xs[:1], w, 1),
        lambda xs, w: gdref.cost(xs, YS, w, 1),
        lambda xs, w: gdref.gradient(xs, YS, w, 1),
        lambda xs, w: gdref.best_intercept(xs, YS, w),
        lambda xs, w: gdref.simultaneous_step(xs, YS, w, 1, 0.01),
        lambda xs, w: gdref.sequential_step(xs, YS, w, 1, 0.01),
        lambda xs, w: gdref.descend(xs, YS, w=w, alpha=0.01, steps=1),
        lambda xs, w: gdref.descend(gdref.Moments(xs, YS), w=w, alpha=0.01, steps=1),
        lambda xs, w: gdref.z_score(xs).unscale(w, 1),
    ]


def test_every_w_remembers_its_names_and_is_still_a_list(gdref, frame):
    for w, plain in zip(every_w(gdref, frame("ab")), every_w(gdref, XS)):
        assert type(plain) is list and isinstance(w, list)
        assert (w, repr(w), json.dumps(w)) == (plain, repr(plain), json.dumps(plain))
        for kept in w, copy.deepcopy(w), pickle.loads(pickle.dumps(w)):
            with mismatch(gdref, "column 0 is 'b' in the frame but 'a' in w"):
                gdref.predict(frame("ba"), kept, 0)


def test_the_line_that_floats_cannot_hold_remembers_too(gdref):
    xs = pandas.DataFrame({"time": [10**18 + k for k in COLUMNS["a"]], "b": COLUMNS["b"]})
    with pytest.raises(gdref.PrecisionLost) as lost:
        gdref.fit(xs, YS)
    with mismatch(gdref, "but 'time' in w"):
        gdref.predict(xs[["b", "time"]], lost.value.result.w, 0)


@pytest.mark.parametrize("names", ["ba", "bc", "ca", "ac", "cb"])
def test_other_names_or_another_order_are_refused(gdref, frame, names):
    w, scaler = gdref.fit(frame("ab"), YS).w, gdref.z_score(frame("ab"))
    moments = gdref.Moments(frame("ab"), YS)
    scaler, moments = pickle.loads(pickle.dumps([scaler, moments]))
    for use in [
        *uses_of_w(gdref),
        lambda xs, _: scaler.transform(xs),
        lambda xs, _: scaler.inverse_transform(xs),
        lambda xs, _: moments + gdref.Moments(xs, YS),
        lambda xs, _: moments - gdref.Moments(xs, YS),
    ]:
        with mismatch(gdref):
            use(frame(names), w)


@pytest.mark.parametrize("names", ["ab", "01"])
def test_the_same_names_default_names_lists_and_arrays_go_by_position(gdref, frame, names):
    w, scaler = gdref.fit(frame("ab"), YS).w, gdref.z_score(frame("ab"))
    for xs in frame(names, "ab"), frame("ba", "ab").to_numpy(), XS:
        for use in uses_of_w(gdref):
            assert use(xs, w) == use(XS, list(w))
        assert scaler.transform(xs) == gdref.z_score(XS).transform(XS)
        assert gdref.Moments(frame("ab"), YS) + gdref.Moments(xs, YS) == gdref.Moments(
            XS * 2, YS * 2
        )
    assert gdref.predict(frame("ba", "ab"), list(w), 0) == gdref.predict(XS, w, 0)


@pytest.mark.parametrize(
    "names, message",
    [("cab", "column 0 is 'c' in the frame"), ("abc", "length of w"), ("pq", "'p' in the frame")],
)
def test_an_extra_column_or_wholly_other_names_are_refused(gdref, frame, names, message):
    with pytest.raises(gdref.InvalidInput, match=message):
        gdref.predict(frame(names, "abc"), gdref.fit(frame("ab"), YS).w, 0)


@pytest.mark.parametrize("awkward", ["engine size", "class", "_id", "2nd", "a", 7])
def test_rows_from_itertuples_match_the_columns_that_it_renames(gdref, awkward):
    xs = pandas.DataFrame(XS, columns=["a", awkward])
    rows = list(xs.itertuples(index=False))
    assert rows[0]._fields == ("a", "_1")
    for fitted, given in (xs, rows), (rows, xs):
        w = gdref.fit(fitted, YS).w
        assert gdref.predict(given, w, 0) == gdref.predict(XS, list(w), 0)
        with mismatch(gdref):
            gdref.predict(given, gdref.fit(AB, YS).w, 0)  # "b" would not have been renamed


@pytest.mark.parametrize("name", ["weight", "{0} {"])
def test_an_error_in_a_cell_names_the_column(gdref, frame, name):
    xs = type(frame("a"))({"a": [1.0] * 5, name: [float("inf"), 1.0, 2.0, 3.0, 4.0]})
    for use in [*uses_of_w(gdref), lambda xs, _: gdref.condition_number(xs)]:
        with pytest.raises(gdref.InvalidInput, match=re.escape(f"xs row 0, column 1 ({name!r}) ")):
            use(xs, [1, 2])
    for use in gdref.fit, lambda xs, ys: gdref.cost(xs, ys, [1, 2], 3):
        with pytest.raises(gdref.InvalidInput, match=re.escape(f"ys row 0, column 0 ({name!r}) ")):
            use(XS, xs[[name]])


def test_a_series_labels_a_row_or_a_w(gdref):
    xs = pandas.DataFrame(COLUMNS)
    moments = gdref.Moments(xs[["a", "b"]], YS)
    with mismatch(gdref, "'a' in the moments but 'b' in the series"):
        moments.add(xs.loc[0, ["b", "a"]], 1)
    for row in xs.loc[0, ["a", "b"]], pandas.Series(XS[0]), XS[0]:
        moments.add(row, 1)
    assert moments == gdref.Moments(XS + [XS[0]] * 3, YS + [1] * 3)
    with mismatch(gdref, "'a' in the frame but 'b' in the series"):
        gdref.predict(xs[["a", "b"]], pandas.Series({"b": 1, "a": 2}), 0)


def series_of(table):
    return (row for _, row in table.iterrows())


ROWS = {
    "a list of series": lambda table: list(series_of(table)),
    "a deque of series": lambda table: deque(series_of(table)),
    "a stream of series": series_of,
    "series after a list": lambda table: [list(table.iloc[0]), *series_of(table[1:])],
    "a list of named tuples": lambda table: list(table.itertuples(index=False)),
    "a stream of named tuples": lambda table: table.itertuples(index=False),
}
TABLE = pandas.DataFrame(COLUMNS)
AB, BA = TABLE[["a", "b"]], TABLE[["b", "a"]]


def mismatch(gdref, words=""):
    return pytest.raises(gdref.InvalidInput, match=f"columns do not match: .*{words}")


@pytest.mark.parametrize("rows", ROWS.values(), ids=ROWS)
def test_labelled_rows_are_checked_as_a_frame_is(gdref, rows):
    w, scaler = gdref.fit(AB, YS).w, gdref.z_score(AB)
    first, _, *others = uses_of_w(gdref)  # the second slices xs
    for use in [
        first,
        *others,
        lambda xs, _: scaler.transform(xs),
        lambda xs, _: scaler.inverse_transform(xs),
    ]:
        assert use(rows(AB), w) == use(XS, list(w))
        with mismatch(gdref, "column 0 is 'b'"):
            use(rows(BA), w)


@pytest.mark.parametrize("rows", ROWS.values(), ids=ROWS)
def test_labelled_rows_name_what_is_made_from_them(gdref, rows):
    for make in [
        lambda xs: gdref.fit(xs, YS).w,
        lambda xs: gdref.simultaneous_step(xs, YS, [1, 2], 3, 0.01)[0],
        lambda xs: gdref.min_max(xs).unscale([1, 2], 3)[0],
    ]:
        w = make(rows(AB))
        assert gdref.predict(AB, w, 0) == gdref.predict(XS, make(XS), 0)
        with mismatch(gdref):
            gdref.predict(BA, w, 0)


def test_one_labelled_row_is_checked_and_the_way_out_works(gdref):
    w, series, named = gdref.fit(AB, YS).w, BA.iloc[0], next(BA.itertuples(index=False))
    with mismatch(gdref, r"in the series but 'a' in w.*\.to_numpy\(\)"):
        gdref.predict([series], w, 0)
    with mismatch(gdref, r"in the tuple but 'a' in w.*list\(\)"):
        gdref.predict([named], w, 0)
    by_position = gdref.predict([XS[0][::-1]], w, 0)
    assert gdref.predict([series.to_numpy(), list(named)], w, 0) == by_position * 2


def test_going_by_position_is_not_advised_for_an_extra_column(gdref):
    w = gdref.fit(AB, YS).w
    with mismatch(gdref, r"'Index' in the tuple.* order, as with itertuples\(index=False\)$"):
        gdref.predict(AB.itertuples(), w, 0)
    assert gdref.predict(AB.itertuples(index=False), w, 0) == gdref.predict(AB, w, 0)
    with mismatch(gdref, "'index' in the frame.* in the same order$"):
        gdref.predict(AB.reset_index(), w, 0)


@pytest.mark.parametrize("given", [list, iter])
def test_rows_must_agree_with_each_other(gdref, given):
    rows = [*series_of(AB[:4]), BA.iloc[4]]
    for use in [
        lambda xs: gdref.fit(xs, YS),
        lambda xs: gdref.predict(xs, [1, 2], 3),
        lambda xs: gdref.cost(xs, YS, [1, 2], 3),
        gdref.z_score,
        gdref.condition_number,
    ]:
        with mismatch(gdref, "in an earlier row but 'b' in the series"):
            use(given(rows))


def test_sliding_windows_go_by_position(gdref):
    windows = [TABLE["b"].iloc[i : i + 2] for i in range(4)]
    w = gdref.fit(windows, YS[:4]).w
    assert type(w) is list and w == gdref.fit(list(map(list, windows)), YS[:4]).w
    named = gdref.fit(AB, YS).w
    assert gdref.predict(windows, named, 0) == gdref.predict(map(list, windows), named, 0)


def test_moments_take_the_names_of_the_first_labelled_row_that_they_accept(gdref):
    moments = gdref.Moments()
    with pytest.raises(gdref.InvalidInput, match="ys row 0"):
        moments.add(BA.iloc[0], None)
    for row, y in zip([XS[0], *series_of(AB[1:])], YS):
        moments.add(row, y)
    for row in BA.iloc[0], next(BA.itertuples(index=False)):
        for change in moments.add, moments.remove:
            with mismatch(gdref):
                change(row, 1)
    assert moments == gdref.Moments(XS, YS)
    assert moments.to_text() == gdref.Moments(XS, YS).to_text()  # which has no names
    with mismatch(gdref):
        gdref.predict(BA, gdref.fit(moments).w, 0)


def test_default_column_numbers_are_no_names(gdref):
    table = pandas.DataFrame([(y, *x) for x, y in zip(XS, YS)])
    w = gdref.fit(table[[1, 2]], table[0]).w
    for xs in pandas.DataFrame([[5, 6]]), pandas.read_csv(io.StringIO("5,6"), header=None):
        for rows in xs, [xs.iloc[0]]:
            assert gdref.predict(rows, w, 0) == gdref.predict([[5, 6]], w, 0)
    assert type(gdref.fit(pandas.DataFrame(XS), YS).w) is list
    for xs in table[[2, 1]], series_of(table[[2, 1]]):
        with mismatch(gdref, "column 0 is '2'"):
            gdref.predict(xs, w, 0)


def test_nor_are_the_default_names_of_polars(gdref):
    polars = pytest.importorskip("polars", reason="see `tox -e numpy`")
    table = polars.DataFrame(TABLE[["c", "a", "b"]].to_numpy())
    w = gdref.fit(table["column_1", "column_2"], YS).w
    assert gdref.predict(polars.DataFrame(AB.to_numpy()), w, 0) == gdref.predict(XS, w, 0)
    with mismatch(gdref):
        gdref.predict(table["column_2", "column_1"], w, 0)


@pytest.mark.parametrize("names", [["a", "b"], [1, 2]])
def test_a_scaler_takes_the_names_of_its_centres_or_its_spreads(gdref, names):
    xs = pandas.DataFrame(XS, columns=names)
    centers, spreads, swapped = xs.mean(), xs.std(), xs[names[::-1]]
    plain = gdref.Scaler(list(centers), list(spreads))
    for pair in (centers, spreads), (list(centers), spreads), (centers, list(spreads)):
        assert gdref.Scaler(*pair).transform(xs) == plain.transform(XS)
        with mismatch(gdref, "in the scaler"):
            gdref.Scaler(*pair).transform(swapped)
    with mismatch(gdref, "in centers but .* in spreads"):
        gdref.Scaler(centers, swapped.std())


def test_a_w_keeps_its_names_through_data_that_has_none(gdref):
    w, steps, moments = gdref.fit(AB, YS).w, [], gdref.Moments(XS, YS)
    for new_w in [
        gdref.descend(moments, w=w, alpha=0.01, steps=1, on_step=steps.append).w,
        steps[0].w,
        gdref.simultaneous_step(AB.to_numpy(), YS, w, 1, 0.01)[0],
        gdref.sequential_step(XS, YS, w, 1, 0.01)[0],
        gdref.z_score(XS).unscale(w, 1)[0],
    ]:
        with mismatch(gdref):
            gdref.predict(BA, new_w, 0)
    assert type(gdref.fit(moments).w) is list  # no argument is changed


@pytest.mark.parametrize(
    "names",
    [[1, 2], [float("nan"), 2.5], [("x", 1), ("x", 2)], pandas.date_range("2020", periods=2)],
)
def test_names_need_not_be_text(gdref, names):
    xs = pandas.DataFrame(XS, columns=names)
    stored = pickle.dumps(gdref.fit(xs, YS).w)
    assert b"pandas" not in stored and b"numpy" not in stored
    assert gdref.predict(xs, pickle.loads(stored), 0) == gdref.predict(XS, gdref.fit(XS, YS).w, 0)
    with pytest.raises(gdref.InvalidInput, match="columns do not match"):
        gdref.predict(xs.iloc[:, ::-1], pickle.loads(stored), 0)


def test_a_repeated_name_may_stand_wherever_it_stood(gdref):
    xs = pandas.DataFrame(COLUMNS)
    w = gdref.fit(xs[["a", "a", "b"]], YS).w
    assert len(gdref.predict(xs[["a", "a", "b"]], w, 0)) == len(YS)
    with mismatch(gdref, "column 2 is 'a'"):
        gdref.predict(xs[["a", "a", "a"]], w, 0)


INDEXES = {
    "counting": range(5),
    "text": list("vwxyz"),
    "mixed, with a gap": [1, "a", float("nan"), 2.5, (1, 2)],
    "dates": pandas.date_range("2020", periods=5, tz="UTC"),
    "levels": pandas.MultiIndex.from_arrays([list("aabbc"), [1, 2, 1, 2, 1]]),
    "categories": pandas.CategoricalIndex(list("vwxyz")),
}


@pytest.mark.parametrize("kind", INDEXES)
def test_indexes_in_another_order_are_refused_and_both_ways_out_work(gdref, kind):
    table = pandas.DataFrame({**COLUMNS, "y": YS}, index=INDEXES[kind])
    xs, ys = table[["a", "b"]].sort_values("b"), table["y"]
    for use in [
        gdref.fit,
        gdref.least_squares,
        gdref.Moments,
        lambda xs, ys: gdref.fit(xs["a"], ys.to_frame()),
        lambda xs, ys: gdref.descend(xs, ys, alpha=0.01, steps=1),
        lambda xs, ys: gdref.cost(xs, ys, [1, 2], 3),
        lambda xs, ys: gdref.gradient(xs, ys, [1, 2], 3),
        lambda xs, ys: gdref.best_intercept(xs, ys, [1, 2]),
        lambda xs, ys: gdref.simultaneous_step(xs, ys, [1, 2], 3, 0.01),
        lambda xs, ys: gdref.sequential_step(xs, ys, [1, 2], 3, 0.01),
    ]:
        with pytest.raises(gdref.InvalidInput, match=r"ys.loc\[xs.index\].*ys.to_numpy\(\)"):
            use(xs, ys)
    assert gdref.fit(xs, ys.loc[xs.index]) == gdref.fit(XS, YS)
    assert gdref.fit(xs, ys.to_numpy()) == gdref.fit(xs.to_numpy(), YS) != gdref.fit(XS, YS)


@pytest.mark.parametrize(
    "labels", [[0, 0, 1, 2, 3], [3, 2, 1, 1, 0], [9, 3, 2, 1, 0], list("vwxyz"), INDEXES["levels"]]
)
def test_other_indexes_go_by_position(gdref, labels):
    xs = pandas.DataFrame(XS, index=pandas.Index([0, 0, 1, 2, 3], dtype="Int64"))
    assert gdref.fit(xs, pandas.Series(YS, index=labels)) == gdref.fit(XS, YS)


def test_repeated_labels_get_no_advice_that_would_multiply_the_rows(gdref):
    xs, ys = pandas.DataFrame(XS, index=[0, 0, 1, 2, 3]), pandas.Series(YS, index=[3, 2, 1, 0, 0])
    with pytest.raises(gdref.InvalidInput, match="by label, take both from one frame"):
        gdref.fit(xs, ys)
    with pytest.raises(gdref.InvalidInput, match="differ in length"):
        gdref.fit(xs, ys[:4])


@pytest.mark.parametrize("label", [lambda i: [i], lambda i: {"row": i}])
def test_labels_need_not_be_hashable(gdref, label):
    index = pandas.Index(list(map(label, range(5))), dtype=object)
    xs, ys = AB.set_axis(index), pandas.Series(YS, index=index)
    assert gdref.fit(xs, ys) == gdref.fit(xs, pandas.Series(YS)) == gdref.fit(XS, YS)
    with pytest.raises(gdref.InvalidInput, match="by label, take both from one frame"):
        gdref.fit(xs, ys[::-1])


def test_a_board_s_file_refuses_what_it_cannot_read(tmp_path, monkeypatch, frame):
    vendor_one_file(tmp_path / "for_boards.py", "--board")
    monkeypatch.syspath_prepend(tmp_path)
    board = importlib.import_module("for_boards")

    class Table(pandas.DataFrame):
        pass

    for xs in frame("ab"), frame("ab")["a"], Table([range(5)]):
        with pytest.raises(board.InvalidInput, match="xs must be a sequence in order"):
            board.fit(xs, YS)
    with pytest.raises(board.InvalidInput, match="w must be a list of 2 numbers"):
        board.predict(XS, frame("a")["a"][:2], 0)
    for xs in [BA.iloc[0]], BA.to_numpy():
        with pytest.raises(board.InvalidInput, match="must be a finite int or float"):
            board.predict(xs, [1, 2], 0)
