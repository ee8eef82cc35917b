"""Rows and values that can be read, but may not be data: summaries, codes and times that wrap."""

import random

import pytest

from gdref.cli.main import main

from .fit_support import fit_text, skipped

NAMED = "n,x,y\na,1.5,5\nb,2,7.25\nc,3,9\nd,7,11\n"
LONG = "".join(f"r{i},{i},{i % 7}\n" for i in range(2048))


@pytest.fixture
def fit(tmp_path):
    return lambda text, *options: fit_text(tmp_path, text, "--json", *options)


@pytest.mark.parametrize(
    "data, summaries",
    [
        (NAMED, "TOTAL:,13.5,32.25\nmean,3.375,8.0625\nMax,7,11\n"),
        (NAMED, "Médiane,2.5,8.125\n"),
        (NAMED, "count,4,4\nstd,2.496,2.553\nmin,1.5,5\n25%,1.875,6.6875\n75%,4,9.5\n"),
        (NAMED.replace("a,", "Max,"), "Total,13.5,32.25\nMax,7,11\n"),
        ("year,y\n2020,3\n2021,5\n2022,9\n", "Total,17\n"),
        ("day,y\n2020-01-01,3\n2020-01-02,5\n", "Average,4\n"),
        (LONG, "Mean,1023.5,3.00\n"),
        (LONG[: LONG.index("r512")], "Total,130816,1533\n"),
    ],
    ids=lambda text: text[:20],
)
def test_a_row_is_skipped_if_its_label_and_its_numbers_agree(fit, data, summaries):
    report, text = fit(data + summaries).report, data + summaries
    assert (report["w"], report["b"]) == (fit(data).report["w"], fit(data).report["b"])
    lines = range(data.count("\n") + 1, text.count("\n") + 1)
    assert skipped(report) == {"summary of other rows": list(lines)}


@pytest.mark.parametrize(
    "text, words",
    [
        (NAMED + "Total,13.6,32.4\n", "line 6 is labelled"),
        (NAMED + "Mean,13.5,32.25\n", "line 6 is labelled"),
        (NAMED + "Total Oil,13.5,32.25\n", "line 6 is labelled"),
        (LONG + "Average,1,1\n" + LONG, "line 2049 is labelled"),
        (LONG + "North Total,1,1\n" + LONG, "line 2049 is labelled"),
        (NAMED + "Ωμέγα,13.5,32.25\n", "holds the sum"),
        (NAMED + "Ωμέγα,13.5,8.1\n", "holds the sum"),
        (NAMED + "Ωμέγα,3.38,8.06\n", "holds the mean"),
        (NAMED + "Ωμέγα,2.5,8.125\n", "holds the median"),
        (NAMED + "Dev,2.161,2.211\n", "holds the deviation"),
        (NAMED + "Total,13.5,32.25\nHoogste,7,11\n", "line 7 holds the maximum"),
        ("n,x,y\na,1,5\nb,2,7\nc,3,9\nd,4,11\ne,2.5,8\n", "holds the mean"),
        ("n,x,y\na,12,50\nb,48,9\nc,31,971\nd,7,33\ne,48,971\n", "holds the maximum"),
        (LONG + "Keskiarvo,1023.5,3.00\n", "holds the mean"),
        (NAMED + "Total N,13.5,32.25\n" + LONG, "line 6 holds the sum"),
    ],
    ids=lambda text: text[-20:],
)
def test_with_a_label_or_numbers_alone_the_user_is_asked(fit, text, words):
    result = fit(text)
    assert words in result.err
    dropped, kept = (fit(text, *options).report for options in result.remedies)
    assert dropped["dropped"] and not kept["dropped"]


