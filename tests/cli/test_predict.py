"""`gdref predict`, and the model that it opens."""

import contextlib
import csv
import io
import json
import os
import tracemalloc

import pytest

import gdref
from gdref.cli.main import main

from ..support import ROOT, gdref_command
from .fit_support import fit_file, fit_text, run_main
from .spellings import written

MODELS = ROOT / "tests" / "cli" / "models"
LINE = "x,y\n1,3\n2,5\n4,9\n"
PLANE = "a,b,y\n1,0,3\n2,1,15\n4,0,9\n5,3,41\n"  # y = 2a + 10b + 1
DATED = "d,t,y\n2024-01-01,12:00,1\n2024-01-02,00:00,2\n"
ASKED = "on;time;load;day\nno;06:00;2,5 kg;01.03.2024\n"  # y = 4 days + 2 load + 10 on + 1


@pytest.fixture
def apply(tmp_path):
    def apply(model, queries, *options):
        (tmp_path / "model.json").write_text(model, encoding="utf-8")
        (tmp_path / "new.csv").write_bytes(queries.encode())
        return run_main("predict", tmp_path / "model.json", tmp_path / "new.csv", *options)

    return apply


@pytest.fixture
def predict(tmp_path, apply):
    def predict(text, queries, *options, fitting=()):
        return apply(fit_text(tmp_path, text, "--json", *fitting).out, queries, *options)

    return predict


@pytest.mark.parametrize("name, added", [("version-1.json", ""), ("0.4.0.json", " earliest")])
def test_the_stored_format_is_pinned(name, added):
    options = "--json --features day,time,load,on --date-format %d.%m.%Y --missing -999"
    stored = json.loads((MODELS / name).read_text())
    report = fit_file(MODELS / "fitted.csv", *options.split()).report
    keys = (
        "version inputs date_format decimal missing target features left_out days_since w b status"
        + added
    )
    assert {key: report[key] for key in keys.split()} == {key: stored[key] for key in keys.split()}


@pytest.mark.parametrize(
    "name, options",
    [("0.4.0.json", []), ("version-1.json", []), ("0.2.0.json", ["--date-format", "%d.%m.%Y"])],
)
def test_stored_models_open(apply, name, options):
    result = apply((MODELS / name).read_text(), ASKED, *options)
    assert result.out == "on;time;load;day;predicted y\nno;06:00;2,5 kg;01.03.2024;12,0\n"


def test_a_model_of_0_2_0_asks_for_its_date_format(apply):
    model = (MODELS / "0.2.0.json").read_text()
    assert apply(model, ASKED, *apply(model, ASKED).remedies[0]).out.endswith(";12,0\n")
    assert "--date-format" in apply(model, ASKED.replace("01.03.2024", "2024-03-01")).err


@pytest.mark.parametrize(
    "text, queries, wanted",
    [
        (PLANE, "B;note;A\n1;x;0,5\n0;y;10\n", "B;note;A;predicted y\n1;x;0,5;12,0\n0;y;10;21,0\n"),
        (LINE, "x\tn\n1\t\n\t\n2\tb\n", "x\tn\tpredicted y\n1\t\t3.0\n\t\t\n2\tb\t5.0\n"),
        (LINE, "Title\n\nx,n\nkg,\n1,a\nSource: me\n", "x,n,predicted y\n1,a,3.0\n"),
        (LINE, "n,x,y\n,-,$\na,1,2\n", "n,x,y,predicted y\na,1,2,3.0\n"),
        (LINE, "x\n1,5\n", "x;predicted y\n1,5;4,0\n"),
        (LINE, 'x\n1\n""\n2\n', "x,predicted y\n1,3.0\n,\n2,5.0\n"),
        (LINE, "x,y\n,\n1,52\n,\n2,61\n", "x,y,predicted y\n,,\n1,52,3.0\n,,\n2,61,5.0\n"),
        (LINE, "n  x\nAl Bo  1\nCy  2\n", 'n x "predicted y"\n"Al Bo" 1 3.0\nCy 2 5.0\n'),
        (LINE, 'x,n\n1,"a\r\n""b"""\n2\n', 'x,n,predicted y\n1,"a\r\n""b""",3.0\n2,,5.0\n'),
        ("1,3\n2,5\n", "1,52\n2,61\n", "1,52,3.0\n2,61,5.0\n"),
        (DATED, "t,d\n12:00,2024-01-03\n", "t,d,predicted y\n12:00,2024-01-03,5.0\n"),
    ],
)
def test_each_row_is_written_with_its_prediction(predict, text, queries, wanted):
    assert predict(text, queries).out == wanted


