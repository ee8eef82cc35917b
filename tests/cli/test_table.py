"""The reader gives the right numbers or a refusal whose advice works, and loses no line."""

import json
import os
import re
from decimal import Decimal

import pytest

import gdref

from ..support import ROOT
from .fit_support import fit_file, fit_text, skipped, unaccounted
from .spellings import written

AWKWARD = json.loads((ROOT / "tests" / "cli" / "awkward" / "expected.json").read_text())
TABLES = max(1000, 10 * int(os.environ.get("GDREF_EXAMPLES", 0)))  # fewer give no steady rate
LINE = "1,3\n2,5\n4,9\n"
NAMED = "n,x,y\na,1.5,5\nb,2,7.25\nc,3,9\nd,7,11\n"
LONG = "".join(f"{i}\t{i % 7}\n" for i in range(1, 1500))


@pytest.fixture
def fit(tmp_path):
    return lambda text, *options: fit_text(tmp_path, text, "--json", *options)


def answer(report):
    return report["rows"], report["w"], report["b"]


@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_files(name):
    path, case = ROOT / "tests" / "cli" / "awkward" / name, AWKWARD[name]
    result = fit_file(path, "--json", *case["arguments"])
    if result.status == 0:
        assert "rows" in case, "this file must be refused"
        assert answer(result.report) == answer(case)
        names = [*result.report["features"], result.report["target"]]
        assert names == case.get("names", names)
        assert unaccounted(path.read_text(encoding="utf-8"), result.report) == 0
        return
    assert result.status == 2 and case["may_refuse"] and "line " in result.err
    advised = [fit_file(path, "--json", *case["arguments"], *more) for more in result.remedies]
    answers = [answer(each.report) for each in advised]
    assert answers or re.search("quote left open|Write them in full", result.err)
    if answers and "w" in case:
        assert answer(case) in answers
    if "settings" in name:
        assert answers == [answer(case)]


def test_a_table_written_in_any_ordinary_way_is_read_right_or_refused(fit):
    plain = refused = 0
    for seed in range(TABLES):
        (*xs, ys), has_summary, text = written(seed)
        result = fit(text, "--method", "least-squares")
        if result.status == 0:
            line = gdref.least_squares(list(zip(*xs)), ys)
            assert answer(result.report) == (len(ys), line.w, line.b), text
            assert unaccounted(text, result.report) == text.count("two\nlines"), text
        is_max = "labelled as a summary" in result.err and re.search(r"\bMax\b", text)
        if not has_summary and not is_max:  # which it is right to ask about
            plain += 1
            refused += result.status != 0
    assert refused < 0.02 * plain


def test_nist_s_files_need_no_option_but_the_target(data):
    for name, case in json.loads((data / "nist" / "strd.json").read_text()).items():
        report = fit_file(data / "nist" / f"{name}.dat", "--json", "--target", "y").report
        assert (report["header"], report["rows"]) == (60, len(case["y"]))


def test_every_line_is_accounted_for(tmp_path, fit):
    text = (
        "Title\n\nn,x,y\n,m,kg\na,1,3\n# pause\nb,2,5\n,,\nn,x,y\nc,?,1\nd,4,9\nTotal,7,17\nBy me\n"
    )
    report = fit(text, "--drop-missing").report
    assert (report["header"], report["rows"], report["dropped"]) == (3, 3, 2)
    assert skipped(report) == {
        "above the data": [1, 4],
        "comment": [6],
        "rule or empty row": [8],
        "header repeated": [9],
        "missing or unreadable cell": [10],
        "summary of other rows": [12],
        "below the data": [13],
    }
    assert "Skipped lines 1, 4: above the data." in fit_text(tmp_path, text, "--drop-missing").out


def test_a_long_list_of_skipped_lines_is_cut_short_only_in_the_text(tmp_path, fit):
    text = "x,y\n" + "".join(f"{i},{i % 3}\n{i},\n{i},\n" for i in range(12))
    assert "27-28, 30-31 and 4 more:" in fit_text(tmp_path, text, "--drop-missing").out
    assert len(skipped(fit(text, "--drop-missing").report)["missing or unreadable cell"]) == 24