@pytest.mark.parametrize(
    "text",
    [
        NAMED + "e,3.39,8.06\n",
        NAMED + "e,13.6,32.4\n",
        NAMED.replace("b,", "Total Oil,"),
        "n,x,y\na,12,50\nb,48,9\nc,31,97\nd,7,33\ne,48,97\n",  # four digits, where five ask
        "n,x,y\na,0,0\nb,415,9127\nc,0,0\nd,7,33\ne,0,0\n",
        "n,x,y\nAl,1,2\nBo,2,4\nCy,3,6\n",
        "n,x,y\nAl,0,0\nBo,10,20\nCy,20,40\nDi,30,60\nEd,40,80\nFlo,50,100\n",
        "x,y\n" + "".join(f"{2**k},{k * k}\n" for k in range(11)),
        "n,x,y\nTotal,1,3\nTotal,2,5\nTotal,4,9\nTotal,3,7\n",
        "n,x,y\nmean,1,3\nmean,3,7\nmean,2,5\n",
        "off,x,y\n10%,1,3\n25%,2,5\n50%,4,9\n",
    ],
)
def test_ordinary_rows_are_data(fit, text):
    options = ["--features", "x"] if text.startswith("off") else []
    assert fit(text, *options).report["rows"] == text.count("\n") - 1


@pytest.mark.parametrize("row", ["Total,13.5,n/a", "Total Oil,2,", "e,4 kg,4 kg"])
def test_an_unreadable_row_is_no_summary(fit, row):
    assert "line 6, column" in fit(f"{NAMED}{row}\n").err
    assert fit(f"{NAMED}{row}\n", "--totals", "drop").status == 2
    assert list(skipped(fit(f"{NAMED}{row}\n", "--drop-missing").report)) == [
        "missing or unreadable cell"
    ]


def test_a_label_in_place_of_a_number_needs_its_numbers_too(fit):
    assert fit("year,y\n2020,3\n2021,5\nTotal,9\n").remedies[0] == ["--totals", "drop"]


@pytest.mark.parametrize("least, most", [(0, 3), (1, 5), (0, 9), (10, 20)])
def test_few_tables_of_small_whole_numbers_are_refused(fit, least, most):
    r, refused = random.Random(0), 0
    for _ in range(200):
        label, is_line = r.choice(["", "{},"]), r.random() < 0.3
        xs = [r.randint(least, most) for _ in range(r.choice([4, 5, 6, 8, 12]))]
        rows = [(x, 2 * x + 1 if is_line else r.randint(least, most)) for x in xs]
        text = "".join(f"{label.format(chr(97 + i))}{x},{y}\n" for i, (x, y) in enumerate(rows))
        refused += fit(label.format("n") + "x,y\n" + text, "--method", "least-squares").status != 0
    assert refused < 0.02 * 200


def column(cells):
    return "x;y\n" + "".join(f"{i},25;{cell}\n" for i, cell in enumerate(cells.split()))


@pytest.mark.parametrize(
    "cells, code",
    [
        ("5 -999 7 -999 -6", "-999"),
        ("5,5 -99,99 7 -99,99", "-99.99"),
        ("5 9999.0 7 9999", "9999"),
        ("5 -200 7 -200", "-200"),
        ("0 -999 0 -999", "-999"),
        ("5 9.99e9 7 9.99e9", "9990000000"),
        ("0 49 99 99", "99"),
        ("1 2 3 " * 3 + "1 9 9", "9"),
        ("-999 " + "5 7 " * 2000 + "-999", "-999"),
        ("5 -999 7 6", None),
        ("5 -200 7 -200 -1", None),
        ("1 50 99 99", None),
        ("5 998 7 998", None),
        ("1 2 3 " * 3 + "9 9", None),
        ("-1 1 " * 20, None),
        ("-50 50 " * 20, None),
    ],
    ids=lambda cells: str(cells)[:20],
)
def test_an_extreme_that_looks_like_a_code_is_asked_about(fit, cells, code):
    text, rows = column(cells), len(cells.split())
    result = fit(text)
    assert result.remedies == ([["--missing", code], ["--missing", "none"]] if code else [])
    assert fit(text, "--missing", "none").report["rows"] == rows
    if code:
        assert fit(text, "--missing", code).report["rows"] == rows - 2


def test_each_end_may_have_a_code(fit):
    text = column("5 -999 -7 -999 999 999 2")
    assert fit(text).remedies[0] == ["--missing", "-999", "--missing", "999"]


