"""Whatever the `csv` module writes is read as it reads it, and whatever is fitted is predicted."""

import csv
import io
import os
import random
from fractions import Fraction

import pytest

import gdref

from .fit_support import fit_text, run_main
from .spellings import written

TABLES = max(600, 10 * int(os.environ.get("GDREF_EXAMPLES", 0)))
NAMES = [
    *("x", "area", "Price", "floor area", "floor no.", "speed (km/h)", "I, mA", "a;b", "in|out"),
    *("weight at 12 months", "12 months", "Q1 2024", "1st try", "Total", "mean", "Yes", "No"),
    *("kg", "mm", "%", "(m)", "time:", "a=b", "@home", "# of rooms", 'the "best"', " padded"),
    *("two\nlines", "Größe", "価格", "Smith, John", "Sales for 2023, by region", "Source: me"),
]
TEXTS = [
    *("2 of 6", "3 of 7", "35.74, 3.37", "1;2", "1 2 3 4 5", "1|2|3", "1\t2", "(1, 2)", "[3, 4.5]"),
    *("10 to 12", "3 x 4", "1.2.3", "12 Oak Street", "Room 7", "555-0100", "2024-Q1", "No. 5"),
    *("f", "r", "Ann Lee", "Lee, Ann", "", "-", "n/a", "?", " ", "#2", "C#", "a # b", "a // b"),
    *('5" pipe', '"quoted"', "it's", "two\nlines", "12, High St\nLeeds, UK", "=1+2", "---"),
    *("Mean of two trips", "Total of 3 bags", "paid in total", "above average", "Source: me"),
    *("ratio 1,5 to 2,5", "x=1, y=2", "10:00 - 11:30", "{1, 2}", "http://a.b/c?d=1,2"),
]


def plain_table(seed):
    """Two or three columns of numbers and some of text, as `csv` writes them."""
    r = random.Random(seed)
    m, scale = r.choice([3, 4, 6, 12, 30]), r.choice([1, 1, 4, 100])
    columns = [
        [f"{top / scale:g}" for top in r.sample(range(100, 9000), m)]
        for _ in range(r.choice([2, 2, 3]))
    ]
    numeric = list(columns)
    for _ in range(r.choice([1, 1, 2])):
        texts = r.sample(TEXTS, r.choice([1, 1, 2, 5]))
        columns.insert(r.randint(0, len(columns)), r.choices(texts, k=m))
    text = io.StringIO()
    separator = r.choice(",,,;\t|")
    quoting = r.choice([csv.QUOTE_MINIMAL] * 4 + [csv.QUOTE_ALL])
    writer = csv.writer(text, delimiter=separator, quoting=quoting)
    writer.writerows([r.sample(NAMES, len(columns)), *zip(*columns)])
    return text.getvalue(), separator, [columns.index(column) for column in numeric]


def test_a_table_that_csv_wrote_is_read_as_csv_reads_it(tmp_path):
    for seed in range(TABLES):
        text, separator, places = plain_table(seed)
        names, *rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        *xs, ys = ([Fraction(row[j]) for row in rows] for j in places)
        line = gdref.least_squares(list(zip(*xs)), ys)

        result = fit_text(tmp_path, text, "--json", "--method", "least-squares")
        assert result.status == 0, text + result.err
        report = result.report
        assert (report["rows"], report["w"], report["b"]) == (len(rows), line.w, line.b), text
        wanted = [" ".join(names[j].split()) for j in places]
        assert [*report["features"], report["target"]] == wanted, text


