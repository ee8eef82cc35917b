"""Trends over time, predictions, lines through the origin, and what reports and plots say."""

import os
import re
from xml.etree import ElementTree

import pytest

from ..support import gdref_command
from .fit_support import fit_text

SVG = "{http://www.w3.org/2000/svg}"
LINE = "x,y\n1,3\n2,5\n4,9\n"
T = 1_700_000_000  # a Unix time
PLANE = "a,b,y\n1,0,3\n2,1,15\n4,0,9\n5,3,41\n"  # y = 2a + 10b + 1


@pytest.fixture
def fit(tmp_path):
    return lambda text, *options: fit_text(tmp_path, text, *options)


@pytest.mark.parametrize(
    "first, second, days, options",
    [
        ("2024-02-28", "2024-03-01", 2, []),
        ("2024-03-01", "2024-02-28", -2, []),
        ("2024-01", "2024-02", 31, []),
        ("2024-01-01", "2024-01-01 06:00", 1 / 4, []),
        ("2024-03-31T00:00:00+01:00", "2024-03-31T07:00:00+0200", 1 / 4, []),
        ("2024-01-01T00:00Z", "2024-01-01T01:00-05", 1 / 4, []),
        ("2024-01-01T00:00:00.000000001", "2024-01-01T00:00:00.00000001", 9 / 86_400e9, []),
        ("9:00", "12:00:00", 1 / 8, []),
        ("20:00", "08:00", -1 / 2, []),
        ("28.02.2024", "01.03.2024", 2, ["--date-format", "%d.%m.%Y"]),
        ("28.02.2024 18:00", "29.02.2024 06:00", 1 / 2, ["--date-format", "%d.%m.%Y"]),
        ("20240228", "20240301", 2, ["--date-format", "%Y%m%d"]),
        ("day 59 of 2024", "day 61 of 2024", 2, ["--date-format", "day %j of %Y"]),
    ],
)
def test_dates_count_days_from_the_first_row(fit, first, second, days, options):
    text = f"when,y\n{first},5\n{second},6\n"
    report = fit(text, "--json", *options).report
    assert (report["w"], report["b"]) == ([pytest.approx(1 / days, rel=3e-16)], 5)
    assert report["days_since"] == {"when": first}
    assert f"when in days since {first}" in fit(text, *options).out


def test_dates_and_truths_join_other_features_only_when_named(fit):
    text = (
        "d,on,x,y\n2024-01-01,no,1,2\n2024-01-02,YES,1,13\n2024-01-04,no,2,7\n2024-01-05,no,7,18\n"
    )
    assert fit(text, "--json").report["left_out"] == ["d", "on"]
    assert fit(text, "--json", "--features", "d,on,x").report["w"] == [1, 10, 2]


def test_a_date_and_the_time_beside_it_are_one_feature(fit):
    text = "date time y\n2024-01-01 18:00 1\n2024-01-02 06:00 2\nThe end\n"
    report = fit(text, "--json").report
    assert (report["features"], report["w"], report["left_out"]) == (["date"], [2], [])


def test_days_count_from_the_first_row_that_is_fitted(fit):
    text = "d,y\n2024-01-01,\n2024-01-02,1\n2024-02-30,9\n2024-01-03,2\n"
    report = fit(text, "--json", "--drop-missing").report
    assert (report["days_since"], report["w"], report["b"]) == ({"d": "2024-01-02"}, [1], 1)


def test_a_wrong_date_format_drops_no_rows(fit):
    text = "d,y\n01/02/2024,1\n02/02/2024,2\n13/02/2024,3\n"
    assert fit(text).remedies == [["--date-format", "%d/%m/%Y"]]
    assert "no column has dates" in fit(LINE, "--date-format", "%d/%m/%Y").err
    assert "line 4" in fit(text, "--date-format", "%m/%d/%Y", "--drop-missing").err


@pytest.fixture
def predict(fit, tmp_path):
    def predict(text, queries, *options):
        (tmp_path / "new.csv").write_text(queries, encoding="utf-8")
        return fit(text, "--predict", tmp_path / "new.csv", *options)

    return predict