@pytest.mark.parametrize(
    "text, names",
    [
        ("x,y\nm,kg\n" + LINE, "x y"),
        ("Operator,AB\nRate,100\nx,y\n" + LINE, "x y"),
        ("Operator,AB\nSite,north\n\nx,y\n" + LINE, "x y"),
        ("floor area  price\n1 3\n2 5\n4 9\n", "floor area price"),
        ("x (m) y (kg)\n1 3\n2 5\n4 9\n", "x (m) y (kg)"),
        ("   x  y\n2  1  3\n5  2  5\n9  4  9\n", "x y"),
        (
            "   wind speed  No\n0           1   3\n1           2   5\n2           4   9\n",
            "wind speed No",
        ),
        (" x y\n0 1 3\n1 2 5\n2 4 9\n", "x y"),
        ("\tx\ty\n0\t1,0\t3,000\n1\t2,0\t5,0\n2\t4,0\t9,0\n", "x y"),
        ("x\ty\n1\t1\t3\n2\t2\t5\n3\t4\t9\n", "x y"),
        ("|    | x | y |\n|--:|--:|--:|\n| 0 | 1 | 3 |\n| 1 | 2 | 5 |\n| 2 | 4 | 9 |\n", "x y"),
        (" x | y\n---+---\n 1 | 3\n 2 | 5\n 4 | 9\n(3 rows)\n", "x y"),
        ("#,x,y\n1,1,3\n2,2,5\n3,4,9\n", "x y"),
        ("Gain:;2.5\n1,0;3\n2,0;5\n4,0;9\n", "column 1 column 2"),
        ("n,x,y\na,1,3\nb,2,5\nc,4,9\nSource: Eurostat, 2023\n", "x y"),
        ("d,x,y\n2024-01-01,1,3\n2024-01-02,2,5\n2024-01-03,4,9\n(3 rows)\n", "x y"),
        ("Table 3. for 2023\n\n   x  y   n\n0  1  3  ok\n1  2  5  ok\n2  4  9  ok\n", "x y"),
        ("city       x   y\nNew York   1   3\nLeeds      2   5\nHull       4   9\n", "x y"),
        ("          x  y\nNew York  1  3\nLeeds     2  5\nSan Jose  4  9\n", "x y"),
        ("       city  x  y\n0  New York  1  3\n1     Leeds  2  5\n2      Hull  4  9\n", "x y"),
        ("1, 3, 7 Elm Road\n2, 5, 9 Oak Road\n4, 9, 2 Ash Road\n", "column 1 column 2"),
        ("3\n" + LINE, "column 1 column 2"),
        ("tag,x,y\n#a,1,3\n#b,2,5\n#c,4,9\n", "x y"),
        ("x,y\n1,3\n#3,70\n# 3,70\n2,5\n4,9\n", "x y"),
        ('x,y,note\n1,3,"saw 2, 3\nand left"\n2,5\n4,9,ok\n', "x y"),
        ("x,y\n1,3\n2,5,odd,but fine\n4,9\n", "x y"),
        ("x y\n1 3\n2 5 *\n4 9\n", "x y"),
        ('# 5" or, "so\nx,y\n' + LINE, "x y"),
        ("# of rooms,y\n" + LINE, "# of rooms y"),
        ("By Al, Bo\n# x,y\n" + LINE, "x y"),
        ("By Al, in May, for Bo\nn,x,y\na,1,3\nb,2,5\nc,4,9\n", "x y"),
        ("day,height\nLeeds, UK\n" + LINE, "day height"),
        ("age, years of school\n" + LINE, "age years of school"),
        ("Years of experience, Salary in USD\n" + LINE, "Years of experience Salary in USD"),
        ("Height, Weight\n\n" + LINE, "Height Weight"),
        ("Time Temp\n\n1 3\n2 5\n4 9\n", "Time Temp"),
        ("x y\n\n# first run\n1 3\n2 5\n4 9\n", "x y"),
        ("# x, y\n" + LINE, "x y"),
        ("# x,y\n# mm,kg\n" + LINE, "x y"),
        ('"# beds",y\n' + LINE, "# beds y"),
        ("# beds,# baths\n" + LINE, "# beds # baths"),
        ("x,y\n1,3\n2,5 # run 2\n4,9 #late, again\n", "x y"),
        ("x,y\n1,3 # run 1\n2,5 # run 2\n4,9 # run 3\n", "x y"),
        ("x,y,class\n1,3,1A\n2,5,2B\n4,9,3C\n", "x y"),
        ("x,y,place\n1,3,4th\n2,5,3rd\n4,9,1st\n", "x y"),
        ("time,speed\n---,---\nms,km/h\n" + LINE, "time speed"),
        ("x y\nkg mm\n1 3\n2 5\n4 9\n", "x y"),
        ("Jane Doe\nLeeds England\n  1  3\n  2  5\n  4  9\n", "column 1 column 2"),
        ("x, y\n" + LINE, "x y"),
        ("Growth trial, spring 2023\n" + LINE, "Growth trial spring 2023"),
        *(
            (prose + LINE, "column 1 column 2")
            for prose in (
                "Growth trial, spring 2023\n\n",
                "# Smith, John\n",
                "Sales for 2023, by region\n\n",
                "The north lab\nElm Road, Leeds\n\n",
                "By Al,Bo, Cy\n",
            )
        ),
        *(
            (prose + "1 3\n2 5\n4 9\n", "column 1 column 2")
            for prose in (
                "Post Room\nSent every second week\n",
                "a=time   b=speed\n",
                "mean air temperature top speed\ndegC m/s\n",
            )
        ),
    ],
)
def test_files_with_one_reading(fit, text, names):
    report = fit(text).report
    assert answer(report) == (3, [2], 1)
    assert " ".join([*report["features"], report["target"]]) == names


