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


def test_narrow_floats_are_dependent_within_their_own_rounding():
    celsius = np.array([3.1, 7.7, 12.4, 15.9], "float32")
    xs = np.column_stack([celsius, celsius * 1.8 + 32])
    assert gdref.least_squares(xs, YS).dependent == [1]


def test_ints_and_bools_carry_no_rounding():
    times = 1_700_000_000 * 10**9 + np.array([0, 1, 2, 5])
    assert gdref.condition_number(list(times)) < np.inf
    assert gdref.least_squares(np.array([True, False, True, False]), YS).w == [2]


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_masked_values_and_columns_of_y_are_refused(dtype):
    with pytest.raises(gdref.InvalidInput, match="ys row 1 "):
        gdref.fit(XS, np.ma.array(YS, dtype=dtype, mask=[0, 1, 0, 0]))
    with pytest.raises(gdref.InvalidInput, match="ys row 0 "):
        gdref.fit(XS, np.array(YS, dtype).reshape(-1, 1))