def test_a_wrap_is_named_where_it_spoils_every_date_format(fit):
    result = fit("d,y\n30/12,1\n31/12,2\n01/01,3\n")
    assert "New Year" in result.err and not result.remedies


def test_codes_may_be_several_and_may_be_words(fit):
    text = column("M 1 -9999 -9999 3 -999 -999.0 5")
    report = fit(text, "--missing", "-999", "--missing", "-9999", "--missing", "M").report
    assert skipped(report) == {"missing or unreadable cell": [2, 4, 5, 7, 8]}
    assert "-999 may be a code" in fit(text, "--missing", "-9999", "--missing", "M").err
    assert "'M' is not a number" in fit(text, "--missing", "-9999").err


def timed(fit, cells, date_format):
    text = "t;y\n" + "".join(f"{cell};{i}\n" for i, cell in enumerate(cells))
    return fit(text, *(["--date-format", date_format] if date_format else []))


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "cells, date_format, words",
    [
        ("11:30,12:30,1:30,2:30", None, "12-hour"),
        ("11:30,12:30,01:30,02:30", "%I:%M", "12-hour"),
        ("2024-01-01 11:00,2024-01-01 12:00,2024-01-01 01:00", None, "12-hour"),
        ("22:00,23:00,00:00,01:00", None, "midnight"),
        ("23:59:5,23:59:35,0:0:5", "%H:%M:%S", "midnight"),
        ("10:00 PM,11:00 PM,12:00 AM", "%I:%M %p", "midnight"),
        ("58:00,59:00,00:00", "%M:%S", "an hour"),
        ("30 23:00,31 23:00,01 23:00", "%d %H:%M", "month's end"),
        ("30/12,31/12,01/01", "%d/%m", "New Year"),
        ("Nov,Dec,Jan,Feb", "%b", "New Year"),
        ("15/06/67,15/06/68,15/06/69", "%d/%m/%y", "1969"),
    ],
)
def test_times_that_wrap_are_refused(fit, cells, date_format, words, order):
    assert words in timed(fit, cells.split(",")[::order], date_format).err


@pytest.mark.parametrize(
    "cells, date_format",
    [
        ("01:00,02:00,23:00", None),
        ("23:00,02:00,01:00", None),
        ("08:00,22:00,03:00,15:00,14:00,20:00,19:00", None),
        ("11:00,13:00,02:00", None),
        ("15/06/98,15/06/99,15/06/00", "%d/%m/%y"),
    ],
)
def test_times_that_do_not_wrap_are_fitted(fit, cells, date_format):
    assert timed(fit, cells.split(","), date_format).status == 0


@pytest.mark.parametrize("cells", ["27/02 28/02 01/03", "28/02 29/02 01/03", "01/03 29/02 28/02"])
def test_a_year_is_a_leap_year_if_it_has_the_day(fit, cells):
    assert abs(timed(fit, cells.split(), "%d/%m").report["w"][0]) == 1


def test_a_late_leap_day(fit):
    assert timed(fit, ["28/02"] * 1500 + ["29/02", "01/03"], "%d/%m").status == 0
    assert "leap day" in timed(fit, ["01/03"] * 1500 + ["29/02"], "%d/%m").err


def test_unpadded_times_need_no_format(fit):
    assert fit("16:5:52\t0\n16:6:2\t10\n").report["w"] == [86_400]


@pytest.mark.parametrize(
    "date_format, words",
    [
        ("%Q", "%Q is not a directive"),
        ("%H:%M %Z", "%Z would ignore the zone"),
        ("%d/%d", "redefinition"),
        ("%", "cannot use '%'"),
        ("%a %H:%M", "a weekday or a week"),
        ("%Y-W%W", "a weekday or a week"),
        ("%W %a", "a weekday or a week"),
        ("%b %Y %A", "a weekday or a week"),
        ("%H:%M %p", "%p counts only with %I"),
    ],
)
def test_a_format_that_would_be_misread_is_refused_with_the_reason(capsys, date_format, words):
    with pytest.raises(SystemExit, match="2"):
        main(["fit", "table.csv", "--date-format", date_format])
    assert words in capsys.readouterr().err