@pytest.mark.parametrize(
    "upper, lower",
    [
        ("Conc,Absorbance", "mM,AU"),
        ("Age,Income", "years,euros"),
        ("speed,drag", "m s-1,newtons"),
        ("day,height", "int,float"),
        ("x y z", "Measured in Leeds"),
        ("Rain,Leeds,England", "day,wind,fall"),
        ("#Age,Income", "#years,euros"),
    ],
)
def test_of_two_rows_that_may_be_names_the_user_chooses(fit, upper, lower):
    separator = "," if "," in upper else " "
    width = upper.count(separator) + 1
    rows = "".join(",".join(row[:width]) + "\n" for row in ("137", "251", "494", "582"))
    text = f"{upper}\n{lower}\n{rows.replace(',', separator)}"
    report = fit(text).report
    assert (report["rows"], report["target"]) == (4, f"column {width}")
    assert skipped(report) == {"may be names, which --header LINE chooses": [1, 2]}
    for line, names in enumerate([upper, lower], 1):
        name = names.split(separator)[-1]
        assert fit(text, "--header", line).report["target"] == name
        assert fit(text, "--target", name).report["header"] == line


def test_a_first_row_of_0_and_1_is_data_among_small_numbers(fit):
    assert answer(fit("0,1\n4,9\n1,3\n").report) == (3, [2], 1)
    assert "names or data" in fit("0,1\n40,90\n10,30\n").err


def test_a_quote_left_open_swallows_no_short_row(fit):
    assert "line 3: a quoted cell" in fit('x,y,n\n1,3,a\n2,5,"b\n4,9\n').err


def test_named_columns_choose_among_rows_of_names(fit):
    assert fit("a,b\nc,d\n" + LINE, "--target", "b").report["header"] == 1


