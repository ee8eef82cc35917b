"""Labels that contradict positions are refused, by the package and by its one file. [INPUT-1]"""

import copy
import importlib
import json
import pickle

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
            with pytest.raises(
                gdref.InvalidInput, match="'b' is column 0 of the frame but 1 of w; 'a'"
            ):
                gdref.predict(frame("ba"), kept, 0)


def test_the_line_that_floats_cannot_hold_remembers_too(gdref):
    xs = pandas.DataFrame({"time": [10**18 + k for k in COLUMNS["a"]], "b": COLUMNS["b"]})
    with pytest.raises(gdref.PrecisionLost) as lost:
        gdref.fit(xs, YS)
    with pytest.raises(gdref.InvalidInput, match="'time' is column 1"):
        gdref.predict(xs[["b", "time"]], lost.value.result.w, 0)


@pytest.mark.parametrize("names", ["ba", "bc", "ca"])
def test_a_name_at_another_position_is_refused(gdref, frame, names):
    w, scaler = gdref.fit(frame("ab"), YS).w, gdref.z_score(frame("ab"))
    moments = gdref.Moments(frame("ab"), YS)
    scaler, moments = pickle.loads(pickle.dumps([scaler, moments]))
    for use in [
        *uses_of_w(gdref),
        lambda xs, _: scaler.transform(xs),
        lambda xs, _: scaler.inverse_transform(xs),
        lambda xs, _: moments + gdref.Moments(xs, YS),
    ]:
        with pytest.raises(gdref.InvalidInput, match="columns do not match: '[ab]' is column"):
            use(frame(names), w)


@pytest.mark.parametrize("names", ["ab", "pq", "aq"])
def test_other_names_lists_and_arrays_go_by_position(gdref, frame, names):
    w, scaler = gdref.fit(frame("ab"), YS).w, gdref.z_score(frame("ab"))
    for xs in frame(names, "ab"), frame("ba", "ab").to_numpy(), XS:
        for use in uses_of_w(gdref):
            assert use(xs, w) == use(XS, list(w))
        assert scaler.transform(xs) == gdref.z_score(XS).transform(XS)
        assert gdref.Moments(frame("ab"), YS) + gdref.Moments(xs, YS) == gdref.Moments(
            XS * 2, YS * 2
        )
    assert gdref.predict(frame("ba", "ab"), list(w), 0) == gdref.predict(XS, w, 0)


def test_an_extra_column_in_front_is_named(gdref, frame):
    with pytest.raises(gdref.InvalidInput, match="'a' is column 1 of the frame but 0 of w"):
        gdref.predict(frame("cab"), gdref.fit(frame("ab"), YS).w, 0)


def test_a_series_labels_a_row_or_a_w(gdref):
    xs = pandas.DataFrame(COLUMNS)
    moments = gdref.Moments(xs[["a", "b"]], YS)
    with pytest.raises(
        gdref.InvalidInput, match="'a' is column 0 of the moments but 1 of the series"
    ):
        moments.add(xs.loc[0, ["b", "a"]], 1)
    for row in xs.loc[0, ["a", "b"]], pandas.Series(XS[0]), XS[0]:
        moments.add(row, 1)
    assert moments == gdref.Moments(XS + [XS[0]] * 3, YS + [1] * 3)
    with pytest.raises(
        gdref.InvalidInput, match="'a' is column 0 of the frame but 1 of the series"
    ):
        gdref.predict(xs[["a", "b"]], pandas.Series({"b": 1, "a": 2}), 0)


@pytest.mark.parametrize(
    "names",
    [[0, 1], [float("nan"), 2.5], [("x", 1), ("x", 2)], pandas.date_range("2020", periods=2)],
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
    assert len(gdref.predict(xs[["a", "a", "c"]], w, 0)) == len(YS)
    with pytest.raises(gdref.InvalidInput, match="'a' is column 2"):
        gdref.predict(xs[["a", "a", "a"]], w, 0)


@pytest.mark.parametrize("count, ending", [(4, "0 of w. "), (6, "of w; and 2 more. ")])
def test_many_misplaced_names_are_counted(gdref, count, ending):
    xs = pandas.DataFrame([range(count)])
    with pytest.raises(gdref.InvalidInput, match=ending):
        gdref.predict(xs.iloc[:, ::-1], gdref.least_squares(xs, [1]).w, 0)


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


def test_a_board_s_file_takes_no_frame(tmp_path, monkeypatch):
    vendor_one_file(tmp_path / "for_boards.py", "--board")
    monkeypatch.syspath_prepend(tmp_path)
    board = importlib.import_module("for_boards")
    with pytest.raises(board.InvalidInput, match="xs must be a sequence in order"):
        board.predict(pandas.DataFrame([5, 6]), [1], 0)
