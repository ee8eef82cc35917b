"""What users pickled with a release still opens. stored/ holds a file made by each release."""

import pickle
from decimal import Decimal
from fractions import Fraction

import pytest

import gdref
from gdref._labels import names_of

from ..support import ROOT

STORED = ROOT / "tests" / "core" / "stored"
XS, YS = [[1, 0.5], [2.5, Fraction(1, 3)], [4, Decimal("7.25")], [9, -2]], [5, 8.5, 11, 3]


@pytest.fixture(params=sorted(STORED.iterdir()), ids=lambda path: path.stem)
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


def test_moments_give_up_a_row_and_become_text(stored):
    stored["moments"].remove(XS[0], YS[0])
    assert gdref.Moments.from_text(stored["moments"].to_text()) == gdref.Moments(XS[1:], YS[1:])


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


@pytest.mark.parametrize("release", ["0.3.0", "0.4.0"])
def test_names_from_a_frame(release):
    """A w, moments and a scaler, each made from columns named a and b."""
    w, moments, scaler = pickle.loads((STORED / f"{release}.pickle").read_bytes())["named"]
    assert (w, scaler.centers, moments.rows) == ([2, 3], [0, 0], 3)
    assert names_of(w) == names_of(moments) == names_of(scaler) == ("a", "b")


def test_what_was_not_made_from_a_frame_has_no_names(stored):
    assert names_of(stored["moments"]) == names_of(stored["z_score"]) == ()


def test_moments_that_a_removal_made_impossible_still_give_no_line():
    moments = pickle.loads((STORED / "0.4.0.pickle").read_bytes())["impossible"]
    with pytest.raises(gdref.InvalidInput, match="impossible"):
        gdref.fit(moments)