REFUSED = {
    "two tables": ("x,y\n" + LINE + "\na,b\n1,1\n2,2\n", "line 6 seems to head", [2, 3]),
    "a wider second table": ("x,y\n" + LINE + "n,a,b\n" + "k,1,1\nk,2,3\n" * 2, "line 5", [4, 3]),
    "a row of words": ("x,y\n" + LINE + "out,ill\n5,11\n", "line 5 seems", [1, 3]),
    "words between rows": ("x,y\n" + LINE + "Afternoon\n5,11\n", "line 5 has 1", [3, 4]),
    "another separator below": ("x,y\n" + LINE + "5;11\n", "line 5 has 1", [3]),
    "a stray separator at the end": ("n x y\na 1 3\nb 2 5\nSan Luis Rey 4 9\n", "line 4", [2]),
    "another unit at the end": ("x,y\n" + LINE + "5 kg,11 kg\n", "another unit", [3]),
    "another unit on top": ("x,y\n5 kg,11 kg\n" + LINE, "another unit", [3]),
    "a date with no readings": ("d,x,y\n2024-01-01,1,3\n2024-01-02,,\n", "line 3", [1]),
    "a cut-off last row": (NAMED + "e,8", "line 6 has 2 cells", [4]),
    "two separators": ("1,5 325,5\n2,5 425,1\n4,5 525,7\n", "two ways", [3, 3]),
    "a title with a comma": (
        "By Al, Bo and Cy\nx y\n1 489,3\n2 883,8\n3 989,4\n",
        "two ways",
        [3, 3],
    ),
    "row numbers or a title": ("x y\n1 1 3\n2 2 5\n3 4 8\n", "2 names", [3, 3]),
    "a row commented out": (NAMED.replace("b,", "#b,"), "line 3 starts like", [3, 4]),
    "a total on top": (NAMED.replace("a,", "World,13.5,32.25\na,"), "rows below", [4, 5]),
    "a subtotal": (NAMED.replace("c,", "Subtotal,3.5,12.25\nc,"), "line 4 is labelled", [4, 5]),
    "bare means": ("x,y\n" + LINE + "5,8\n9,7\n4.2,6.4\n", "holds the mean", [5, 6]),
    "a late thousands point": ("x\ty\n" + LONG + "850\t1.200\n", "could be", [1500, 1500]),
    "a late decimal comma": (
        "x\ty\n1.125\t1\n1000\t1\n" + LONG + "2,5\t1\n",
        "above were",
        [1502, 1501],
    ),
    "a late number": ("x\ty\tz\n" + LONG.replace("\n", "\t\n") + "5\t6\t7\n", "'z'", [1500]),
    "only an index": (",y\n0,1.5\n1,3\n2,7\n", "two numeric columns", [3]),
    "two dates": ("a,b,y\n2024-01-01,2024-01-03,1\n2024-01-02,2024-01-09,2\n", "several", [2, 2]),
    "day or month first": ("d,y\n01/02/2024,1\n03/02/2024,2\n", "--date-format", [2, 2]),
    "minutes and seconds": ("t,y\n01:05,1\n59:10,2\n", "'59:10'", [2]),
    "a time with a reading": ("10:00 -> 1,7,3\n10:01 -> 2,1,5\n", "in one cell", [2]),
    "a name among numbers": ("wl,400,500\n1,2,3\n2,1,5\n", "'wl'", [2, 2]),
    "a bare total": ("x,y\n" + LINE + "8,17\n15,34\n", "holds the sum", [4, 5]),
    "a label at the end": ("x,y\n" + LINE + "7,17,Yhteensä\n", "holds the sum", [3, 4]),
    "subtotals in Dutch": (NAMED.replace("d,", "Som,6.5,21.25\nd,") + "e,1,1\n", "line 5", [6]),
    "a late table": ("x\ty\n" + LONG + "\na\tb\n1\t9\n", "line 1502 seems", [1, 1499]),
    "late numbers": ("x\ty\tz\n" + LONG.replace("\n", "\ttbd\n") + "5\t6\t7\n", "'z'", [1500]),
    "a title apart": ("x,y\n" + LINE + "\nAfternoon\n5,11\n", "line 6 has 1", [3]),
    "a title below an empty row": ("x,y\n" + LINE + ",\nLater,\n5,11\n", "line 6", [3]),
    "a title above the names again": ("x,y\n" + LINE + "Later\nx,y\n5,11\n", "line 5", [3]),
    "a late table with no gap": ("x\ty\n" + LONG + "a\tb\n1\t9\n", "line 1501", [1499]),
    "a wider table apart": ("x,y\n" + LINE + "\n1,2,3\n", "line 6 has 3", [3, 3]),
    "two faults": ("x;y\n1,200;2\n3,400;5\n?;1\n5,500;9\n", "could be", [3, 3]),
    "days with no year": ("d,y\n28/02,1\n29/02,2\n", "two numeric", [2]),
    "a last row apart": ("x,y\n" + LINE + "\n5,pending\n", "'pending'", [3, 3]),
    "results below": ("x,y\n" + LINE + "\nslope,2\nintercept,1\n", "'slope'", [3, 3]),
    "months": ("month,y\nJan,10\nFeb,13\nMar,15\n", "--date-format %b", [3]),
    "a feature with gaps": ("x,z,y\n1,,2\n2,3,4\n3,,6.1\n4,5,8\n6,1,12\n", "out 'z'", [5, 3]),
    "two with gaps": ("u,x,z,y\n1,1,,2\n,2,3,4\n7,3,2,6\n2,4,5,9\n", "out 'u', 'z'", [4, 2]),
    "a wrong total with a gap": (NAMED + "Total,,40\n", "--totals drop", [4, 4]),
    "a last row called Min": (NAMED + "Min,2,6\n", "labelled", [4, 5]),
    "thousands and millions": ("a,b,y\n1,5,900K\n2,3,2M\n4,4,1B\n", "the target", [3]),
    "a target with marks": ("a,b,y\n1,5,<0.5\n2,3,1 h 30 min\n4,4,12*\n", "the target", [3]),
}