def test_predictions_have_the_library_s_bits(predict):
    xs = [[i / 8, i * i % 11] for i in range(1200)]
    ys = [i % 13 for i in range(1200)]
    text = "a,b,y\n" + "".join(f"{a},{b},{y}\n" for (a, b), y in zip(xs, ys))
    _, *rows = csv.reader(io.StringIO(predict(text, text).out))
    line = gdref.fit(xs, ys)
    assert [float(row[-1]) for row in rows] == gdref.predict(xs, line.w, line.b)


def test_any_table_that_was_fitted_can_be_predicted(tmp_path):
    for seed in range(300):
        (*xs, _), has_summary, text = written(seed)
        fitted = fit_text(tmp_path, text, "--json", "--predict", tmp_path / "table.csv")
        if fit_text(tmp_path, text).status == 0 and not has_summary:
            report = fitted.report
            wanted = gdref.predict(list(zip(*xs)), report["w"], report["b"])
            assert [y for y in report["predictions"] if y is not None] == wanted, text


def test_a_formula_stays_text(predict):
    out = predict(LINE, "x,=n,u\n-1,@SUM(A1),-5 kg\n2,-1+2,+3\n").out
    assert out == "x,'=n,u,predicted y\n-1,'@SUM(A1),-5 kg,-1.0\n2,'-1+2,+3,5.0\n"


@pytest.mark.parametrize("bad", ["Bo,", "Bo,?", "Bo,ill", "A,", "Bo"])
@pytest.mark.parametrize("place", [1, 2, 3])
def test_a_row_that_cannot_be_predicted_keeps_its_place(predict, bad, place):
    lines = ["n,x", "Al,1", "Cy,2", "Di,3"] if bad == "Bo" else ["n,x", "Al,1", "Cy,2"]
    place = max(place, 2) if bad == "Bo" else place
    lines.insert(place, bad)
    assert f"line {place + 1}" in predict(LINE, "\n".join(lines)).err
    result = predict(LINE, "\n".join(lines), "--drop-missing")
    assert result.out.splitlines()[place] == ("Bo,," if bad == "Bo" else bad + ",")
    assert len(result.out.splitlines()) == len(lines) and f"line {place + 1}:" in result.err


def test_totals_are_left_out_only_on_request(predict):
    queries = "n,x\n" + "a,1\nb,\n" * 900 + "Total,900\n"
    rows = predict(LINE, queries, "--drop-missing").out.splitlines()
    assert rows[1:] == ["a,1,3.0", "b,,"] * 900 + ["Total,900,1801.0"]
    assert (
        predict(LINE, queries, "--drop-missing", "--totals", "drop").out.splitlines() == rows[:-1]
    )


def test_codes_for_missing_values(predict):
    queries = "x\n1\n-999\n2\n-999\n"
    refused = predict(LINE, queries)
    assert "may be a code" in refused.err and not refused.out
    wanted = "x,predicted y\n1,3.0\n-999,\n2,5.0\n-999,\n"
    assert predict(LINE, queries, "--missing", "-999").out == wanted
    assert predict(LINE, queries, fitting=["--missing", "-999"]).out == wanted


@pytest.mark.parametrize(
    "cells, date_format, asked, wanted",
    [
        ("20240101 20240103", "%Y%m%d", "20240111", 6),
        ("01/01/2024 03/01/2024", "%d/%m/%Y", "2024-01-11", 6),
        ("29/02 02/03", "%d/%m", "04/03", 3),
        ("27/02 01/03", "%d/%m", "03/03", 3),
        ("2024-01-01T00:00Z 2024-01-02T00:00Z", None, "2024-01-03T06:00+06:00", 3),
    ],
)
def test_days_count_as_they_were_fitted(predict, cells, date_format, asked, wanted):
    text = "d,y\n{},1\n{},2\n".format(*cells.split())
    result = predict(
        text, f"d\n{asked}\n", fitting=["--date-format", date_format] if date_format else []
    )
    assert result.out.endswith(f"{asked},{wanted}.0\n"), result.err


