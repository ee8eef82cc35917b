import csv
import io
import json
import math
import os
import re
import sys
import tracemalloc
from fractions import Fraction
from xml.etree import ElementTree

import pytest

import gdref
from gdref.cli.main import main
from gdref.cli.plot.contours import CONTOUR_LEVELS

from ..core import oracle
from ..support import ROOT, gdref_command

ROWS = [
    ["Ash", "1200.5", "2", "-3.25"],
    ["Bay", "950", "3", "4.5"],
    ["Cob", "2100.25", "5", "1000.75"],
]
ROWS += [["Dee", "1800", "1", "7"], ["Elm", "15.5", "8", "-0.5"], ["Fen", "3333.125", "4", "20.5"]]
HEADER = ["name", "size", "rooms", "price"]
THETA = oracle.least_squares(
    [list(map(Fraction, row[1:3])) for row in ROWS], [Fraction(row[3]) for row in ROWS]
)[0]
SVG = "{http://www.w3.org/2000/svg}"


def table(separator=",", spell=str, header=HEADER, **options):
    text = io.StringIO()
    rows = [[row[0], *map(spell, row[1:])] for row in ROWS]
    csv.writer(text, delimiter=separator, lineterminator="\n", **options).writerows(
        [header] * bool(header) + rows
    )
    return text.getvalue()


def grouped(thousands, mark):
    return lambda cell: f"{float(cell):,}".translate({44: thousands, 46: mark})


CLEAN = table()


@pytest.fixture
def fit(tmp_path, capsys):
    def fit(content, *options, status=0):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        assert main(["fit", str(path), *map(str, options)]) == status, capsys.readouterr()
        out, err = capsys.readouterr()
        return err if status == 2 else json.loads(out) if "--json" in options else out

    return fit


SAME = {
    "clean": CLEAN,
    "bom-crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "tabs": table("\t"),
    "bars": table("|"),
    "aligned": CLEAN.replace(",", "   "),
    "r-row-names": table(" ", header=HEADER[1:]),
    "quoted": table(quoting=csv.QUOTE_ALL),
    "spaced": CLEAN.replace(",", " , "),
    "decimal-comma": table(";", lambda cell: cell.replace(".", ",")),
    "quoted-decimal-comma": table(",", lambda cell: cell.replace(".", ",")),
    "thousands": table(",", grouped(",", ".")),
    "thousands-points": table(";", grouped(".", ",")),
    "thousands-spaces": table(";", grouped("\u202f", ",")),
    "exponents": table(spell=lambda cell: f"{float(cell):.9E}"),
    "minus-sign": CLEAN.replace("-", "−"),
    "brackets": table(spell=lambda cell: f"({cell[1:]})" if "-" in cell else cell),
    "currency": table(spell=lambda cell: f"${cell}"),
    "units": table(spell=lambda cell: f"{cell} kg"),
    "no-header": table(header=None),
    "title": "Prices for 2020\n\n" + CLEAN,
    "padded-title": "Prices,,,\nRows,6,,\n,,,\n" + CLEAN,
    "comments": '# a "note, with, commas\n' + CLEAN.replace("Cob", "# Cow, 2, 3, 4\n#more\nCob"),
    "sep-line": "sep=;\n" + table(";"),
    "group-names": "what,measures,,\n" + CLEAN,
    "units-row": CLEAN.replace("Ash", ",(m2),(count),[k]\nAsh"),
    "empty-rows": CLEAN.replace("Cob", "\n  \n,,,\nCob") + ",,,\n\n",
    "trailing-separator": CLEAN.replace("\n", ",\n"),
    "fence": f"```csv\n{CLEAN}```\n",
    "totals": CLEAN + "Total,9399.375,23,1029\n",
    "dates": table(header=["day", *HEADER[1:]])
    .replace("Ash", "2020-01-02")
    .replace("Bay", "3.1.2020"),
    "line-break-in-text": CLEAN.replace("Cob", '"C\no,b"'),
    "index": "".join(f"{i or ''},{line}\n" for i, line in enumerate(CLEAN.splitlines())),
    "markdown": "".join(
        f"| {line} |\n"
        for line in CLEAN.replace("\nAsh", "\n---,---,---,---\nAsh")
        .replace(",", " | ")
        .splitlines()
    ),
    "names-in-a-comment": "# " + CLEAN.replace(",", " ").replace("Cob", "#bad point\nCob"),
    "hash-in-quoted-text": CLEAN.replace("Cob", '"C\n# b"').replace("Elm", '"Elm"'),
    "whole-prices": table(";", lambda cell: cell.replace(".", ",") if "." in cell else cell + ",-"),
    "fortran": table(spell=lambda cell: f"{float(cell):.9E}".replace("E", "D").replace("-", "−")),
    "spaces-and-decimal-commas": table(" ", lambda cell: cell.replace(".", ",")),
    **{
        f"text-like-{form}": re.sub(
            r"(?m)^[A-Z]..", lambda name, form=form: form.format(ord(name[0][0]) - 64), CLEAN
        )
        for form in (
            "{}-Jan-24",
            "0{}Jan2020",
            "{} Jan",
            "{} AM",
            "{}h30",
            "{}-pack",
            "2020010{}T120000",
        )
    },
    "a-name-that-is-a-number": CLEAN.replace("Cob", "911"),
}