@pytest.mark.parametrize("name", REFUSED)
def test_each_option_that_a_refusal_offers_reads_the_file(fit, name):
    text, words, rows = REFUSED[name]
    result = fit(text)
    assert result.status == 2 and words in result.err
    assert [fit(text, *options).report["rows"] for options in result.remedies] == rows


@pytest.mark.parametrize(
    "name", ["two tables", "a late table", "a late decimal comma", "a late number"]
)
def test_dropping_rows_hides_no_contradiction(fit, name):
    assert fit(REFUSED[name][0], "--drop-missing").status == 2


@pytest.mark.parametrize(
    "cells, refused",
    [
        ("1.125 2.250 3.500", False),
        ("1.125 2 3.375", False),
        ("1.125 11 3.375", False),
        ("1.125 12 3.375", True),
        ("1.250 2 3.375", True),
        ("1.250 1000 3.375", False),
        ("1.250 850 3.37", False),
    ],
)
def test_when_a_point_may_group_thousands(fit, cells, refused):
    text = "".join(f"{cell}\t{y}\n" for y, cell in enumerate(cells.split(), 5))
    if refused:
        assert "could be" in fit(text).err
    else:
        line = gdref.least_squares(list(map(Decimal, cells.split())), [5, 6, 7])
        assert answer(fit(text).report) == (3, line.w, line.b)


@pytest.mark.parametrize("whole", [10**digits + 7 for digits in (3, 9, 11, 14, 20)])
def test_cells_with_unequal_decimal_places_are_exact(fit, whole):
    text = f"y,x\n{whole},0\n{whole}.07,7\n{whole}.3,30\n"
    report = fit(text, "--target", "y", "--method", "least-squares").report
    assert report["w"] == [0.01]


def test_a_decimal_mark_may_first_show_late(fit):
    late = fit("x\ty\n" + LONG + "2,5\t1\n").report
    assert answer(late) == answer(fit("x\ty\n" + LONG + "2.5\t1\n").report)


@pytest.mark.parametrize(
    "lines, rows, outside",
    [("3:", 3, [2]), (":4", 3, [5]), ("1:4", 3, [5]), ("3:4", 2, [2, 5]), (":", 4, None)],
)
def test_lines_limits_the_data_and_keeps_the_header(fit, lines, rows, outside):
    report = fit("x,y\n" + LINE + "5,11\n", "--lines", lines).report
    assert (report["target"], report["rows"]) == ("y", rows)
    assert skipped(report).get("outside --lines") == outside


