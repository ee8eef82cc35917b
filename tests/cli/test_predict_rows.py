"""`gdref predict` reads each number as its own file means it, and loses no row."""

import pytest

from .fit_support import fit_text, run_main

POINT, COMMA = "x,y\n1.5,3\n2.5,5\n", "x;y\n1,5;3\n2,5;5\n"  # y = 2x


@pytest.fixture
def predict(tmp_path):
    def predict(text, queries, *options, fitting=()):
        (tmp_path / "model.json").write_text(fit_text(tmp_path, text, "--json", *fitting).out)
        (tmp_path / "new.csv").write_text(queries)
        return run_main("predict", tmp_path / "model.json", tmp_path / "new.csv", *options)

    return predict


@pytest.mark.parametrize(
    "text, queries",
    [
        (POINT, "id;x\na;1,250\nb;2,375\n"),
        (POINT, "id;x;z\na;1,250;0,5\n"),
        (COMMA, "id,x\na,1.250\nb,2.375\n"),
        (COMMA, 'id,x\na,"1,250"\n'),
        (COMMA, "x\n1.000\n"),
    ],
)
def test_the_model_s_decimal_mark_is_no_answer_for_another_file(predict, text, queries):
    result = predict(text, queries)
    assert "could be" in result.err and not result.out
    assert sorted(result.remedies) == [["--decimal", "comma"], ["--decimal", "point"]]


@pytest.mark.parametrize(
    "text, queries, ending",
    [(COMMA, "x;z\n1,250;0,5\n", ";2,5\n"), (POINT, "id,x\na,1.250\n", ",2.5\n")],
)
def test_a_file_spelled_as_the_fitted_one_is_not_asked_about(predict, text, queries, ending):
    assert predict(text, queries).out.endswith(ending)


@pytest.mark.parametrize("last", ["Cy", "\nCy,tbd", "Cy,tbd,late", "Max,", "Bo,?\nCy"])
def test_a_last_bad_row_keeps_its_place(predict, last):
    queries = f"id,x\nAnn,1\nBo,2\nDi,3\n{last}\n"
    assert predict(POINT, queries).status == 2
    rows = predict(POINT, queries, "--drop-missing").out.splitlines()
    assert [row.split(",")[0] for row in rows] == [row.split(",")[0] for row in queries.split()]


def test_a_last_row_apart_with_one_of_its_numbers_keeps_its_place(predict):
    plane, queries = "a,b,y\n1,0,3\n2,1,15\n4,0,9\n", "name,a,b\nAnn,1,2\nBo,2,3\n\nCy,3,tbd\n"
    assert predict(plane, queries, "--drop-missing").out.endswith("\nCy,3,tbd,\n")


@pytest.mark.parametrize("note", ["\nMade up", "Source: me", "(2 rows)", "-----\nThe end"])
def test_a_note_below_is_left_out(predict, note):
    assert predict(POINT, f"id,x\nAnn,1\nBo,2\n{note}\n").out.endswith("\nBo,2,4.0\n")


def test_a_prediction_stands_under_its_heading(predict):
    out = predict(POINT, "id,x,note\na,1,ok\nb,2,late, again\n").out
    assert out == "id,x,note,predicted y\na,1,ok,2.0\nb,2,late,4.0,again\n"


def test_rows_to_predict_may_be_in_any_order(predict):
    out = predict("t,y\n08:00,8\n12:00,12\n18:00,18\n", "t\n12:00\n05:00\n").out
    assert out == "t,predicted y\n12:00,12.0\n05:00,5.0\n"


def test_a_day_with_no_year_is_in_the_fitted_year(predict):
    result = predict("d,y\n01/12,0\n21/12,20\n", "d\n05/01\n", fitting=["--date-format", "%d/%m"])
    assert result.out.endswith("05/01,-330.0\n")
