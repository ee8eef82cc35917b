import pytest

from gdref.host.spreadsheet import kept_as_text


@pytest.mark.parametrize(
    "cell",
    ["=1+2", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1", "\r1", "\n=1", "＝1", "-1e5*A1", "--A1"],
)
def test_a_formula_stays_text(cell):
    assert kept_as_text(cell) == "'" + cell


@pytest.mark.parametrize("cell", ["", "Ann", "a=b", "-", "---", "-3", "+1,5", "-1.5E-3", "-4%"])
def test_other_cells_are_unchanged(cell):
    assert kept_as_text(cell) == cell