@pytest.mark.parametrize(
    "text, queries, words",
    [
        (PLANE, "a,c\n1,2\n", "no single column is called 'b'"),
        ("x,y\n1 kg,3\n2 kg,5\n", "x\n3 lb\n", "but was fitted as numeric kg"),
        (
            "d,y\n2024-01-01T00:00Z,1\n2024-01-02T00:00Z,2\n",
            "d\n2024-01-03T00:00\n",
            "no time zone",
        ),
        ("d,y\n2024-01-01,1\n2024-01-02,2\n", "d\n2024-01-03T00:00+01:00\n", "a time zone"),
        (DATED, "d\n2024-01-03\n", "no single column is called 't'"),
    ],
)
def test_rows_that_mean_something_else_are_refused(predict, text, queries, words):
    result = predict(text, queries)
    assert words in result.err and (result.status, result.out) == (2, "")


@pytest.mark.parametrize(
    "model, words",
    [
        ("", "not JSON"),
        (LINE, "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[1]", "not a model"),
        ('{"version": 1, "cases": []}', "not a model"),
        ({"version": 2}, "version 2, so it needs a later gdref"),
        ({"status": "diverged"}, "diverged"),
        ({"w": [1, 2]}, "'w'"),
        ({"w": [1, True, 2]}, "'w'"),
        ({"b": float("nan")}, "'b'"),
        ({"b": 10**400}, "'b'"),
        ({"features": ["day", "on", "on"]}, "'features'"),
        ({"days_since": {}}, "'days_since'"),
        ({"days_since": {"day": "soon"}}, "damaged"),
        ({"earliest": {"day": 5}}, "'earliest'"),
        ({"earliest": {"day": "soon"}}, "damaged"),
        ({"date_format": "%d%d"}, "'date_format'"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_model_gets_a_clear_error(apply, model, words):
    if isinstance(model, dict):
        model = json.dumps(json.loads((MODELS / "version-1.json").read_text()) | model)
    result = apply(model, ASKED)
    assert words in result.err and (result.status, result.out) == (2, "")


def test_no_damage_to_a_model_raises(apply):
    whole = (MODELS / "version-1.json").read_text()
    for depth, key in [(0, key) for key in json.loads(whole)] + [(1, "kind"), (1, "unit")]:
        for value in None, "x", -1, [], [None], {}:
            model = json.loads(whole)
            (model["inputs"][0] if depth else model)[key] = value
            result = apply(json.dumps(model), ASKED)
            assert result.status == 2 or result.out.endswith((";12,0\n", ";10,0\n")), key


@pytest.mark.parametrize("indent", [None, 2])
def test_a_model_is_no_table(tmp_path, indent):
    model = json.dumps(json.loads((MODELS / "0.2.0.json").read_text()), indent=indent)
    assert "JSON, not a table" in fit_text(tmp_path, model).err
    assert fit_text(tmp_path, '{"run": "a"}\n' + LINE).status == 0


def test_standard_input_and_output(tmp_path):
    model = MODELS / "version-1.json"
    env = {"PYTHONIOENCODING": "ascii"}
    result = gdref_command(
        "predict", model, "-", input="é;" + ASKED.replace("\nno", "\nü;no"), env=env
    )
    assert result.stdout.endswith("\nü;no;06:00;2,5 kg;01.03.2024;12,0\n")
    assert "both be standard input" in run_main("predict", "-", "-").err


def test_memory_does_not_grow_with_the_rows(tmp_path):
    (tmp_path / "model.json").write_text(fit_text(tmp_path, LINE, "--json").out)

    def peak(m):
        (tmp_path / "new.csv").write_text("x,n\n" + f"1.5,{'a' * 60}\n" * m)
        with open(os.devnull, "w") as sink, contextlib.redirect_stdout(sink):
            tracemalloc.start()
            assert main(["predict", str(tmp_path / "model.json"), str(tmp_path / "new.csv")]) == 0
            size = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        return size

    assert peak(4_000) * 1.3 > peak(40_000)