def test_lines_settles_doubts_and_passes_over_broken_lines(fit):
    assert fit(NAMED + "e,13.5,32.25\n", "--lines", ":6").report["rows"] == 5
    assert fit(NAMED + "e,13.5,32.25\n", "--lines", ":7").status == 2
    assert fit(NAMED.replace("b,", "# 2,"), "--lines", "2:5").report["rows"] == 4
    assert fit('x,y\n"0,0\n' + LINE + '"5,1\n6,1\n', "--lines", "3:5").report["target"] == "y"
    report = fit("x\ty\n" + LONG * 2, "--lines", "2990:").report
    assert (report["header"], report["rows"]) == (1, 10)
    assert "past the last line" in fit(LINE, "--lines", "9:").err


def test_a_header_far_down_is_found_by_its_line(fit):
    text = "prose\n" * 2500 + "x,y\n" + LINE
    assert "no rows of numbers in lines 1 to 1000" in fit(text).err
    assert fit(text, "--header", 2501).report["target"] == "y"


@pytest.mark.parametrize("lines", ["5", "a:b", "0:3", "4:2", "1:2:3"])
def test_a_bad_range_of_lines(fit, lines):
    with pytest.raises(SystemExit, match="2"):
        fit(LINE, "--lines", lines)


def test_long_runs_of_one_character_take_linear_time(fit):
    """Were a pattern quadratic, these would take hours."""
    for run in "-", "1", " ", "1 ", "#", "(", "1,", "x":
        note = (run * 100_000)[:100_000] + "?x"
        assert fit(f'x;y;n\n1;3;"{note}"\n2;5;a\n4;9;b\n').report["w"] == [2]


@pytest.mark.parametrize("options", [[], ["--totals", "drop"]])
@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_total_may_leave_a_column_out(fit, options, gap):
    report = fit(f"{NAMED}{gap}Total,,32.25\n", *options).report
    assert skipped(report) == {"summary of other rows": [6 + len(gap)]}


@pytest.mark.parametrize(
    "cells, date_format",
    [("2024-W05-1 2024-W06-2", "%G-W%V-%u"), ("Mon/1/1/2024 Tue/9/1/2024", "%a/%d/%m/%Y")],
)
def test_weeks_and_weekdays_count_or_repeat_the_date(fit, cells, date_format):
    text = "d,y\n{},0\n{},8\n".format(*cells.split())
    assert fit(text, "--date-format", date_format).report["w"] == [1]


def in_a_column(cells):
    return "x,y\n" + "".join(f"{cell},{i}\n" for i, cell in enumerate(cells.split()))


@pytest.mark.parametrize("stray", ["-9999", "-99", "9999"])
def test_a_second_code_in_one_row_hides_neither(fit, stray):
    text = in_a_column(f"12 -999 14 -999 {stray} 15")
    assert fit(text).remedies == [["--missing", "-999", "--missing", stray], ["--missing", "none"]]


def test_a_code_is_counted_across_batches_with_other_decimals(fit):
    text = in_a_column("-999 " + "5 7 " * 700 + "6.25 " * 700 + "-999.0")
    assert "-999 may be a code for a missing value. It is in 2 rows" in fit(text).err


def test_advice_about_two_codes_names_each(fit):
    assert (
        "if -999 marks a gap, and if 999 is data" in fit(in_a_column("5 -999 7 -999 999 999")).err
    )


@pytest.mark.parametrize("later, wraps", [("1:00 1:30", True), ("1:00", False)])
def test_times_wrap_if_four_steps_go_forward_for_each_stray(fit, later, wraps):
    result = fit(in_a_column(f"11:00 11:30 11:20 12:00 12:30 {later}"))
    assert "12-hour" in result.err if wraps else result.report["rows"] == 6


def test_advice_that_would_not_work_is_not_given(fit):
    result = fit(NAMED, "--features", "n")
    assert "'a' is not a number" in result.err and not result.remedies
    assert "'a' is not a number" in fit(NAMED, "--features", "n", "--drop-missing").err


@pytest.mark.parametrize("rows", [9, 40_000])
def test_advice_says_how_many_rows_it_drops(fit, rows):
    text = "x,y\n" + "".join(f"{i},{i % 7}\n" for i in range(rows)) + "1,?\n2,?\n3,1\n"
    dropped, tried = re.search(r"drops (\d+) of the ([\d,]+) rows", fit(text).err).groups()
    assert dropped == "2" and (
        tried == "12" if rows == 9 else 1000 < int(tried.replace(",", "")) < rows
    )


