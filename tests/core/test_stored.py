"""What users pickled with a release still opens. stored/ holds a file made by each release."""

import pickle
from decimal import Decimal
from fractions import Fraction

import pytest

import gdref
from gdref._labels import names_of

from ..support import ROOT

XS, YS = [[1, 0.5], [2.5, Fraction(1, 3)], [4, Decimal("7.25")], [9, -2]], [5, 8.5, 11, 3]


@pytest.fixture(
    params=sorted((ROOT / "tests" / "core" / "stored").iterdir()), ids=lambda path: path.stem
)
def stored(request):
    return pickle.loads(request.param.read_bytes())


def test_moments(stored):
    moments = stored["moments"]
    assert moments == gdref.Moments(XS, YS) and stored["no rows"] == gdref.Moments()
    assert gdref.least_squares(moments) == gdref.least_squares(XS, YS)
    assert gdref.fit(moments) == gdref.fit(XS, YS)
    assert gdref.descend(moments, alpha=0.01, steps=9) == gdref.descend(XS, YS, alpha=0.01, steps=9)


def test_moments_take_more_rows(stored):
    stored["moments"].add([0.1, 7], 2)
    stored["no rows"].add([3, Fraction(1, 7)], 1e-9)
    whole = gdref.Moments([*XS, [0.1, 7], [3, Fraction(1, 7)]], [*YS, 2, 1e-9])
    assert stored["moments"] + stored["no rows"] == whole


def test_moments_keep_their_allowance_for_rounding(stored):
    assert gdref.least_squares(stored["temperatures"]).dependent == [1]


def test_the_oldest_moments_keep_every_sum():
    text = (
        b"ccopy_reg\n_reconstructor\np0\n(cgdref.moments\nMoments\np1\nc__builti"
        b"n__\nobject\np2\nNtp3\nRp4\n(dp5\nV_totals\np6\n(I3\nI1\n(lp7\nI93\naI30\naI2"
        b"76\naI30\naI12\naI96\naI276\naI96\naI840\naI25\naI0\naI0\naI4\ntp8\nsb."
    )
    assert pickle.loads(text) == gdref.Moments([1, 2.5, 4], [5, 8, 11])
    with pytest.raises(gdref.InvalidInput, match="later release"):
        pickle.loads(text.replace(b"_totals", b"format 99"))


@pytest.mark.parametrize("kind", ["z_score", "min_max", "mean_normalization"])
def test_scalers(stored, kind):
    old, new = stored[kind], getattr(gdref, kind)(XS)
    assert isinstance(old, gdref.Scaler) and repr(old) == repr(new)
    assert old.transform(XS) == new.transform(XS)
    assert old.inverse_transform(XS) == new.inverse_transform(XS)
    assert old.unscale([1, 2], 3) == new.unscale([1, 2], 3)


def test_records(stored):
    steps, visits = [], []
    assert stored["descent"] == gdref.descend(XS, YS, alpha=0.01, steps=1, on_step=steps.append)
    search = gdref.minimize(lambda point: point, [1], alpha=0.25, steps=1, on_step=visits.append)
    assert repr([stored["search"], stored["step"], stored["visit"]]) == repr(
        [search, *steps, *visits]
    )
    solution, fit = stored["solution"], stored["fit"]
    assert repr(solution) == repr(gdref.least_squares(XS, YS))
    assert fit._asdict() == {**solution._asdict(), "alpha": 1.0, "steps": fit.steps}


def test_names_from_a_frame():
    """A w, moments and a scaler, each made from columns named a and b."""
    w, moments, scaler = pickle.loads(
        b"(lp0\nccopy_reg\n_reconstructor\np1\n(cgdref._labels\nWeights\np2\nc__b"
        b"uiltin__\nlist\np3\n(lp4\nF2.0\naF3.0\natp5\nRp6\n(dp7\nV_column_names\np8"
        b"\n(Va\np9\nVb\np10\ntp11\nsbag1\n(cgdref.moments\nMoments\np12\nc__builtin"
        b"__\nobject\np13\nNtp14\nRp15\n(dp16\nVformat 2\np17\n(I3\n(lp18\nI1\naI1\naI"
        b"1\naI1\na(lp19\n(lp20\nI1\naa(lp21\nI0\naI1\naa(lp22\nI1\naI1\naI3\naa(lp23\n"
        b"I2\naI3\naI5\naI13\naa(lp24\nI0\naI0\naI0\naI0\natp25\nsVnames\np26\n(g9\ng10"
        b"\ntp27\nsbag1\n(cgdref.scaling\nScaler\np28\ng13\nNtp29\nRp30\n(dp31\nV_ex"
        b"act\np32\n(lp33\n(g1\n(cgdref.exact\nRatio\np34\ng13\nNtp35\nRp36\n(dp37\nV"
        b"top\np38\nI0\nsVbottom\np39\nI1\nsbg1\n(g34\ng13\nNtp40\nRp41\n(dp42\ng38\nI1"
        b"\nsg39\nI1\nsbtp43\na(g1\n(g34\ng13\nNtp44\nRp45\n(dp46\ng38\nI0\nsg39\nI1\nsb"
        b"g1\n(g34\ng13\nNtp47\nRp48\n(dp49\ng38\nI1\nsg39\nI1\nsbtp50\nasg8\n(g9\ng10\n"
        b"tp51\nsba."
    )
    assert (w, scaler.centers, moments.rows) == ([2, 3], [0, 0], 3)
    assert names_of(w) == names_of(moments) == names_of(scaler) == ("a", "b")


def test_older_pickles_have_no_names(stored):
    assert names_of(stored["moments"]) == names_of(stored["z_score"]) == ()