@pytest.mark.parametrize("name", SAME)
def test_files_as_people_save_them(fit, name):
    report = fit(SAME[name], "--json", "--method", "least-squares")
    assert (report["rows"], [*report["w"], report["b"]]) == (6, list(map(float, THETA)))
    assert report["target"] == ("column 4" if name == "no-header" else "price")


@pytest.mark.parametrize(
    "cell", ["", "?", "NaN", "inf", "n/a", "#DIV/0!", "about 5", "1_0", "5 kg", "1.2.3"]
)
@pytest.mark.parametrize("line", [2, 4, 7])
def test_a_bad_cell_is_an_error_unless_rows_may_be_dropped(fit, cell, line):
    text = CLEAN.replace(f",{ROWS[line - 2][1]},", f",{cell},")
    assert f"line {line}, column 'size'" in fit(text, status=2)
    report = fit(text, "--json", "--drop-missing")
    assert (report["rows"], report["dropped"], report["features"]) == (5, 1, ["size", "rooms"])
    assert fit(text, "--json", "--features", "rooms")["rows"] == 6


LONG = "x,z,y\n" + "".join(f"{i},,{i % 7}\n" for i in range(1500))
# The numbers that a remedy should leave, with spaces between the rows.
LONG_ROWS = " ".join(f"{i},{i % 7}" for i in range(1500))
ALL_ROWS = " ".join(",".join(row[1:]) for row in ROWS)


