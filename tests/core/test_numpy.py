import datetime

import pytest

import gdref

np = pytest.importorskip("numpy", reason="needs NumPy: see `tox -e numpy`")
XS, YS = [[1, 0], [2, 1], [4, 1], [7, 0]], [3, 6, 8, 1]


@pytest.mark.parametrize(
    "dtype", ["float64", "float32", "float16", "longdouble", "int64", "uint8", object]
)
def test_arrays_give_the_same_plain_floats_as_lists(dtype):
    xs, ys = np.array(XS, dtype), np.array(YS, dtype)
    assert repr(gdref.least_squares(xs, ys)) == repr(gdref.least_squares(XS, YS))
    assert repr(gdref.predict(list(xs), xs[1], ys[0])) == repr(gdref.predict(XS, XS[1], YS[0]))
    assert gdref.min_max(ys).transform(ys) == gdref.min_max(YS).transform(YS)


@pytest.mark.parametrize("dtype", ["float32", "float16", ">f4", ">f2"])
def test_narrow_floats_are_dependent_within_their_own_rounding(dtype):
    celsius = np.array([3.1, 7.7, 12.4, 15.9], dtype)
    xs = np.column_stack([celsius, celsius * 1.8 + 32]).astype(dtype)
    assert gdref.least_squares(xs, YS).dependent == [1]


@pytest.mark.parametrize("dtype", ["float64", "float32", "float16", "longdouble", "int64"])
def test_an_array_s_row_is_removed_with_its_allowance(dtype):
    xs, ys = (np.array(XS) * 1.1).astype(dtype), (np.array(YS) / 3).astype(dtype)
    moments = gdref.Moments(xs, ys)
    moments.remove(xs[0], ys[0])
    assert moments.to_text() == gdref.Moments(xs[1:], ys[1:]).to_text()


def test_ints_and_bools_carry_no_rounding():
    times = 1_700_000_000 * 10**9 + np.array([0, 1, 2, 5])
    assert gdref.condition_number(list(times)) < np.inf
    assert gdref.least_squares(np.array([True, False, True, False]), YS).w == [2]


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_masked_values_are_refused_and_a_column_of_y_is_not(dtype):
    with pytest.raises(gdref.InvalidInput, match="ys row 1 "):
        gdref.fit(XS, np.ma.array(YS, dtype=dtype, mask=[0, 1, 0, 0]))
    assert gdref.fit(XS, np.array(YS, dtype).reshape(-1, 1)) == gdref.fit(XS, YS)


@pytest.mark.parametrize("dtype, bits", [("float32", 24), ("float16", 11)])
def test_whole_numbers_are_exact_while_their_type_holds_halves(dtype, bits):
    for first, dependent in (2 ** (bits - 1) - 5, []), (2 ** (bits - 1), [0]):
        xs = (first + np.arange(5)).astype(dtype)
        for given in xs, list(xs):
            assert gdref.least_squares(given, range(5)).dependent == dependent


@pytest.mark.parametrize("kind", ["datetime64", "timedelta64"])
@pytest.mark.parametrize("unit", ["Y", "M", "D", "s", "us", "ns", "as"])
def test_times_of_every_unit_are_refused_with_the_way_out(kind, unit):
    times = np.arange(4).astype(f"{kind}[{unit}]")
    records = np.rec.fromarrays([times, YS])
    for xs in times, list(times), times.reshape(-1, 1), iter(times), records:
        with pytest.raises(gdref.InvalidInput, match="xs row 0.*Divide times by a unit"):
            gdref.fit(xs, YS)
    with pytest.raises(gdref.InvalidInput, match="Divide times by a unit"):
        gdref.Moments().add(1, times[1])


@pytest.fixture(params=["pandas", "polars"])
def frame(request):
    library = pytest.importorskip(request.param, reason="see `tox -e numpy`")
    return lambda *columns: library.DataFrame({str(j): c for j, c in enumerate(columns)})


def test_the_advice_for_times_works(frame):
    pandas = pytest.importorskip("pandas")
    times = [datetime.datetime(2020, 1, day) for day in (1, 2, 3, 5)]
    filtered = pandas.Series([times[0], *times])[1:]
    for t in [
        times,
        [time.date() for time in times],
        np.array(times, "datetime64[ns]"),
        list(np.array(times, "datetime64[D]")),
        frame(times)["0"],
        frame([time - times[0] for time in times])["0"],
        filtered,
        filtered.dt.tz_localize("UTC"),
    ]:
        with pytest.raises(gdref.InvalidInput) as refused:
            gdref.fit(t, YS)
        names = {"t": t, "numpy": np, "datetime": datetime}
        exec(str(refused.value).split("as in: ")[1], names)
        assert gdref.fit(names["seconds"], YS) == gdref.fit([0, 86400, 172800, 345600], YS)


def test_a_frame_is_its_rows(frame):
    xs, ys = frame(*map(list, zip(*XS))), frame(YS)
    assert gdref.fit(xs, ys) == gdref.fit(xs, ys["0"]) == gdref.fit(XS, YS)
    assert gdref.predict(xs, [1, 2], 3) == gdref.predict(XS, [1, 2], 3)
    assert gdref.z_score(xs).transform(xs) == gdref.z_score(XS).transform(XS)
    assert gdref.condition_number(xs) == gdref.condition_number(XS)


