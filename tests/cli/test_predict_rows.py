"""`gdref predict` reads each number as its own file means it, and loses no row."""

import json
import subprocess
import sys

import pytest

from ..support import ROOT
from .fit_support import fit_text, run_main

POINT, COMMA = "x,y\n1.5,3\n2.5,5\n", "x;y\n1,5;3\n2,5;5\n"  # y = 2x


@pytest.fixture
def predict(tmp_path):
    def predict(text, queries, *options, fitting=()):
        (tmp_path / "model.json").write_text(fit_text(tmp_path, text, "--json", *fitting).out)
        (tmp_path / "new.csv").write_bytes(
            queries if isinstance(queries, bytes) else queries.encode()
        )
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


@pytest.mark.parametrize(
    "fitted, date_format, last_accepted, first_refused",
    [
        ("01/12 21/12", "%d/%m", "01/06", "31/05"),
        ("21/12 01/12", "%d/%m", "01/06", "31/05"),
        ("22:00 23:30", None, "10:00", "09:59"),
        ("23:00 02:00 01:00", None, "00:00", None),
        ("58:00 59:00", "%M:%S", "28:00", "27:59"),
        ("01/01/24 01/01/25", "%d/%m/%y", "01/01/74", "01/01/73"),
        ("01/01/24 01/01/25", "%d/%m/%y", "1950-01-01", None),
    ],
)
def test_a_time_over_half_a_cycle_before_the_fitted_ones_is_refused(
    predict, fitted, date_format, last_accepted, first_refused
):
    text = "t,y\n" + "".join(f"{cell},{i}\n" for i, cell in enumerate(fitted.split()))
    fitting = ["--date-format", date_format] if date_format else []
    assert predict(text, f"t\n{last_accepted}\n", fitting=fitting).status == 0
    if first_refused:
        result = predict(text, f"t\n{first_refused}\n", "--drop-missing", fitting=fitting)
        assert f"line 2, column 't': '{first_refused}' does not say its" in result.err
        assert not result.out


@pytest.mark.parametrize(
    "stored_format, zone, cell",
    [("%d/%m/%Y %Z", "GMT", "{:02}/01/2024 GMT"), ("%F", "", "2024-01-{:02}")],
)
def test_a_model_opens_with_any_format_that_0_3_0_took(tmp_path, stored_format, zone, cell):
    text = f"d,y\n{cell.format(1)},1\n{cell.format(3)},2\n"
    today = stored_format.replace("%Z", zone)
    model = fit_text(tmp_path, text, "--json", "--date-format", today).report
    del model["earliest"]
    (tmp_path / "model.json").write_text(json.dumps(model | {"date_format": stored_format}))
    (tmp_path / "new.csv").write_text(f"d\n{cell.format(11)}\n")
    assert run_main("predict", tmp_path / "model.json", tmp_path / "new.csv").out.endswith(",6.0\n")


def test_an_unnamed_number_with_a_comma_is_asked_about_after_decimal_commas(predict):
    result = predict("1,5;3\n2,5;5\n", "4,75\n")
    assert "two ways" in result.err and not result.out
    answers = [predict("1,5;3\n2,5;5\n", "4,75\n", *more).out for more in result.remedies]
    assert answers == ["4,75\t9,5\n", "4,75,8.0\n"]


@pytest.mark.parametrize(
    "text, wanted",
    [
        ("1.5,\t2.0\n2.5,\t4.0\n", "1.5,2.0,2.0\n2.5,4.0,4.0\n"),
        ("year,y\n1,2\n2,4\nTotal,6\n", "year,y,predicted y\n1,2,2.0\n2,4,4.0\nTotal,6,\n"),
        ("n,x,y\na,1,2\nb,2,4\nThe end\n", "n,x,y,predicted y\na,1,2,2.0\nb,2,4,4.0\nThe end,,,\n"),
    ],
)
def test_the_fitted_table_is_predicted(predict, text, wanted):
    assert predict(text, text).out.replace("\t", "") == wanted


def test_a_sorted_column_is_judged_whole(predict):
    text = "x,y\n" + "".join(f"{x},{2 * x}\n" for x in [-1] * 200 + [5] * 200 + [6] * 200)
    whole = text + "".join(f"{x},{2 * x}\n" for x in range(7, 40))
    assert predict(whole, whole).out.endswith("\n39,78,78.0\n")
    assert "-1 may be a code" in predict(whole, text).err


@pytest.mark.parametrize(
    "queries, wanted",
    [
        ("x\n1\n\n2\n", ["1,2.0", ",", "2,4.0"]),
        ("x\r\n\r\n1\r\n2\r\n\r\n", [",", "1,2.0", "2,4.0", ","]),
        ("x\n" + "1\n\n" * 700, ["1,2.0", ","] * 700),
    ],
    ids=["inside", "at both ends", "in many batches"],
)
def test_a_blank_line_in_one_column_is_an_empty_row(predict, queries, wanted):
    assert predict(POINT, queries).out.splitlines() == ["x,predicted y", *wanted]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_byte_order_mark_is_kept(predict, encoding):
    out = predict(POINT, ("é,x\n" + "a,1\n" * 600).encode(encoding), "--encoding", encoding).out
    mark = "" if encoding == "utf-8" else "\ufeff"
    assert out == mark + "é,x,predicted y\n" + "a,1,2.0\n" * 600


@pytest.mark.parametrize(
    "table, output", [("new.csv", "new.csv"), ("-", "new.csv"), ("new.csv", "model.json")]
)
def test_the_output_is_never_added_to_an_input(predict, tmp_path, table, output):
    predict(POINT, "x\n1\n")
    before = (tmp_path / output).read_bytes()
    files = tmp_path / "model.json", "-" if table == "-" else tmp_path / table
    with (tmp_path / "new.csv").open() as source, (tmp_path / output).open("a") as sink:
        command = [sys.executable, "-m", "gdref", "predict", *files]
        result = subprocess.run(
            command, cwd=ROOT, stdin=source, stdout=sink, stderr=subprocess.PIPE
        )
    assert result.returncode == 2 and b"the input is also the output" in result.stderr
    assert (tmp_path / output).read_bytes() == before


def test_no_option_is_offered_that_predicts_no_row(predict):
    result = predict("a,b,y\n1,0,3\n2,1,15\n4,0,9\n", "a,b,c\n1,?,1\n2,?,2\n")
    assert "'?' is not a number" in result.err and not result.remedies


def test_a_question_that_no_answer_gets_past_says_why(predict):
    assert "no single column is called 'x'" in predict(COMMA, "4,75\n5,25\n").err