@pytest.mark.parametrize(
    "content, words, remedy",
    [
        ("", "empty", None),
        ("x,y\n", "no rows", None),
        ("x\n1\n2\n", "two numeric columns", None),
        ("x,y\n1,2\n3\n5,7\n", "line 3 has 1 cells", ("--drop-missing", "1,2 5,7")),
        ("x,y\n1,2\n3,4,5\n5,7\n", "line 3 has 3 cells", ("--drop-missing", "1,2 5,7")),
        ("?,?\n1,2\n5,7\n", "line 1, column", ("--drop-missing", "1,2 5,7")),
        ("x,y\n#N/A,1\n1,2\n5,7\n", "line 2, column 'x'", ("--drop-missing", "1,2 5,7")),
        (
            "x,y\n1,?\n2,?\n3,?\n4,?\n5,1\n6,2\n",
            "line 2, column 'y'",
            ("--drop-missing", "5,1 6,2"),
        ),
        ("x,y\n1,5,2,5\n2,5,3,5\n", "most rows have 4 cells", None),
        ("x;y\n1,200;2\n3,400;5\n", "could be 1200 or 1.200", ("--decimal comma", "1.2,2 3.4,5")),
        ("x;y\n1.200;2\n3.400;5\n", "could be 1.200 or 1200", ("--decimal point", "1.2,2 3.4,5")),
        ("city,2019,2020\nA,1,2\nB,3,5\n", "column names or data", ("--header 1", "1,2 3,5")),
        (",0,1\n0,1.5,2\n1,3.5,5\n", "column names or data", ("--header 1", "1.5,2 3.5,5")),
        (CLEAN.replace("Cob", "Total"), "line 4 is labelled", ("--totals keep", ALL_ROWS)),
        (
            CLEAN.replace("Cob", "Côb").encode("cp1252"),
            "--encoding",
            ("--encoding cp1252", ALL_ROWS),
        ),
        (CLEAN.encode("utf-16"), "--encoding", ("--encoding utf-16", ALL_ROWS)),
        (
            "t,x,y\n1 Jan 2020,1,2\n2 Jan 2020,2,\n3 Jan 2020,3,7\n",
            "line 3, column 'y'",
            ("--drop-missing", "1,2 3,7"),
        ),
        (
            "x\ty\tz\n1\t\t2\n2\t4\t5\n3\t7\t1\n",
            "line 2, column 'y'",
            ("--drop-missing", "2,4,5 3,7,1"),
        ),
        ('x,y,n\n1,2,a\n2,4,b\n3,7,"c\n4,8,d\n', "line 4: a quoted cell", None),
        ("a\tb\n1\t2\tok\n2\t4\tok\n", "2 names, but most rows have 3", None),
        ("t,y\n0,\nERR,ERR\n3,20\n4,22\n", "line 2, column 'y'", ("--drop-missing", "3,20 4,22")),
        (
            "n,a,b\nEd,5,\nAl,ill,ill\nBo,6,4\nCy,7,7\n",
            "line 2, column 'b'",
            ("--drop-missing", "6,4 7,7"),
        ),
        ("Al,,5\nBo,2,4\nCy,3,7\n", "line 1, column", ("--drop-missing", "2,4 3,7")),
        (
            "1,2,\n2,4,\n3,7,5\n4,8,\n5,1,1\n",
            "line 1, column 'column 3'",
            ("--drop-missing", "3,7,5 5,1,1"),
        ),
        ("n,x,y\n#1,1,2\n#2,2\n#3,3,7\n", "line 3 has 2 cells", ("--drop-missing", "1,2 3,7")),
        (
            "x,y,n\n1,2,a\n2,4,b\n3,6,North total\n4,9,c\n",
            "line 4 is labelled",
            ("--totals drop", "1,2 2,4 4,9"),
        ),
        ("city,2020,2010\nA,1,2\nB,3,5\n", "column names or data", ("--header 1", "1,2 3,5")),
        ("t,y\n1 Jan 2020 10:00,2\n2 Jan 2020 10:00,4\n", "not in ISO form", None),
        (
            "n,x,y\na,1,2\nb,2,4\nc,3,9\nAlle,6,15\n",
            "line 5 holds the sum",
            ("--totals drop", "1,2 2,4 3,9"),
        ),
        (
            "n,x,y\na,1,2\nb,2,4\nc,3,9\nTotal,7,11\n",
            "line 5 is labelled",
            ("--totals keep", "1,2 2,4 3,9 7,11"),
        ),
        (CLEAN + ",9399.375,23,1029\n", "line 8 holds the sum", ("--totals drop", ALL_ROWS)),
        (",".join("1" * 16_385), "limit of 16,384 cells", None),
        (LONG + "5,6,7\n", "line 1502, column 'z'", ("--features x", LONG_ROWS + " 5,7")),
        (LONG + "oops,,7\n", "line 1502, column 'x'", ("--drop-missing", LONG_ROWS)),
        ("x,y\n1,2\n1e999999999,3\n", "line 3, column 'x': the number is past the size", None),
        ("x,y\n1,2\n" + "9" * 1_000_001, "line 3 is longer than the limit", None),
        (
            "t,y\n" + "".join(f"{1700000000123456789 + 7 * i},{i / 3}\n" for i in range(9)),
            "from column 't'",
            None,
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_names_the_cause_and_its_remedy_works(fit, content, words, remedy):
    assert words in fit(content, status=2)
    if remedy:
        options, kept = remedy
        rows = [list(map(Fraction, row.split(","))) for row in kept.split()]
        line = gdref.least_squares([row[:-1] for row in rows], [row[-1] for row in rows])
        report = fit(content, "--json", *options.split())
        assert (report["rows"], report["w"], report["b"]) == (len(rows), line.w, line.b)


def test_columns_by_name_in_any_case_or_by_number(fit):
    report = fit(CLEAN, "--json", "--target", "SIZE", "--features", "4, Rooms")
    assert (report["target"], report["features"]) == ("size", ["price", "rooms"])
    assert fit(CLEAN, "--json", "--features", "price")["target"] == "rooms"
    assert "columns are 1 'name'" in fit(CLEAN, "--target", "cost", status=2)
    assert "named twice" in fit(CLEAN, "--target", "2", "--features", "size", status=2)
    assert "'Ash' is not a number" in fit(CLEAN, "--target", "name", status=2)


@pytest.mark.parametrize(
    "options", ["--alpha 1", "--trace", "--alpha 1 --steps 1 --method fit", "--plot a.png"]
)
def test_options_that_do_not_go_together(fit, options):
    assert "--" in fit(CLEAN, *options.split(), status=2)


def test_a_padded_title_above_bare_numbers(fit):
    assert fit("A report,\n,\n1,2\n2,4\n", "--json")["w"] == [2]


def test_an_unnamed_last_column_shifts_no_name(fit):
    assert fit("a\tb\t\n1\t2\t5\n2\t4\t1\n", "--json", "--features", "a", "--target", "b")["w"] == [
        2
    ]


def test_scaling_does_not_hide_a_line_that_floats_cannot_hold(fit):
    text = "t,y\n" + "".join(f"{17 * 10**17 + 7 * i},{y}\n" for i, y in enumerate([10, 13, 17]))
    assert "subtract" in fit(text, "--alpha", 0.5, "--steps", 200, "--scale", "z-score", status=2)


def test_timestamps_stay_exact_and_the_printed_line_holds(fit):
    text = "t,y\n" + "".join(f"{1700000000 + 70 * i},{10 + 3 * i}\n" for i in range(5))
    _, _, w, _, _, sign, b = fit(text).splitlines()[2].split()
    assert float(w) * 1700000000 + float(sign + b) == pytest.approx(10, abs=0.01)


def test_dependent_columns_are_named(fit):
    text = "c,f,y\n" + "".join(f"{c / 7:.15g},{c / 7 * 1.8 + 32:.15g},{c * c}\n" for c in range(9))
    assert fit(text, "--json")["dependent"] == ["f"] and "Dependent: f." in fit(text)


def test_nearly_dependent_columns_are_descended_to_the_closed_form_s_bits(fit, tmp_path):
    text = "a,b,y\n" + "".join(f"{i},{i + i % 2 / 1e9},{i * i}\n" for i in range(9))
    report = fit(text, "--json")
    assert (report["method"], report["w"]) == ("fit", report["closed_form"]["w"])
    assert f"{report['steps']:.3g} steps" in fit(text)
    assert "step (log scale)" in "".join(drawn(fit, tmp_path, text).itertext())


def test_the_closed_form_answers_where_fit_refuses(fit, monkeypatch):
    def refuse(_):
        refusal = gdref.NotConverged("too much work")
        refusal.condition_number = 1e40
        raise refusal

    monkeypatch.setattr("gdref.fitting.fit", refuse)  # a real refusal takes hundreds of features
    report = fit(CLEAN, "--json")
    assert (report["method"], report["b"]) == ("least-squares", float(THETA[-1]))
    assert "too long: the scaled condition number is about 1e+40" in fit(CLEAN)


LINE = "x,y\n1,5\n2,7\n3,9\n4,11\n5,13\n"


def test_descent_as_told_is_the_library_s(fit):
    options = "--alpha 0.035 --steps 900 --convention half_sse --update sequential --min-step 1e-3"
    report = fit(LINE, "--json", *options.split())
    run = gdref.descend(
        range(1, 6),
        range(5, 14, 2),
        alpha=0.035,
        steps=900,
        convention="half_sse",
        update="sequential",
        min_step=1e-3,
    )
    assert {name: report[name] for name in run._fields} == run._asdict()
    assert "not gradient descent" in fit(LINE, *options.split())


@pytest.mark.parametrize("kind", ["z-score", "min_max", "mean-normalization"])
def test_scaled_descent_reports_in_the_data_s_units(fit, kind):
    report = fit(LINE, "--json", "--alpha", 1, "--steps", 999, "--scale", kind)
    assert [*report["w"], report["b"]] == pytest.approx([2, 3], rel=1e-13)


@pytest.mark.parametrize("convention", ["half_mse", "mse", "half_sse", "sse"])
def test_the_closed_form_s_cost_is_rounded_once(fit, convention):
    for m in range(3, 40):
        xs, ys = [[i] for i in range(m)], [i * i % 7 for i in range(m)]
        text = "x,y\n" + "".join(f"{x},{y}\n" for (x,), y in zip(xs, ys))
        options = "--alpha", 1e-6, "--steps", 1, "--convention", convention
        best = fit(text, "--json", *options)["closed_form"]
        assert best["cost"] == float(oracle.cost(xs, ys, best["w"], best["b"], convention))


def test_a_diverging_run_exits_1_with_null_for_infinity(fit):
    assert fit(LINE, "--json", "--alpha", 1, "--steps", 999, status=1)["cost"] is None
    assert "below 0.169048" in fit(LINE, "--alpha", 1, "--steps", 999, status=1)


def test_the_trace_pairs_each_cost_with_its_own_parameters(fit):
    lines = fit(
        LINE, "--alpha", 0.001, "--steps", 1, "--convention", "half_sse", "--trace"
    ).splitlines()
    cost = gdref.cost(range(1, 6), range(5, 14, 2), [0.155], 0.045, convention="half_sse")
    assert lines[1:3] == ["0\t222.5\t0.0\t0.0", f"1\t{cost}\t0.155\t0.045"]


def test_standard_input():
    assert json.loads(gdref_command("fit", "-", "--json", input=LINE).stdout)["w"] == [2]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_long_run_shows_progress_on_a_terminal():
    import subprocess

    terminal, child_end = os.openpty()
    command = "fit docs/houses.csv --alpha 1e-9 --steps 1000000000".split()
    with subprocess.Popen(
        [sys.executable, "-m", "gdref", *command], cwd=ROOT, stderr=child_end
    ) as child:
        os.close(child_end)
        shown = b""
        while b"of 1,000,000,000" not in shown and len(shown) < 9999:
            shown += os.read(terminal, 999)
        child.kill()
    os.close(terminal)
    assert b"descending: step" in shown


def test_memory_does_not_grow_with_the_rows(tmp_path, capsys):
    def peak(m):
        path = tmp_path / "long.csv"
        path.write_text("".join(f"{i / 8},{i % 11}\n" for i in range(m)))
        tracemalloc.start()
        assert main(["fit", str(path), "--plot", str(tmp_path / "long.svg")]) == 0
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(4_000) * 1.3 > peak(40_000)
    assert (tmp_path / "long.svg").stat().st_size < 40_000


def test_real_tables(data, capsys):
    for name, wanted in json.loads((data / "tables" / "expected.json").read_text()).items():
        for method in "fit", "least-squares":
            options = wanted["arguments"] + ["--json", "--method", method]
            assert main(["fit", str(data / "tables" / name), *options]) == 0
            report = json.loads(capsys.readouterr().out)
            assert report["method"] == method
            for key in "rows", "w", "b", "r_squared":
                assert report[key] == wanted[key], name


def drawn(fit, tmp_path, content, *options, status=0):
    fit(content, "--plot", tmp_path / "out.svg", *options, status=status)
    text = (tmp_path / "out.svg").read_text(encoding="utf-8")
    assert "nan" not in text and "inf" not in text and len(text) < 60_000
    return ElementTree.fromstring(text)


def test_names_stay_text(fit, tmp_path):
    content = LINE.replace("x,y", "<script>&x,\x1b[31m{y}")
    root = drawn(fit, tmp_path, content)
    assert {"<script>&x", "\\x1b[31m{y}"} <= {text.text for text in root.iter(SVG + "text")}
    assert "\x1b" not in fit(content)


@pytest.mark.parametrize(
    "content, options, status",
    [
        (CLEAN, "", 0),
        (LINE, "--method least-squares", 0),
        (LINE, "--alpha 1 --steps 999", 1),
        (LINE, "--alpha 1e-5 --steps 100000", 0),
        (LINE, "--alpha 1 --steps 0 --scale z-score", 0),
        ("x,y\n1,1\n", "", 0),
        ("x,y\n1,3e-323\n2,3e-323\n", "--alpha 0.1 --steps 3", 0),
        ("x,y\n5e-324,1\n5e-324,2\n", "", 0),
        ("x,y\n3,1\n3,2\n", "--alpha 0.1 --steps 9", 0),
        ("x,y\n1e300,1e-3\n-1.7e308,2\n", "", 0),
        ("x,y\n1e-300,1e-300\n2e-300,3e-300\n", "", 0),
        ("x,y\n1e400,1e400\n2e400,3e400\n3e400,3e400\n", "--alpha 1 --steps 3", 1),
    ],
)
def test_any_run_can_be_drawn(fit, tmp_path, content, options, status):
    root = drawn(fit, tmp_path, content, *options.split(), status=status)
    assert "The fit" in "".join(root.itertext())


def test_the_path_starts_on_a_contour(fit, tmp_path):
    root = drawn(fit, tmp_path, LINE, "--alpha", 0.01, "--steps", 50)
    [group] = (g for g in root.iter(SVG + "g") if g.find(SVG + "ellipse") is not None)
    words = group.get("transform").replace("translate(", "").replace("rotate(", "").replace(")", "")
    cx, cy, degrees = map(float, words.split())
    x, y = map(float, list(root.iter(SVG + "polyline"))[-1].get("points").split()[0].split(","))
    turned = complex(x - cx, y - cy) * math.e ** (-1j * math.radians(degrees))
    radii = [
        math.hypot(turned.real / float(e.get("rx")), turned.imag / float(e.get("ry")))
        for e in group
    ]
    assert radii[CONTOUR_LEVELS.index(1)] == pytest.approx(1, abs=0.005)