@pytest.mark.parametrize(
    "text, queries, wanted",
    [
        (PLANE, "B;note;A\n1;x;0,5\n0;y;10\n", [12, 21]),
        (PLANE, "a,b,y\n1,1,\n2,2,?\n", [13, 25]),
        (PLANE, "n,a,b\np,1,1\nq,2,2\nr,3,3\nTotal,6,6\n", [13, 25, 37, 73]),
        (LINE, "x\n10\n", [21]),
        (LINE, LINE, [3, 5, 9]),
        (PLANE, "a,b\n1,1\n,\n2,2\n", [13, None, 25]),
        ("d,t,y\n2024-01-01,12:00,1\n2024-01-02,00:00,2\n", "t,d\n12:00,2024-01-03\n", [5]),
        (LINE, "x\n1,5\n2,5\n", [4, 6]),
        (LINE, "name,x\nAnn,1\nBo,2\n", [3, 5]),
        ("1,3\n2,5\n", "10\n20\n", [21, 41]),
        ("x,y\n1 kg,3\n2 kg,5\n", "x\n3\n", [7]),
        ("d,y\n2024-01-01,1\n2024-01-03,2\n", "d\n2024-01-11\n2023-12-30\n", [6, 0]),
        ("d,t,y\n2024-01-01,12:00,1\n2024-01-02,00:00,2\n", "d,t\n2024-01-03,12:00\n", [5]),
    ],
)
def test_predictions_match_columns_by_name(predict, text, queries, wanted):
    assert predict(text, queries, "--json").report["predictions"] == wanted


def test_a_date_format_needs_no_dates_among_the_rows_to_predict(predict):
    text = "d,x,y\n1/2/24,1,3\n2/2/24,2,5\n"
    report = predict(text, "New\nx\n5\n", "--json", "--date-format", "%d/%m/%y").report
    assert report["predictions"] == [11]
    assert report["prediction_skipped"] == [{"reason": "above the data", "lines": [1]}]


def test_a_dropped_row_keeps_its_place_among_the_predictions(predict):
    queries = "a,b\n1,1\n?,2\n3,0\n"
    assert "--predict: line 3, column 'a'" in predict(PLANE, queries).err
    report = predict(PLANE, queries, "--json", "--drop-missing").report
    assert (report["predictions"], report["prediction_lines"]) == ([13, None, 7], [2, 3, 4])
    shown = predict(PLANE, queries, "--drop-missing").out.split("Predictions:\n")[1]
    assert shown.split()[:14] == "line a b y 2 1 1 13 3 none 4 3 0 7".split()


@pytest.mark.parametrize(
    "text, queries, words",
    [
        (PLANE, "a,c\n1,2\n", "no single column is called 'b'"),
        ("x,y\n1 kg,3\n2 kg,5\n", "x\n3 lb\n", "is numeric lb, but was fitted as numeric kg"),
        ("d,y\n2024-01-01,1\n2024-01-03,2\n", "d\n5\n", "was fitted as date"),
        (LINE, "", "--predict: the file is empty"),
    ],
)
def test_predictions_that_would_mean_nothing_are_refused(predict, text, queries, words):
    result = predict(text, queries)
    assert words in result.err and not result.out


def test_no_intercept(fit):
    report = fit(LINE, "--json", "--no-intercept").report
    assert (report["w"], report["b"], report["intercept"]) == ([49 / 21], 0, False)
    assert report["r_squared"] == pytest.approx(49 * 49 / 21 / 115, rel=1e-15)
    assert "\ny = 2.33333 * x\n" in fit(LINE, "--no-intercept").out
    assert fit("c,y\n2,4\n2,6\n", "--json", "--no-intercept").report["w"] == [2.5]
    assert "closed form" in fit(LINE, "--no-intercept", "--alpha", 1, "--steps", 1).err


def columns(**formulas):
    rows = ([f"{formula(i):.7g}" for formula in formulas.values()] for i in range(1, 13))
    return "".join(",".join(row) + "\n" for row in [formulas, *rows])


def kg(i):
    return 50 + i * i % 17 * 1.3


@pytest.mark.parametrize(
    "text, words",
    [
        (columns(x=kg, c=lambda i: 0.1, y=float), "Dependent: c. It is constant"),
        (columns(x=kg, z=float, u=lambda i: 3 - 2 * i, y=kg), "u. It is a copy of z, up to scale"),
        (
            columns(a=kg, b=lambda i: i % 3, c=float, s=lambda i: kg(i) + i, y=lambda i: i**3),
            "s. It is a combination of a and c",
        ),
        ("a,b,c,y\n1,5,2,1\n2,3,9,4\n4,4,1,2\n", "c. 3 rows can fix no more weights"),
        (
            "start,end,took,y\n"
            + "".join(
                f"{T + i * 10**7},{T + i * 10**7 + i % 5},{i % 5},{i * i}\n" for i in range(9)
            ),
            "took. It is a combination of start and end",
        ),
        (
            "start,took,end,y\n"
            + "".join(
                f"{T + i * 10**7},{i % 5},{T + i * 10**7 + i % 5},{i * i}\n" for i in range(9)
            ),
            "end. It is a combination of start and took",
        ),
        (
            "t,y\n" + "".join(f"{T}.000000{i + 1},{i}\n" for i in range(5)),
            f"its rounding, so the closed form gives it weight 0. To fit it, subtract {T}",
        ),
        (PLANE.replace("15", "5").replace("41", "11"), "No effect: b."),
        (
            columns(kg=kg, age=float, lb=lambda i: kg(i) / 0.45359237, y=lambda i: i**3),
            "lb is nearly a copy of kg",
        ),
    ],
)
def test_the_report_explains_weights_that_mean_little(fit, text, words):
    assert words in fit(text).out