@pytest.mark.parametrize("row", ["# 3,7", "#3,7", "// 3,7"])
@pytest.mark.parametrize("separator", ", \t")
def test_comments_keep_fits_a_row_that_was_commented_out(fit, row, separator):
    text = f"x,y\n# a note\n{LINE}{row}\n".replace(",", separator)
    assert answer(fit(text, "--comments", "keep").report) == (4, [2], 1)
    assert answer(fit(text).report) == (3, [2], 1)


def test_lines_are_numbered_across_batches_and_cells_of_several_lines(fit):
    rows = "".join(f'{i},{i % 7},"a\r\nb"\r\n\r\n' for i in range(3000))
    assert "line 9002, column 'y'" in fit(f"x,y,n\r\n{rows}1,?,c\r\n2,1,d\r\n").err


@pytest.mark.parametrize("cell", ["-", "1-2", "--1", "1_0", "", "1.2.0", "٣x"])
def test_a_bad_cell_far_down_is_not_read_as_a_number(fit, cell):
    assert "line 1501, column 'y'" in fit(f"x\ty\n{LONG}1\t{cell}\n{LONG}").err


def test_whole_numbers_are_rounded_only_in_e_notation(fit):
    rows = [(k * 10**20, k * 18 * 10**19 + k % 2 * 10**5, k * k) for k in range(1, 900)]
    for form, dependent in ("{},{},{}\n", []), ("{:.20E},{:.20E},{}\n", ["column 2"]):
        text = "".join(form.format(*map(Decimal, row)) for row in rows)
        assert fit(text, "--alpha", 1e-60, "--steps", 0).report["dependent"] == dependent


def test_advice_counts_the_summaries_that_it_drops(fit):
    text = NAMED + "Total,1,1\ne,?,2\nf,5,6\n"
    [advice] = [line for line in fit(text).err.splitlines() if "--totals drop" in line]
    assert "drops 2 of the 7 rows" in advice
    assert fit(text, "--totals", "drop", "--drop-missing").report["dropped"] == 2


def test_no_option_is_offered_that_leaves_no_rows(fit):
    text = "n,x,y\nNorth Total,1,3\nother,4,\nSouth Total,2,5\n"
    result = fit(text, "--drop-missing")
    assert result.remedies == [["--totals", "keep"]]
    assert "none is left" in fit(text, "--drop-missing", "--totals", "drop").err


def test_a_line_narrower_than_the_table_is_not_offered_as_its_names(fit):
    result = fit("March 3, 2004.\n1 1 3 4\n2 2 5 1\n3 4 9 2\n")
    assert "line 1 has 3 cells" in result.err and result.remedies == [["--drop-missing"]]


@pytest.mark.parametrize(
    "encoding, offered", [("utf-8", "cp1252 or utf-16"), ("windows-1252", "utf-8 or utf-16")]
)
def test_the_encoding_that_failed_is_not_offered(tmp_path, encoding, offered):
    (tmp_path / "table.csv").write_bytes(b"x,\x81\n1,2\n")
    assert f"such as {offered}." in fit_file(tmp_path / "table.csv", "--encoding", encoding).err


@pytest.mark.parametrize("flags, is_offered", [("---7", True), ("--87", False)])
@pytest.mark.parametrize("first", ["{}", "2024-01-0{}"])
def test_another_target_comes_first_if_the_last_column_is_mostly_empty(
    fit, flags, is_offered, first
):
    rows = (
        f"{first.format(x)},{2 * x},{flag.strip('-')}\n" for x, flag in zip([1, 2, 4, 5], flags)
    )
    text = "x,y,flag\n" + "".join(rows)
    remedies = fit(text).remedies
    assert remedies[-1] == ["--drop-missing"] and (remedies[0][0] == "--target") == is_offered
    if is_offered:
        report = fit(text, *remedies[0]).report
        assert (report["target"], report["rows"], report["w"]) == ("y", 4, [2])