@pytest.mark.parametrize(
    "cell",
    ["Mean of two trips", "Total of 3 bags", "paid in total", "above average", "the sum due"],
)
@pytest.mark.parametrize("options", [[], ["--totals", "drop"]])
@pytest.mark.parametrize("below", ["", LONG])
def test_a_note_is_no_label(fit, cell, options, below):
    text = f"{NAMED}{cell},4,6\n{below}"
    assert fit(text, *options).report["rows"] == text.count("\n") - 1


@pytest.mark.parametrize(
    "label",
    ["Total", "Mean (kg)", "Total assets", "New York Total", "National average", "Sum north"],
)
def test_a_question_about_a_label_quotes_it(fit, label):
    assert f"line 6 is labelled as a summary, by '{label}'" in fit(f"{NAMED}{label},4,6\n").err


@pytest.mark.parametrize("label, is_asked", [("Mean of all", True), ("Eve", False)])
def test_a_phrase_with_a_summary_s_word_counts_if_the_numbers_agree(fit, label, is_asked):
    text = f"n,x,y\na,1,5\nb,2,7\nc,6,12\n{label},3,8\n"
    assert "holds the mean" in fit(text).err if is_asked else fit(text).report["rows"] == 4


@pytest.mark.parametrize(
    "header, rows, options, words",
    [
        ("d,t", ["2024-01-01,06:00", ",12:00", "2024-01-02,06:00"], [], "'d': the cell is empty"),
        ("d,t", ["2024-01-01,06:00", "2024-01-01,", "2024-01-02,06:00"], [], "'t': the cell is"),
        ("d", ["2024-01-01 06:00", "18:00", "2024-01-02 06:00"], [], "a time with no date"),
        ("d", ["2024-01-01", "2024-02", "2024-01-02"], [], "'2024-02' is not a date or time like"),
        (
            "d,t",
            ["1/1/2024,06:00", "1/1/2024,", "2/1/2024,06:00"],
            ["--date-format", "%d/%m/%Y"],
            "'t': the cell is empty",
        ),
        (
            "d",
            ["1/1/2024 06:00", "18:00", "2/1/2024 06:00"],
            ["--date-format", "%d/%m/%Y %H:%M"],
            "a time with no date",
        ),
    ],
)
def test_a_moment_that_is_not_whole_is_a_missing_cell(fit, header, rows, options, words):
    text = f"{header},y\n" + "".join(f"{row},{y}\n" for row, y in zip(rows, [6, 12, 30]))
    error = fit(text, *options).err
    assert "line 3" in error and words in error
    report = fit(text, "--drop-missing", *options).report
    assert (report["rows"], report["w"], report["b"]) == (2, [24], 6)


def test_a_date_among_times_is_a_missing_cell(fit):
    text = "t,y\n06:00,6\n2024-01-01 09:00,1\n12:00,12\n"
    assert "line 3" in fit(text).err and fit(text, "--drop-missing").report["w"] == [24]


@pytest.mark.parametrize(
    "cells, date_format",
    [
        ("12/31/23,01/01/24", "%D"),
        ("2023-12-31 06:00:00,2024-01-01 06:00:00", "%F %T"),
        ("31 Dec 2023 6:00,1 Jan 2024 6:00", "%e %b %Y %R"),
        ("31/12/2023 UTC,1/1/2024 UTC", "%-d/%-m/%Y UTC"),
    ],
)
def test_shorthands_keep_every_part_of_the_date(fit, cells, date_format):
    assert timed(fit, cells.split(","), date_format).report["w"] == [1]


@pytest.mark.parametrize("word", ["Total", "Sum", "Average"])
def test_totals_drop_drops_a_spreadsheet_s_subtotals_anywhere(fit, word):
    report = fit(f"{NAMED}North {word},4,6\n{LONG}South {word},5,1\n", "--totals", "drop").report
    assert skipped(report) == {"summary of other rows": [6, 2055]}
