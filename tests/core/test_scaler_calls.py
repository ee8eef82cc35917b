"""A scaler can be made from the call that it prints."""

from fractions import Fraction

import pytest

import gdref

XS = [[62, 2.1], [118, 4], [84, 3], [139, 4]]


def reprinted(scaler):
    return eval(repr(scaler), {"Scaler": gdref.Scaler})


@pytest.mark.parametrize("scale", [gdref.z_score, gdref.min_max, gdref.mean_normalization])
def test_the_printed_call_gives_the_scaler_with_its_centres_rounded(scale):
    scaler = scale(XS)
    again = reprinted(scaler)
    assert repr(again) == repr(scaler)
    assert (again.centers, again.spreads) == (scaler.centers, scaler.spreads)
    pairs = list(zip(map(Fraction, scaler.centers), map(Fraction, scaler.spreads)))
    exact = [[(Fraction(x) - c) / s for x, (c, s) in zip(row, pairs)] for row in XS]
    assert again.transform(XS) == [list(map(float, row)) for row in exact]


def test_timestamps_survive_printing():
    times = [17 * 10**17 + k for k in (1, 3, 9)]
    assert reprinted(gdref.min_max(times)).transform(times) == [0, 0.25, 1]


@pytest.mark.parametrize(
    "center, shown",
    [
        (2**22 - 1, "4194303.0"),
        (-(2**22), "-4194304"),
        (2**22 + 0.25, "4194304.25"),
        (2**60 + Fraction(2, 3), str(2**60 + 1)),
        (2**128 - 1, str(2**128 - 1)),
        (2**128, repr(2.0**128)),
    ],
)
def test_a_long_centre_prints_as_an_int_unless_a_float_is_nearer(center, shown):
    assert repr(gdref.Scaler(center, 2)) == f"Scaler(centers=[{shown}], spreads=[2.0])"


@pytest.mark.parametrize(
    "centers, spreads, message",
    [
        ([], [], "centers must be a number for each column"),
        ([1, 2], [1], "the length of spreads must be 2, not 1"),
        ([1, 2], [1, 0], r"spreads\[1\] must be above 0, not 0.0"),
        ([1], [-1], r"spreads\[0\] must be above 0"),
        ([1], [float("inf")], r"spreads\[0\] must be a finite number"),
        (["1"], [1], r"centers\[0\] must be a finite number"),
    ],
)
def test_bad_numbers_are_named(centers, spreads, message):
    with pytest.raises(gdref.InvalidInput, match=message):
        gdref.Scaler(centers=centers, spreads=spreads)