@pytest.mark.parametrize("gap, wanted", [(0.033, {"b": ["a"]}), (0.036, {})])
def test_a_near_copy_differs_by_under_a_hundredth_of_its_spread(fit, gap, wanted):
    text = columns(a=float, b=lambda i: i + (gap if i % 4 < 2 else -gap), y=kg)
    assert fit(text, "--json").report["nearly_dependent"] == wanted


@pytest.fixture
def plot(fit, tmp_path):
    def plot(text, *options):
        assert fit(text, "--plot", tmp_path / "out.svg", *options).status < 2
        return ElementTree.parse(tmp_path / "out.svg").getroot()

    return plot


def words_in(root):
    return " | ".join(text.text for text in root.iter(SVG + "text"))


def test_a_plot_of_hourly_data_shows_every_hour(plot):
    root = plot("t,y\n" + "".join(f"{i},{i % 24}\n" for i in range(16_000)))
    heights = re.findall(r" ([-\d.]+)h", next(root.iter(SVG + "path")).get("d"))
    assert (len(heights), len(set(heights))) == (1000, 24)


@pytest.mark.parametrize(
    "text, options, caption, has_descent",
    [
        (LINE, "", "Simultaneous updates on z-score features, α = 1, 1 step: converged", False),
        (LINE, "--alpha 1 --steps 50 --scale z-score", "α = 1, 50 steps: converged", False),
        (LINE, "--alpha 0.5 --steps 5 --scale z-score", "not converged", True),
        (LINE, "--alpha 1 --steps 9 --update sequential", "Sequential updates, α = 1", True),
        (LINE, "--alpha 1 --steps 9", "9 steps: diverged", True),
        (LINE, "--no-intercept", "The closed form, through the origin", False),
        (PLANE, "", "converged", True),
    ],
)
def test_a_plot_names_its_run_and_shows_the_descent_or_the_residuals(
    plot, text, options, caption, has_descent
):
    words = words_in(plot(text, *options.split()))
    assert caption in words and "table.csv, " in words
    assert ("Cost by step" in words, "The residuals" in words) == (has_descent, not has_descent)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_plot_never_overwrites_an_input(fit, tmp_path, link):
    table, out = tmp_path / "other.csv", tmp_path / "out.svg"
    table.write_text(LINE)
    try:
        link(table, out)
    except OSError:
        pytest.skip("links need a privilege here")
    assert "overwrite" in fit(LINE, "--predict", table, "--plot", out).err
    assert "overwrite" in gdref_command("fit", table, "--plot", out).stderr
    with table.open() as file:
        assert "overwrite" in gdref_command("fit", "-", "--plot", out, stdin=file).stderr
    assert table.read_text() == LINE


def test_the_plot_s_path_is_checked_before_the_run_and_left_alone(fit, tmp_path):
    assert "--plot cannot write" in fit("", "--plot", tmp_path / "none" / "out.svg").err
    out = tmp_path / "out.svg"
    assert "empty" in fit("", "--plot", out).err and not out.exists()
    out.write_text("old")
    assert "empty" in fit("", "--plot", out).err and out.read_text() == "old"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_names_the_plot_and_keeps_the_report(fit, tmp_path):
    (tmp_path / "out.svg").symlink_to("/dev/full")
    result = fit(LINE, "--plot", tmp_path / "out.svg")
    assert result.status == 2 and "out.svg: No space" in result.err and "y = 2 * x" in result.out


def test_bidirectional_controls_are_shown_escaped(fit, plot):
    text = LINE.replace("x,y", "x\u202e1,גיל\u2066")
    for shown in fit(text).out, words_in(plot(text)):
        assert "x\\u202e1" in shown and "גיל\\u2066" in shown and "\u202e" not in shown