def test_a_frame_s_labels_are_not_data():
    frame = pytest.importorskip("pandas").DataFrame([[1, 5], [2, 7], [4, 11]])
    assert gdref.fit(frame[[0]], frame[[1]]).w == [2]
    assert gdref.fit(frame[[0, 0]], frame[1]).w == [2, 0]


def test_each_column_of_a_frame_keeps_its_type(frame):
    times = 17 * 10**17 + np.array([1, 2, 4, 9])
    xs = frame(times, [0.5, 0.25, 0.75, 0.1])
    assert gdref.predict(xs, [1, 0], -17 * 10**17) == [1, 2, 4, 9]

    celsius = np.array([3.1, 7.7, 12.4, 15.9], "float32")
    xs = frame(celsius, [0.5, 0.25, 0.75, 0.1], celsius * np.float32(1.8) + 32)
    assert gdref.fit(xs[["0", "2"]], YS).dependent == [1]
    assert gdref.fit(frame(celsius.astype("float64"), xs["2"]), YS).dependent == [1]


def test_gaps_and_times_in_a_frame_are_refused(frame):
    with pytest.raises(gdref.InvalidInput, match="xs row 2, column 1 must be a finite number"):
        gdref.fit(frame(YS, [1.0, 2.0, None, 3.0]), YS)
    for kind in "datetime64[ns]", "timedelta64[ns]":
        with pytest.raises(gdref.InvalidInput, match="column 1 .*Divide times by a unit"):
            gdref.fit(frame(YS, np.arange(4).astype(kind)), YS)


def test_float16_values_a_few_last_bits_apart_are_no_constant():
    xs = np.array([20.1, 20.15, 20.2, 20.25, 20.3], "float16")
    assert gdref.least_squares(xs, range(5)).dependent == []


def test_float32_keeps_its_allowance_however_it_is_held():
    pandas, arrow = pytest.importorskip("pandas"), pytest.importorskip("pyarrow")
    celsius = np.array([3.1, 7.7, 12.4, 15.9], "float32")
    rows = np.column_stack([celsius, celsius * 1.8 + 32])
    frame = pandas.DataFrame(rows, columns=["columns", "get_columns"])
    for xs in [
        *(
            frame.astype(kind)
            for kind in ("category", "Float32", "float[pyarrow]", "Sparse[float32]")
        ),
        pandas.MultiIndex.from_frame(frame),
        frame.to_records(index=False),
        [row for _, row in frame.iterrows()],
        memoryview(rows),
        map(arrow.array, rows),
        arrow.FixedSizeListArray.from_arrays(arrow.array(rows.ravel()), 2),
    ]:
        assert gdref.least_squares(xs, YS).dependent == [1]
    wide = frame.astype("float64")
    for xs in wide.astype("double[pyarrow]"), wide.itertuples(index=False):
        assert gdref.least_squares(xs, YS).dependent == []
    with pytest.raises(gdref.InvalidInput, match="pandas or polars DataFrame"):
        gdref.fit(arrow.table(frame), YS)


def test_an_arrow_table_s_column_is_taken_as_its_array_is():
    arrow = pytest.importorskip("pyarrow")
    table = arrow.concat_tables([arrow.table({"x": [1, 2], "y": [0.5, None]})] * 2)
    assert gdref.fit(table["x"], YS) == gdref.fit([1, 2, 1, 2], YS)
    with pytest.raises(gdref.InvalidInput, match="ys row 1 must be a finite number, not None"):
        gdref.fit(YS, table["y"])
    narrow = arrow.chunked_array([2**23 + np.arange(4, dtype="float32")])
    assert gdref.least_squares(narrow, YS).dependent == [0]


@pytest.mark.parametrize("layout", ["coo", "csr", "csc", "lil", "dok", "dia", "bsr"])
@pytest.mark.parametrize("kind", ["matrix", "array"])
def test_a_sparse_matrix_is_its_rows(layout, kind):
    sparse = getattr(pytest.importorskip("scipy.sparse"), f"{layout}_{kind}")
    xs, ys = sparse(np.array(XS)), sparse(np.array(YS).reshape(-1, 1))
    assert gdref.fit(xs, ys) == gdref.fit(XS, YS)
    assert gdref.predict(xs, [1, 2], 3) == gdref.predict(XS, [1, 2], 3)


def test_sparse_data_of_other_shapes():
    sparse = pytest.importorskip("scipy.sparse")
    assert gdref.fit(sparse.csr_matrix(XS * 150), YS * 150) == gdref.fit(XS * 150, YS * 150)
    assert gdref.fit(XS, sparse.coo_array(np.array(YS))) == gdref.fit(XS, YS)
    assert gdref.predict(sparse.eye(1, 2000), [3] * 2000, 1) == [4]
    with pytest.raises(gdref.InvalidInput, match="2,001 columns"):
        gdref.predict(sparse.eye(1, 2001), [3] * 2001, 1)