def tables_and_columns():
    for seed in range(TABLES // 2):
        text, separator, places = plain_table(seed)
        _, *rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        yield text, [[Fraction(row[j]) for row in rows] for j in places]
        columns, _, text = written(seed)
        yield text, columns


def test_a_table_that_is_fitted_is_predicted_with_the_same_options(tmp_path):
    for text, (*xs, _) in tables_and_columns():
        options, fitted = [], fit_text(tmp_path, text, "--json")
        if fitted.remedies and fitted.remedies[0][0] in ("--decimal", "--totals", "--missing"):
            options = fitted.remedies[0]
            fitted = fit_text(tmp_path, text, "--json", *options)
        if fitted.status != 0 or fitted.report["rows"] != len(xs[0]):
            continue
        (tmp_path / "model.json").write_text(fitted.out)
        result = run_main("predict", tmp_path / "model.json", tmp_path / "table.csv", *options)
        assert result.status == 0, text + result.err
        if "--decimal" in options:  # which may not be the mark that the table was written with
            continue
        # Each prediction is in a later row than the one before, with either decimal mark.
        rest = result.out.replace(",", ".")
        for y in gdref.predict(list(zip(*xs)), fitted.report["w"], fitted.report["b"]):
            _, found, rest = rest.partition(repr(y))
            assert found, text + result.out


@pytest.mark.parametrize(
    "above, options",
    [
        ("", []),
        ("Flats for sale\n\n", []),
        ("# made by a script\n", []),
        ("", ["--header", 1]),
        ("", ["--lines", "2:"]),
        ("", ["--features", "area"]),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\r\n"])
def test_numbers_in_a_text_column_choose_no_separator(tmp_path, above, options, line_end):
    text = above + "area,floor,price\n30,2 of 6,61\n37,3 of 7,75\n36,1 of 5,73\nSource: me\n"
    report = fit_text(tmp_path, text.replace("\n", line_end), "--json", *options).report
    assert (report["features"], report["w"], report["b"]) == (["area"], [2], 1)


@pytest.mark.parametrize(
    "text, separators",
    [
        ("I,mA U,mV\n1,5 2,5\n2,5 4,5\n4,5 8,5\n", [",", "space"]),
        ("a;b,c;d\n1;x,2;5\n2;y,3;7\n", []),
        ("Mass, kg;Price, EUR\n1,5;2,5\n2,5;4,5\n", []),
        ("area, floor, price\n30,2 of 6,61\n37,3 of 7,75\n", []),
        ("area ,floor ,price\n30,2 of 6,61\n37,3 of 7,75\n", []),
        ("x, y\n1, 3\n2, 5\n", []),
        ("a;b;c,d,e\n1;3;p,7,8\n2;5;q,4,1\n", [";", ","]),
        ("30,2 of 6,61\n37,3 of 7,75\n36,1 of 5,73\n", ["space", ","]),
    ],
)
def test_only_a_separator_that_explains_as_much_is_asked_about(tmp_path, text, separators):
    result = fit_text(tmp_path, text)
    assert result.remedies == [["--separator", separator] for separator in separators]
    assert result.status == (2 if separators else 0)


@pytest.mark.parametrize(
    "cells, is_text",
    [
        ("f 4 r 4 4", True),
        ("f 4wd r 4wd 4wd", True),
        ("f 4 r 5 4", False),
        ("f 4 4 4 4", False),
        ("f r" + " 4" * 17, True),
        ("f r" + " 4" * 18, False),
        ("192.168.100.200 10.100.200.255 192.168.100.201", True),
    ],
)
@pytest.mark.parametrize("row", ["{drive},{x},{y}\n", "{x},{drive},{y}\n"])
def test_more_distinct_words_than_numbers_make_a_column_text(tmp_path, cells, is_text, row):
    rows = [row.format(x=i, drive=cell, y=i * i) for i, cell in enumerate(cells.split())]
    text = row.format(x="x", drive="drive", y="y") + "".join(rows)
    report = fit_text(tmp_path, text, "--json", "--drop-missing").report
    assert (report["left_out"] == ["drive"], report["rows"] == len(rows)) == (is_text, is_text)


def test_a_last_column_of_categories_is_not_taken_for_a_target_in_mixed_units(tmp_path):
    text = "x,y,drive\n1,3,4\n2,5,4\n4,9,r\n5,11,4\n7,15,f\n8,17,f\n"
    assert fit_text(tmp_path, text, "--json").report["w"] == [2]


def test_a_last_column_of_mostly_numbers_is_not_passed_over_unasked(tmp_path):
    text = "a,x,y\n3,1,0\n1,2,refused\n4,3,unsure\n1,4,1\n5,5,absent\n9,6,1\n2,7,0\n"
    result = fit_text(tmp_path, text)
    assert "'y' may be the target" in result.err and "mixes numbers with words" in result.err
    reports = [fit_text(tmp_path, text, "--json", *more).report for more in result.remedies]
    assert [(report["target"], report["rows"]) for report in reports] == [("x", 7), ("y", 4)]


@pytest.mark.parametrize("names", [",0,1", ",2019,2020"])
def test_numbers_as_names_beside_an_index_are_offered_as_the_header(tmp_path, names):
    text = f"{names}\n0,10.5,22\n1,20.25,41.5\n2,35,71\n"
    assert fit_text(tmp_path, text).remedies[0] == ["--header", "1"]
    assert fit_text(tmp_path, text, "--json", "--header", 1).report["w"] == [2]


@pytest.mark.parametrize("name", ["#b", "# b", "// b"])
def test_a_name_that_starts_like_a_comment_is_never_lost_unasked(tmp_path, name):
    text = f"n,x,y\na,1,3\n{name},2,6\nc,4,9\n"
    remedies = fit_text(tmp_path, text).remedies
    assert [fit_text(tmp_path, text, "--json", *more).report["rows"] for more in remedies] == [2, 3]
